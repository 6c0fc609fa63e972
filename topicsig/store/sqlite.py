"""The store's driver for SQLite."""

import re
import sqlite3
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import cached_property
from operator import itemgetter
from typing import Any

import numpy as np
import orjson

from topicsig.errors import StackError
from topicsig.settings import Settings
from topicsig.store.database import Database, Row
from topicsig.support.grouping import grouped_by
from topicsig.support.sqlite import address, is_read_only

_TABLE = re.compile(r"(?:FROM|JOIN) (\w+)")


def _encode(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return orjson.dumps(value).decode()
    return value.astype("<f4").tobytes() if isinstance(value, np.ndarray) else value


def _decode(array: str | bytes | None) -> Any:
    if array is None:
        return None
    if array == "{}":  # a column's default, which is written as PostgreSQL needs it
        return []
    return orjson.loads(array) if isinstance(array, str) else np.frombuffer(array, "<f4")


def _connect(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(uri, timeout=3600, uri=True, isolation_level=None, check_same_thread=False)
    connection.execute("PRAGMA foreign_keys = ON")
    return connection


class SQLiteDatabase(Database):
    dialect = "sqlite"
    errors = sqlite3.Error

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._path = settings.folder / "store.sqlite"
        try:
            settings.folder.mkdir(parents=True, exist_ok=True)
            self._connection, self._read_only = _connect(address(self._path, "rwc")), is_read_only(self._path)
            if not self._read_only:
                self._use_wal()
        except OSError as error:
            raise StackError(f"Cannot use {settings.folder}: {error.strerror}. Set TOPICSIG_HOME.") from error
        except sqlite3.Error as error:
            raise StackError(self._explain(error)) from error

    def _use_wal(self) -> None:
        # This statement ignores the busy timeout, and two first runs can meet here.
        for tries_left in reversed(range(100)):
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not tries_left:
                    raise
                time.sleep(0.05)

    def _upgrade(self) -> None:
        """A read-only store of an older format is read through a temporary copy."""
        if self._read_only:
            with closing(self._connection) as original:
                self._connection = _connect("")
                original.backup(self._connection)
        super()._upgrade()
        self._connection.execute(f"PRAGMA query_only = {self._read_only}")

    @cached_property
    def _array_columns(self) -> dict[str, set[str]]:
        """Of each table, as the schema declares them. The driver does not tell a result's declared types."""
        columns = "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'"
        found = self._connection.execute(f"{columns} AND c.type LIKE '%[]'")
        return {table: {name for _, name in own} for table, own in grouped_by(found, itemgetter(0)).items()}

    def _begin(self, write: bool) -> None:
        self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")

    def _end(self, commit: bool) -> None:
        (self._connection.commit if commit else self._connection.rollback)()

    def _query(self, sql: str, values: Sequence[Any]) -> list[Row]:
        sql = sql.replace("IN (?*)", "IN (SELECT value FROM json_each(?))")
        cursor = self._connection.execute(sql, list(map(_encode, values)))
        rows = cursor.fetchall()
        declared = [self._array_columns.get(table, ()) for table in _TABLE.findall(sql)]
        arrays = [any(column[0] in own for own in declared) for column in cursor.description or ()]
        if not rows or not any(arrays):
            return rows
        columns = zip(arrays, zip(*rows, strict=True), strict=True)
        return list(zip(*(map(_decode, cells) if array else cells for array, cells in columns), strict=True))

    def _explain(self, error: Exception) -> str:
        if self._path.exists() and "readonly" in str(error):
            return f"The workspace {self._path.parent} is read-only, and this needs to write. Use a copy of it."
        return f"The store {self._path} failed: {error}. Check that file, its permissions and its disk."

    def _tables(self) -> list[str]:
        return [name for (name,) in self._connection.execute("SELECT name FROM sqlite_schema")]

    def _script(self, sql: str) -> None:
        # `executescript` would commit the transaction first.
        statement = ""
        for line in sql.splitlines(keepends=True):
            if sqlite3.complete_statement(statement := statement + line):
                self._connection.execute(statement)
                statement = ""
        vars(self).pop("_array_columns", None)

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self._connection.executemany(sql, (list(map(_encode, row)) for row in rows))

    def insert(self, table: str, rows: Iterable[Sequence[Any]]) -> None:
        width = len(self._connection.execute(f"SELECT * FROM {table} LIMIT 0").description)
        self.execute_many(f"INSERT INTO {table} VALUES ({', '.join('?' * width)})", rows)

    def close(self) -> None:
        self._connection.close()
