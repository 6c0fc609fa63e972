"""The wordnet in the store."""

from collections.abc import Callable, Iterable

from topicsig.errors import InputError, NotFoundError
from topicsig.lexicon.wordnet.records import IrregularForm, Synset, WordNet, WordSense
from topicsig.store import Database

NO_WORDNET = "This needs WordNet. Run `topicsig lexicon download`, or `topicsig lexicon import wordnet.zip`."
_SYNSETS = "SELECT id, lemmas, gloss, usages, relations, targets FROM synsets"
_SENSES = "SELECT sense_key, lemma, pos, synset, rank, count, frames FROM word_senses"


def version(database: Database) -> str | None:
    return next((name for (name,) in database.query("SELECT version FROM wordnet")), None)


def load(database: Database) -> WordNet:
    """In an order that is the same on both stacks."""
    with database.transaction():
        if not (heads := database.query("SELECT version, licence FROM wordnet")):
            raise NotFoundError(NO_WORDNET)
        synsets, senses = sorted(map(Synset._make, database.query(_SYNSETS))), database.query(_SENSES)
        forms = sorted(map(IrregularForm._make, database.query("SELECT form, pos, lemma FROM irregular_forms")))
    return WordNet(heads[0][0], heads[0][1], synsets, sorted(map(WordSense._make, senses)), forms)


def senses_of(database: Database, lemmas: Iterable[str]) -> list[WordSense]:
    """By rank."""
    senses = map(WordSense._make, database.query(f"{_SENSES} WHERE lemma IN (?*)", list(lemmas)))
    return sorted(senses, key=lambda sense: (sense.rank, sense.key))


def synsets(database: Database, ids: Iterable[str]) -> dict[str, Synset]:
    return {row[0]: Synset._make(row) for row in database.query(f"{_SYNSETS} WHERE id IN (?*)", list(ids))}


def _completed(new: WordNet, old: WordNet) -> WordNet:
    """Some files of a version, with what the store has from its others."""
    parts, held = {sense.pos for sense in new.senses}, {sense.key: sense for sense in old.senses}
    senses = [sense if sense.rank else held.get(sense.key, sense) for sense in new.senses]
    kept = [sense for sense in old.senses if sense.pos not in parts]
    wanted = {sense.synset for sense in kept}
    others = [synset for synset in old.synsets if synset.id in wanted]
    return new._replace(synsets=new.synsets + others, senses=senses + kept, forms=[*{*new.forms, *old.forms}])


def _ranked(senses: Iterable[WordSense]) -> list[WordSense]:
    """Senses that no index has ranked follow in the order of their synsets."""
    ranked, last, rank = [], ("", ""), 0
    for sense in sorted(
        {sense.key: sense for sense in senses}.values(), key=lambda s: (s.lemma, s.pos, not s.rank, s.rank, s.synset)
    ):
        rank, last = rank + 1 if sense[1:3] == last else 1, sense[1:3]
        ranked.append(sense if sense.rank == rank else sense._replace(rank=rank))
    return ranked


def save(database: Database, wordnet: WordNet, warn: Callable[[str], None]) -> None:
    """A whole wordnet takes the place of the stored one. A part of one joins only its own version."""
    ids = {synset.id for synset in wordnet.synsets}
    if not ids or not ids >= {sense.synset for sense in wordnet.senses}:
        raise InputError("has no synsets, or lacks some that it names. Get a new copy.")
    with database.transaction(write=True):
        held, parts = version(database), {sense.pos for sense in wordnet.senses}
        whole = parts >= {pos for (pos,) in database.query("SELECT DISTINCT pos FROM word_senses")}
        if held not in (None, wordnet.version):
            if not whole:
                raise InputError(
                    f"is a part of {wordnet.version}, and cannot join the stored {held}. Import all of it."
                )
            warn(f"{wordnet.version} takes the place of {held}. Synsets that your own senses name are not renumbered.")
        elif held and not (whole and all(sense.rank for sense in wordnet.senses)):
            wordnet = _completed(wordnet, load(database))
        for table in "wordnet", "synsets", "word_senses", "irregular_forms", "encoded_synsets":
            database.query(f"DELETE FROM {table}")
        database.take_ids("wordnet")
        database.insert("wordnet", [(wordnet.version, wordnet.licence, "en")])
        database.insert("synsets", {synset.id: synset for synset in wordnet.synsets}.values())
        database.insert("word_senses", ((*sense[:-1], list(sense.frames)) for sense in _ranked(wordnet.senses)))
        database.insert("irregular_forms", wordnet.forms)
