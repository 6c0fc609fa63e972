"""The workspace as the methods see it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from topicsig.corpus.contexts import Hit, Search
from topicsig.lexicon.concepts import Concept
from topicsig.models.model import Model
from topicsig.models.storage import list_models
from topicsig.signatures.candidates import Usage, usages
from topicsig.workspace.tagging import Tagging

if TYPE_CHECKING:
    from topicsig.signatures.translation import Bridge


class StoredMaterial:
    """For one job: it sees the corpora and the concept space as they are at its start."""

    def __init__(self, workspace: Tagging) -> None:
        self._workspace = workspace
        self._warned: set[str] = set()

    @cached_property
    def search(self) -> Search:
        return self._workspace._search()

    def fetch(self, terms: Sequence[str], limit: int, clues: Sequence[str] = ()) -> list[Hit]:
        return self.search.distinct(terms, limit, clues)

    def sources(self, hits: Sequence[Hit]) -> list[str]:
        """Models get passed around, so they name a file without the user's folders."""
        return [source for _, source in self._workspace._places(hits, folders=False)]

    def usages(self, word: str) -> list[Usage]:
        return usages(word, self._workspace._lexicon.holding(word))

    def concepts(self) -> Mapping[str, Concept]:
        lexicon = self._workspace._lexicon
        return self._workspace._kept("concepts", lexicon.revision, lexicon.concepts)

    def bridge(self) -> "Bridge":
        return self._bridge

    @cached_property
    def _bridge(self) -> "Bridge":
        from topicsig.signatures import storage
        from topicsig.signatures.translation import Bridge

        workspace = self._workspace
        database, corpora, lexicon = workspace._database, workspace._corpora, workspace._lexicon
        if (revision := storage.current_revision(database, corpora, lexicon)) is None:
            revision, space = storage.rebuild_space(database, corpora, workspace._index, lexicon, workspace.progress)
            return workspace._kept("bridge", revision, lambda: Bridge(space, self.concepts()))
        return workspace._kept("bridge", revision, lambda: Bridge(storage.load_space(database), self.concepts()))

    def unlabelled(self, word: str) -> Model | None:
        workspace = self._workspace
        listings = (each for each in list_models(workspace._database, [word]) if each.method == "topical")
        return next((workspace._load(each) for each in listings if workspace._is_current(each)), None)

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._workspace.progress.warn(message)
