"""Using the stored models."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from importlib import import_module
from typing import Any

from topicsig.errors import NotFoundError, OutdatedError
from topicsig.files.folders import as_paths
from topicsig.files.text import Location
from topicsig.language.english.words import word_list
from topicsig.methods import table as methods
from topicsig.methods.training_data import Options
from topicsig.models.model import Model
from topicsig.progress import Progress
from topicsig.settings import Settings
from topicsig.table import storage
from topicsig.table.encoded import InStore
from topicsig.table.senses import SenseTable
from topicsig.tagging.all_words import AllWords
from topicsig.tagging.answers import Answer
from topicsig.tagging.documents import Files, Texts
from topicsig.tagging.tagger import Tagger
from topicsig.tagging.worker import AllWordsMaker
from topicsig.workspace import tables
from topicsig.workspace.resources import Resources, as_list
from topicsig.workspace.stored_models import in_use, load


def _rescorer(
    resources: Resources, method: str | None, table: SenseTable, encoders: Mapping[str, str] | None = None
) -> Any:
    return methods.rescorer(method, table, lambda: InStore(resources.database), resources.progress, encoders)


def _load_libraries() -> None:
    import_module("scipy.sparse")
    word_list()


def all_words(resources: Resources, method: str | None) -> AllWordsMaker:
    @cache
    def shared() -> tuple[SenseTable, Any]:
        # The store gives its arrays without the interpreter's lock, so what tagging needs is loaded meanwhile.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(_load_libraries)
            table = tables.with_senses(resources).senses
        return table, _rescorer(resources, method, table)

    return lambda vocabulary: AllWords(shared()[0], vocabulary, shared()[1])


def tagger(resources: Resources, method: str | None = None, words: str | Iterable[str] = ()) -> Tagger:
    """A tagger with the model in use for each word, or for these words. Trained words need no index."""
    words = as_list(words)

    def make() -> Tagger:
        listings = in_use(resources, method, words)
        languages = {word: each.language for word, each in listings.items()}
        is_light = not any(map(methods.uses_every_core, [method, *(each.method for each in listings.values())]))
        return Tagger(
            languages,
            lambda word, signatures: load(resources, listings[word], signatures),
            all_words(resources, method),
            partial(_in_another_process, resources.settings, method, words) if is_light else None,
        )

    counters = [pair for pair in resources.database.counters() if pair[0] not in ("space", "tables")]
    return resources.cached("tagger", (counters, method, words), make)


def _in_another_process(settings: Settings, method: str | None, words: list[str]) -> Tagger:
    return tagger(Resources(settings, Progress()), method, words)


def disambiguate(
    resources: Resources, /, texts: Texts, *, method: str | None = None, **options: Any
) -> Iterator[Answer]:
    """Every occurrence of a trained word in one text, or in each of many. The `options` are those of `Tagger.tag`."""
    return tagger(resources, method).tag(texts, **options)


def train_all(
    resources: Resources,
    *,
    method: str = "topical",
    adapt: Location | Iterable[Location] = (),
    encoding: str | None = None,
    field: str | None = None,
    options: Options | None = None,
) -> dict[str, Any]:
    """Get ready to tag all words: build the shared table if it is out of date, and with `encoder` encode all senses.

    With `adapt`, which names files or folders of unlabelled English, let the method learn how common each sense is
    in that domain instead. Without it, any domain is forgotten.
    """
    table, shifts, encoded = tables.with_senses(resources).senses, {}, 0
    rescorer = _rescorer(resources, method, table, options.encoders if options else None)
    if paths := as_paths(adapt):
        general = SenseTable(table.arrays, table.english, table.chinese, {})
        files = Files(paths, encoding, field, False)
        try:
            shifts = Tagger.of([], lambda vocabulary: AllWords(general, vocabulary, rescorer)).prior_shifts(files)
        finally:
            files.check()
    elif rescorer:
        encoded = rescorer.encode(table.ids.take(table.rival_synsets()).tolist())
    storage.save_shifts(resources.database, shifts)
    return {"words": len(table.sizes), "senses": len(table.synsets), "adapted": len(shifts), "encoded": encoded}


def export(
    resources: Resources,
    path: Location,
    words: str | Iterable[str] = (),
    *,
    method: str | None = None,
    passages: bool = False,
    all: bool = False,
) -> list[str]:
    """Write the model in use for each word, or for these words, to one file for `topicsig.load`.

    With `all`, it also holds WordNet's senses, for tagging every word, and with `encoder` its vectors of them.
    With `passages`, it holds the corpus passages that `explain` shows, and the names of their files.
    """
    from topicsig.tagging.model_file import write_models

    listings = in_use(resources, method, words)
    if not (listings or all):
        raise NotFoundError(f"No word has a {method or 'trained'} model yet. Run `topicsig train WORD`, or add --all.")

    def current() -> Iterator[Model]:
        outdated = 0
        for listing in listings.values():
            try:
                yield load(resources, listing)
            except OutdatedError as error:
                if (outdated := outdated + 1) == len(listings) and not all:
                    raise
                resources.progress.warn(f"{listing.word!r} is left out. {error}")

    table, store = tables.with_senses(resources) if all else None, InStore(resources.database)
    encoded = store.packed(table.senses.ids.all) if table and _rescorer(resources, method, table.senses) else {}
    return write_models(current(), path, passages, table, method, encoded)
