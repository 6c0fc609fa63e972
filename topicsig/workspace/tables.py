"""The concept space and the shared table: built when first needed, and again when what they were made from changes."""

from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import orjson

from topicsig.errors import NotFoundError, StackError
from topicsig.lexicon.wordnet import storage as wordnet_storage
from topicsig.signatures.storage import current_revision, load_space, rebuild_space, sample
from topicsig.support.processes import no_garbage_collection, release_memory
from topicsig.table import settings, storage
from topicsig.table.shared import SharedTable
from topicsig.workspace.resources import Resources

if TYPE_CHECKING:  # it brings in scipy
    from topicsig.signatures.translation import BilingualSpace

_LICENCES = {"cc-cedict": "CC BY-SA 4.0, published by MDBG"}
_CHINESE_WORDNET = "The Chinese Open Wordnet's, by Francis Bond and Shan Wang, if this is that wordnet"
_UNKNOWN = "Unknown: its owner's"


def space_revision(resources: Resources) -> int:
    """Of a concept space that is current, and is built if need be."""
    database, corpora, lexicon = resources.database, resources.corpora, resources.lexicon
    if (revision := current_space(resources)) is None:
        revision = rebuild_space(database, corpora, resources.index, lexicon, resources.progress)
    return revision


def bilingual_space(resources: Resources, builds: bool = True) -> BilingualSpace:
    """Unless it `builds`, the stored one, however old."""
    revision = space_revision(resources) if builds else resources.database.counter("space")
    return resources.cached("space", revision, lambda: load_space(resources.database))


def stored(resources: Resources, revision: int) -> SharedTable:
    database = resources.database

    def load() -> SharedTable:
        [(card,)] = database.query("SELECT card FROM shared_tables WHERE revision = ?", revision)
        return SharedTable(
            revision,
            orjson.loads(card),
            lambda part: storage.load_arrays(resources.database, revision, f"{part}/"),
            lambda: storage.load_shifts(resources.database),
        )

    held: dict[int, SharedTable] = resources.cached(
        "tables", (database.counter("tables"), database.counter("domain")), dict
    )
    return held.get(revision) or held.setdefault(revision, load())


def _card(resources: Resources) -> dict[str, Any]:
    database = resources.database
    dictionaries = sorted(database.query("SELECT dictionary, count(*), max(synset) FROM entries GROUP BY 1"))
    wordnets = database.query("SELECT version, licence FROM wordnet")
    return {
        "topicsig": version("topicsig"),
        "wordnet": next(({"version": name, "licence": licence} for name, licence in wordnets), None),
        "dictionaries": [
            {
                "name": name.rpartition("/")[2],
                "entries": count,
                "licence": _LICENCES.get(name, _CHINESE_WORDNET if synset else _UNKNOWN),
            }
            for name, count, synset in dictionaries
        ],
        "corpora": [
            {"name": each.corpus, "passages": each.passages, "licence": _UNKNOWN}
            for each in resources.corpora.summaries()
        ],
    }


def _build(resources: Resources) -> None:
    from topicsig.signatures.space import context_vectors
    from topicsig.table.building import STEPS, TASK, Sources, build_table

    database, lexicon, space = resources.database, resources.lexicon, space_revision(resources)
    bilingual = bilingual_space(resources, builds=False)
    with database.transaction():
        counter, card = database.counter("wordnet"), _card(resources)
    # This comes first, so that its memory is free again before WordNet is loaded.
    passages = sample(resources.corpora, resources.index, settings.SIGNATURE_PASSAGES) if card["wordnet"] else ()
    contexts = context_vectors(passages, bilingual.space, bilingual.centre)
    release_memory()
    with no_garbage_collection():
        wordnet = wordnet_storage.load(database) if card["wordnet"] else None
    concepts = lexicon.concepts() if wordnet else {}
    arrays = build_table(Sources(bilingual, concepts, lexicon.all_entries, wordnet, contexts), resources.progress)
    storage.save(database, arrays, space, counter, card)
    resources.progress.advance(TASK, STEPS, STEPS)


def is_current(resources: Resources) -> bool:
    newest = storage.newest(resources.database)
    return bool(newest and newest[1:3] == (current_space(resources), resources.database.counter("wordnet")))


def current(resources: Resources, builds: bool = True) -> SharedTable:
    """Unless it `builds`, the newest that is stored."""
    if builds and not is_current(resources):
        _build(resources)
    newest = storage.newest(resources.database)
    assert newest
    return stored(resources, newest.number)


def current_space(resources: Resources) -> int | None:
    return current_revision(resources.database, resources.corpora, resources.lexicon)


def has_wordnet(resources: Resources) -> bool:
    return wordnet_storage.version(resources.database) is not None


def with_senses(resources: Resources) -> SharedTable:
    """For tagging, an older table will do where a new one cannot be built."""
    if not has_wordnet(resources):
        raise NotFoundError(wordnet_storage.NO_WORDNET)
    try:
        return current(resources)
    except StackError as error:
        if not ((newest := storage.newest(resources.database)) and newest.card["wordnet"]):
            raise
        resources.progress.warn(f"The shared table is out of date, and is used as it is. {error}")
        return stored(resources, newest.number)
