"""The workspace as the methods see it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from topicsig.corpus.contexts import Hit, Search
from topicsig.errors import NotFoundError, TrainingError
from topicsig.lexicon.concepts import Concept
from topicsig.lexicon.entries import Entry
from topicsig.models.model import Model
from topicsig.models.storage import list_models
from topicsig.signatures.candidates import Usage, usages
from topicsig.workspace.resources import Resources
from topicsig.workspace.stored_models import is_current, load

if TYPE_CHECKING:
    from topicsig.signatures.translation import BilingualSpace


class StoredData:
    """For one job: it sees the corpora and the concept space as they are at its start."""

    def __init__(self, resources: Resources, builds: bool = True) -> None:
        """Unless it `builds`, it takes the concept space that is stored, however old."""
        self._resources, self._builds, self.settings = resources, builds, resources.settings
        self._drafts: Sequence[Model] = ()
        self._usages: tuple[str, list[Usage]] = "", []  # the last word's
        self._warned: set[str] = set()

    @cached_property
    def search(self) -> Search:
        try:
            return self._resources.search()
        except NotFoundError as error:
            raise TrainingError(str(error)) from error

    def fetch(self, terms: Sequence[str], limit: int, clues: Sequence[str] = ()) -> list[Hit]:
        return self.search.distinct(terms, limit, clues)

    def citations(self, hits: Sequence[Hit]) -> list[tuple[str, str]]:
        """Models get passed around, so they name a file without the user's folders."""
        return self._resources.citations(hits, folders=False)

    def entries(self, words: Iterable[str]) -> list[Entry]:
        return self._resources.lexicon.entries(words)

    def usages(self, word: str) -> list[Usage]:
        if self._usages[0] != word:
            entries = self._resources.lexicon.holding(word)
            self._usages = word, usages(word, entries, self.concepts(entry.word for entry in entries))
        return self._usages[1]

    @cached_property
    def _concepts(self) -> dict[str, Concept | None]:
        """Those that have been asked for."""
        return self._resources.cached("concepts", self._resources.lexicon.revision, dict)

    def concepts(self, words: Iterable[str]) -> dict[str, Concept]:
        held, wanted = self._concepts, dict.fromkeys(words)
        if missing := [word for word in wanted if word not in held]:
            held |= dict.fromkeys(missing) | self._resources.lexicon.concepts(missing)
        return {word: concept for word in wanted if (concept := held[word])}

    def bridge(self) -> "BilingualSpace":
        return self._bridge

    @cached_property
    def _bridge(self) -> "BilingualSpace":
        from topicsig.signatures import storage

        resources = self._resources
        database, corpora, lexicon = resources.database, resources.corpora, resources.lexicon
        if (revision := storage.current_revision(database, corpora, lexicon)) is None and self._builds:
            revision = storage.rebuild_space(database, corpora, resources.index, lexicon, resources.progress)
        return resources.cached("bridge", revision, lambda: storage.load_bridge(database))

    @contextmanager
    def seeing(self, drafts: Sequence[Model]) -> Iterator[None]:
        """For a while, take these models as if they were stored."""
        self._drafts = drafts
        try:
            yield
        finally:
            self._drafts = ()

    def unlabelled(self, word: str, method: str) -> Model | None:
        resources = self._resources
        drafts = (
            model for model in self._drafts if (model.word, model.method, model.labelled) == (word, method, False)
        )
        listings = (each for each in list_models(resources.database, [word]) if each[1:3] == (method, False))
        return next(chain(drafts, (load(resources, each) for each in listings if is_current(resources, each))), None)

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._resources.progress.warn(message)
