"""What all parts of a workspace share: its connections."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath
from typing import Any, Self, TypeVar

from topicsig.corpus.contexts import Filters, Hit, Search
from topicsig.corpus.storage import Corpora
from topicsig.errors import NotFoundError
from topicsig.index import Index, open_index
from topicsig.lexicon.inventory import Inventory
from topicsig.lexicon.storage import Lexicon
from topicsig.progress import Progress
from topicsig.settings import Settings
from topicsig.store import Database, open_store

_WEB = ("http://", "https://")
Value = TypeVar("Value")


def as_list(items: str | Iterable[str]) -> list[str]:
    return [items] if isinstance(items, str) else list(items)


class Base:
    def __init__(self, settings: Settings | None = None, *, progress: Progress | None = None, **overrides: Any) -> None:
        self.settings = replace(settings, **overrides) if settings else Settings.from_environment(**overrides)
        self.progress = progress or Progress()
        self._cache: dict[str, tuple[Any, Any]] = {}

    @cached_property
    def _database(self) -> Database:
        return open_store(self.settings)

    @cached_property
    def _index(self) -> Index:
        return open_index(self.settings)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self._database, self.progress)

    @property
    def _corpora(self) -> Corpora:
        return Corpora(self._database)

    @property
    def _inventory(self) -> Inventory:
        return Inventory(self._database)

    def _kept(self, name: str, revision: Any, make: Callable[[], Value]) -> Value:
        """What `make` gave last time, as long as the store's revision of it is the same."""
        held = self._cache.get(name)
        if held is None or held[0] != revision:
            held = self._cache[name] = revision, make()
        value: Value = held[1]
        return value

    def _search(self, filters: Filters | None = None) -> Search:
        search = Search(self._corpora, self._index, filters)
        if not search.scope.indexes and not self._corpora.select():
            raise NotFoundError("No corpus has been ingested yet. Run: topicsig ingest PATH")
        return search

    def _places(self, hits: Sequence[Hit], folders: bool = True) -> list[tuple[str, str]]:
        """Each hit's corpus, and its source: an address, or a file and the document in it."""
        files = self._corpora.places(hit.passage.source for hit in hits)
        places = []
        for passage, *_ in hits:
            corpus, path = files.get(passage.source, ("", "(removed)"))
            path = path if folders or path.startswith(_WEB) else PurePath(path).name
            alone = passage.document.startswith(_WEB)
            places.append((corpus, passage.document if alone else "#".join(filter(None, [path, passage.document]))))
        return places

    def close(self) -> None:
        """Close the connections. They open again if the workspace is used again."""
        vars(self).pop("_lexicon", None)
        self._cache.clear()
        for name in "_index", "_database":
            if opened := vars(self).pop(name, None):
                opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
