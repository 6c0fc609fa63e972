"""The store's driver for PostgreSQL. A workspace is a schema."""

import struct
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Dumper, Loader
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import Format

from topicsig.errors import StackError
from topicsig.settings import Settings
from topicsig.store.database import Database, Row

_REAL = psycopg.postgres.types["float4"]
_HEADER = struct.Struct(">5i")  # dimensions, has nulls, element type, length, lower bound


class _VectorDumper(Dumper):
    """A vector as a binary `real[]`, in which each element follows its size. No Python floats are made."""

    format, oid = Format.BINARY, _REAL.array_oid

    def dump(self, vector: Any) -> bytes:
        elements = np.empty(len(vector), [("size", ">i4"), ("value", ">f4")])
        elements["size"], elements["value"] = 4, vector
        return _HEADER.pack(1, 0, _REAL.oid, len(vector), 1) + elements.tobytes()


class _VectorLoader(Loader):
    format = Format.BINARY

    def load(self, data: Buffer) -> Any:
        return np.frombuffer(data, ">f4")[_HEADER.size // 4 + 1 :: 2].astype(np.float32)


def _translate(sql: str) -> str:
    return sql.replace("IN (?*)", "= ANY(?)").replace("?", "%s")


class PostgresDatabase(Database):
    dialect = "postgres"
    errors = psycopg.Error

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._schema, self._patience = settings.workspace, settings.retry_seconds
        self._options: dict[str, Any]
        try:
            self._options = {
                "connect_timeout": 10,
                **conninfo_to_dict(settings.postgres_url or ""),
                "client_encoding": "UTF8",
            }
            # An unescaped `@` or `/` puts part of the password into a field that errors quote.
            if "@" in f"{self._options.get('host')}{self._options.get('port')}{self._options.get('dbname')}":
                raise ValueError
        except psycopg.Error, ValueError:
            raise StackError(
                "TOPICSIG_POSTGRES_URL must be like postgresql://user:password@localhost:5432/database, "
                "with the password percent-encoded."
            ) from None
        try:
            self._connect()
        except psycopg.Error as error:
            raise StackError(self._explain(error)) from None

    def _connect(self) -> None:
        # Nothing is prepared, since a pooler such as PgBouncer gives each transaction to any of its connections.
        self._connection = psycopg.connect(**self._options, autocommit=True, prepare_threshold=None)
        if self._connection.info.parameter_status("server_encoding") != "UTF8":
            raise StackError(
                "This PostgreSQL database cannot hold Chinese. Create one with: createdb -E UTF8 -T template0"
            )
        self._connection.adapters.register_dumper(None, _VectorDumper)
        self._connection.adapters.register_loader(_REAL.array_oid, _VectorLoader)

    def _begin(self, write: bool) -> None:
        # Settings has checked the schema's name. LOCAL keeps it right behind a connection pooler.
        path = f'SET LOCAL search_path = "{self._schema}"'
        if write:
            begin = f"BEGIN; {path}; SELECT pg_advisory_xact_lock(hashtext('topicsig'), hashtext('{self._schema}'))"
        else:
            begin = f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {path}"
        deadline = time.monotonic() + self._patience
        while True:
            try:
                if self._connection.closed:
                    self._connect()
                self._connection.execute(begin)
                return
            except psycopg.Error:
                # The server answered before, so it may be restarting.
                if not self._connection.closed or time.monotonic() >= deadline:
                    self._end(commit=False)
                    raise
                time.sleep(0.2)

    def _end(self, commit: bool) -> None:
        if commit:
            self._connection.commit()
        else:
            with suppress(psycopg.OperationalError):
                self._connection.rollback()

    def _query(self, sql: str, values: Sequence[Any]) -> list[Row]:
        cursor = self._connection.execute(_translate(sql), values, binary=True)
        return cursor.fetchall() if cursor.description else []

    def _explain(self, error: Exception) -> str:
        cause = str(error).strip().partition("\n")[0]
        if password := self._options.get("password"):
            cause = cause.replace(password, "***")
        if "password" in str(error) or "authentication" in str(error):
            return "PostgreSQL refused the user or the password. Correct them in TOPICSIG_POSTGRES_URL."
        if isinstance(error, psycopg.OperationalError) and (error.sqlstate or "57")[:2] == "57":
            return f"Cannot reach PostgreSQL ({cause}). Start it, or correct TOPICSIG_POSTGRES_URL, and run this again."
        return f"PostgreSQL failed: {cause}. Check the server and this user's rights, and run this again."

    def _tables(self) -> list[str]:
        return [name for (name,) in self._query("SELECT tablename FROM pg_tables WHERE schemaname = ?", [self._schema])]

    def _script(self, sql: str) -> None:
        # Asked first, because even IF NOT EXISTS needs the right to create schemas.
        if not self._query("SELECT 1 FROM pg_namespace WHERE nspname = ?", [self._schema]):
            self._connection.execute(f'CREATE SCHEMA "{self._schema}"')
        self._connection.execute(sql)

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self._connection.cursor().executemany(_translate(sql), rows)

    def insert(self, table: str, rows: Iterable[Sequence[Any]]) -> None:
        cursor = self._connection.execute(f"SELECT * FROM {table} LIMIT 0")
        types = [column.type_code for column in cursor.description or ()]
        with cursor.copy(f"COPY {table} FROM STDIN (FORMAT BINARY)") as copy:
            copy.set_types(types)
            for row in rows:
                copy.write_row(row)

    def close(self) -> None:
        self._connection.close()
