"""Using the stored models."""

from collections.abc import Iterable, Iterator

from topicsig.errors import OutdatedError
from topicsig.files.text import Location
from topicsig.models.model import Model
from topicsig.tagging.answers import Answer
from topicsig.tagging.documents import Texts
from topicsig.tagging.tagger import Tagger
from topicsig.workspace.resources import Resources, as_list
from topicsig.workspace.stored_models import in_use, load


def tagger(resources: Resources, method: str | None = None, words: str | Iterable[str] = ()) -> Tagger:
    """A tagger with the model in use for each word, or for these words. It needs no index."""
    words = as_list(words)

    def make() -> Tagger:
        listings = in_use(resources, method, words)
        return Tagger(
            {word: each.language for word, each in listings.items()},
            lambda word, signatures: load(resources, listings[word], signatures),
        )

    return resources.cached("tagger", (resources.database.counter("models"), method, words), make)


def disambiguate(
    resources: Resources,
    texts: Texts,
    *,
    method: str | None = None,
    explain: bool = False,
    min_confidence: float = 0,
    sentence: bool = False,
) -> Iterator[Answer]:
    """Every occurrence of a trained word in one text, or in each of many. See `Tagger.tag`."""
    return tagger(resources, method).tag(texts, explain=explain, min_confidence=min_confidence, sentence=sentence)


def export(
    resources: Resources,
    path: Location,
    words: str | Iterable[str] = (),
    *,
    method: str | None = None,
    passages: bool = False,
) -> list[str]:
    """Write the model in use for each word, or for these words, to one file for `topicsig.load`.

    With `passages`, it also holds the corpus passages that `explain` shows, and the names of their files.
    """
    from topicsig.tagging.model_file import write_models

    def current() -> Iterator[Model]:
        listings, outdated = in_use(resources, method, words), 0
        for listing in listings.values():
            try:
                yield load(resources, listing)
            except OutdatedError as error:
                if (outdated := outdated + 1) == len(listings):
                    raise
                resources.progress.warn(f"{listing.word!r} is left out. {error}")

    return write_models(current(), path, passages)
