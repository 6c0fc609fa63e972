"""The workspace as the methods see it."""

from collections.abc import Iterable, Sequence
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

    def __init__(self, workspace: Tagging, builds: bool = True) -> None:
        """Unless it `builds`, it takes the concept space that is stored, however old."""
        self._workspace, self._builds, self.settings = workspace, builds, workspace.settings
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
        entries = self._workspace._lexicon.holding(word)
        return usages(word, entries, self.concepts(entry.word for entry in entries))

    @cached_property
    def _concepts(self) -> dict[str, Concept | None]:
        """Those that have been asked for."""
        return self._workspace._kept("concepts", self._workspace._lexicon.revision, dict)

    def concepts(self, words: Iterable[str]) -> dict[str, Concept]:
        held, wanted = self._concepts, dict.fromkeys(words)
        if missing := [word for word in wanted if word not in held]:
            held |= dict.fromkeys(missing) | self._workspace._lexicon.concepts(missing)
        return {word: concept for word in wanted if (concept := held[word])}

    def bridge(self) -> "Bridge":
        return self._bridge

    @cached_property
    def _bridge(self) -> "Bridge":
        from topicsig.signatures import storage

        workspace = self._workspace
        database, corpora, lexicon = workspace._database, workspace._corpora, workspace._lexicon
        if (revision := storage.current_revision(database, corpora, lexicon)) is None and self._builds:
            revision = storage.rebuild_space(database, corpora, workspace._index, lexicon, workspace.progress)
        return workspace._kept("bridge", revision, lambda: storage.load_bridge(database))

    def unlabelled(self, word: str) -> Model | None:
        workspace = self._workspace
        listings = (each for each in list_models(workspace._database, [word]) if each.method == "topical")
        return next((workspace._load(each) for each in listings if workspace._is_current(each)), None)

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._workspace.progress.warn(message)
