"""The seam between the store's queries and the two databases."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

from topicsig.errors import StackError

Row = tuple[Any, ...]


class Database(ABC):
    """One connection, shared by threads in turn.

    Queries mark values with `?`, and a list to look in with `IN (?*)`. A list is stored as an array,
    and a float32 vector as a `real[]`. Writers of a workspace take turns, and a reader sees one moment.
    """

    dialect: str
    errors: type[Exception]

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._open = False

    @abstractmethod
    def _begin(self, write: bool) -> None: ...

    @abstractmethod
    def _end(self, commit: bool) -> None: ...

    @abstractmethod
    def _query(self, sql: str, values: Sequence[Any]) -> list[Row]: ...

    @abstractmethod
    def _explain(self, error: Exception) -> str: ...

    @abstractmethod
    def _tables(self) -> list[str]: ...

    @abstractmethod
    def _script(self, sql: str) -> None: ...

    @abstractmethod
    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        """Only inside a writing transaction."""

    @abstractmethod
    def insert(self, table: str, rows: Iterable[Sequence[Any]]) -> None:
        """Add whole rows in bulk. Only inside a writing transaction."""

    @abstractmethod
    def close(self) -> None: ...

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[None]:
        """A transaction inside another joins it."""
        with self._lock:
            if self._open:
                yield
                return
            try:
                self._begin(write)
                self._open = True
                try:
                    yield
                except BaseException:
                    self._end(commit=False)
                    raise
                self._end(commit=True)
            except self.errors as error:
                raise StackError(self._explain(error)) from None
            finally:
                self._open = False

    def query(self, sql: str, *values: Any) -> list[Row]:
        with self.transaction():
            return self._query(sql, values)

    def counters(self) -> list[Row]:
        """Each one's name and value."""
        return sorted(self.query("SELECT name, value FROM counters"))

    def counter(self, name: str) -> int:
        return int(self.query("SELECT value FROM counters WHERE name = ?", name)[0][0])

    def take_ids(self, name: str, count: int = 1) -> range:
        [(last,)] = self.query("UPDATE counters SET value = value + ? WHERE name = ? RETURNING value", count, name)
        return range(last - count + 1, last + 1)

    def _migrations(self) -> list[tuple[int, Traversable]]:
        """The files of sql/ for this database, by number: `NNN_name.sql`, or `NNN_name.DIALECT.sql`."""
        scripts = sorted(files("topicsig.sql").iterdir(), key=lambda file: file.name)
        return [(int(f.name[:3]), f) for f in scripts if f.name.split(".")[1:] in (["sql"], [self.dialect, "sql"])]

    def migrate(self) -> None:
        """Run the migrations that this store has not seen."""
        latest = self._migrations()[-1][0]
        with self.transaction():
            version = self._version(latest)
        if version < latest:
            self._upgrade()

    def _upgrade(self) -> None:
        scripts = self._migrations()
        with self.transaction(write=True):
            version = self._version(latest := scripts[-1][0])
            for number, file in scripts:
                if number > version:
                    self._script(file.read_text("utf-8"))
            self.insert("migrations", [(number,) for number in range(version + 1, latest + 1)])

    def _version(self, latest: int) -> int:
        tables = self._tables()
        if tables and not {"migrations", "counters", "corpora"} <= set(tables):
            raise StackError(
                "This workspace's schema holds another program's tables. Set TOPICSIG_WORKSPACE to a new name."
            )
        version = int(self.query("SELECT max(version) FROM migrations")[0][0]) if tables else 0
        if version > latest:
            raise StackError(
                f"This store has format {version}, from a newer topicsig; this one reads up to {latest}. Upgrade."
            )
        return version
