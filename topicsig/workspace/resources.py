"""What the parts of a workspace share: its connections, and what it has loaded through them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import PurePath
from typing import Any

from topicsig.corpus.contexts import Filters, Hit, Search
from topicsig.corpus.storage import Corpora
from topicsig.errors import NotFoundError
from topicsig.index import Index, open_index
from topicsig.lexicon.inventory import StoredSenses
from topicsig.lexicon.storage import Lexicon
from topicsig.progress import Progress
from topicsig.settings import Settings
from topicsig.store import Database, open_store

_WEB = ("http://", "https://")
_RECENT = 32


def as_list(items: str | Iterable[str]) -> list[str]:
    return [items] if isinstance(items, str) else list(items)


class Resources:
    """Each is opened when it is first used."""

    def __init__(self, settings: Settings, progress: Progress) -> None:
        self.settings, self.progress = settings, progress
        self._cache: dict[str, tuple[Any, Any]] = {}

    @cached_property
    def database(self) -> Database:
        return open_store(self.settings)

    @cached_property
    def index(self) -> Index:
        return open_index(self.settings)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.database, self.progress)

    @property
    def corpora(self) -> Corpora:
        return Corpora(self.database)

    @property
    def inventory(self) -> StoredSenses:
        return StoredSenses(self.database)

    def cached[Value](self, name: str, revision: Any, make: Callable[[], Value]) -> Value:
        """What `make` gave last time, as long as the store's revision of it is the same."""
        held = self._cache.get(name)
        if held is None or held[0] != revision:
            held = self._cache[name] = revision, make()
        value: Value = held[1]
        return value

    def recent[Value](self, name: str, key: str, make: Callable[[], Value]) -> Value:
        """What `make` gave for this key, if that is among the last few."""
        held: dict[str, Value] = self.cached(name, None, dict)
        value = held.pop(key, None) or make()
        held[key] = value
        for old in list(held)[:-_RECENT]:
            held.pop(old, None)
        return value

    def search(self, filters: Filters | None = None) -> Search:
        search = Search(self.corpora, self.index, filters)
        if not search.scope.indexes and not self.corpora.select():
            raise NotFoundError("No corpus has been ingested yet. Run: topicsig ingest PATH")
        return search

    def citations(self, hits: Sequence[Hit], folders: bool = True) -> list[tuple[str, str]]:
        """Each hit's corpus, and its source: an address, or a file and the document in it."""
        files = self.corpora.locations(hit.passage.source for hit in hits)
        cited = []
        for passage, *_ in hits:
            corpus, path = files.get(passage.source, ("", "(removed)"))
            path = path if folders or path.startswith(_WEB) else PurePath(path).name
            alone = passage.document.startswith(_WEB)
            cited.append((corpus, passage.document if alone else "#".join(filter(None, [path, passage.document]))))
        return cited

    def close(self) -> None:
        vars(self).pop("lexicon", None)
        self._cache.clear()
        for name in "index", "database":
            if opened := vars(self).pop(name, None):
                opened.close()
