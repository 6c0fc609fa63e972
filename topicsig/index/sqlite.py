"""The index on SQLite FTS5: one database file for each corpus."""

import heapq
import json
import secrets
import sqlite3
import string
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import batched, starmap
from pathlib import Path
from typing import Any

from topicsig.errors import StackError
from topicsig.index import facets
from topicsig.index.base import FORMAT_VERSION, IDS_PER_SOURCE, KEYS, Clauses, Passage, Scope, id_range
from topicsig.settings import Settings
from topicsig.support.sqlite import address

# FTS5 cannot order by key without reading every match. So a passage whose key is in the lowest
# 1/4096 (1/512, ...) of all keys also gets a marker word, and a search works up through those bands.
# Cleaning removes these noncharacters from text and queries.
_BANDS = [(KEYS >> bits, chr(0xFDD0 + bits)) for bits in (12, 9, 6, 3)]
_MARKED = "words || CASE {} ELSE '' END".format(
    " ".join(f"WHEN key < {limit} THEN ' {marker}'" for limit, marker in _BANDS)
)
# Joining postings takes time in proportion to the corpus, and reading a match does not. So the wider bands are skipped
# for a query that seems rare, and a clause of many words is checked on the matches of the others while those are few.
_RARE = 1500  # matches in all
_FEW = 400  # matches so far
_WIDE = 10  # words
_TOKENIZER = "ascii tokenchars '{}'".format(string.punctuation.replace("'", "''"))
_MATCHES = "postings(:match) JOIN passages p ON p.id = postings.rowid"
_READ = "SELECT * FROM passages WHERE id BETWEEN ? AND ? ORDER BY id"
_ADVICE = {sqlite3.SQLITE_FULL: "Free some space.", sqlite3.SQLITE_READONLY: "Check its permissions."}
_DAMAGE = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_CORRUPT_VTAB, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


# `size` is the passage's, so that a part of the corpus is measured without reading it.
_FACETS = (
    "facets (id INTEGER NOT NULL, facet TEXT NOT NULL, size INTEGER NOT NULL, PRIMARY KEY (id, facet)) WITHOUT ROWID"
)
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS passages (
        id INTEGER PRIMARY KEY, key INTEGER NOT NULL, document TEXT NOT NULL, words TEXT NOT NULL, original TEXT,
        fields TEXT);
    CREATE TABLE IF NOT EXISTS {_FACETS};
    CREATE VIRTUAL TABLE IF NOT EXISTS postings
        USING fts5(words, content='', detail=none, tokenize={_quoted(_TOKENIZER)});
    INSERT INTO postings (postings, rank) VALUES ('hashsize', 64000000), ('automerge', 16), ('crisismerge', 64);
    PRAGMA user_version = {FORMAT_VERSION};
    COMMIT;
"""


def _all_of(clauses: Clauses) -> str:
    return " AND ".join("(" + " OR ".join(map(_quoted, clause)) + ")" for clause in clauses)


def _expression(clauses: Clauses) -> str:
    """FTS5 skips through a word's postings under AND, but reads them all under OR.

    So where clauses share a word, as a phrase's do, (a OR x) AND (b OR x) is asked as x OR (a AND b).
    """
    shared = Counter(word for clause in clauses if len(clause) < _WIDE for word in set(clause))
    if not (word := min((word for word, count in shared.items() if count > 1), default=None)):
        return _all_of(clauses)
    with_it = [[word], *(clause for clause in clauses if word not in clause)]
    without_it = [[other for other in clause if other != word] for clause in clauses]
    return " OR ".join(f"({_all_of(each)})" for each in (with_it, without_it) if all(each))


def _within(scope: Scope, id: str) -> tuple[str, dict[str, Any]]:
    """SQL that tests the passage with this id, and its values."""
    tests, values = ["TRUE"], dict[str, Any]()

    def bind(value: Any) -> str:
        values[name := f"v{len(values)}"] = value
        return f":{name}"

    if scope.hidden:
        tests.append(f"{id} / {IDS_PER_SOURCE} NOT IN (SELECT value FROM json_each({bind(json.dumps(scope.hidden))}))")
    for condition in scope.where:
        ranges = " OR ".join(f"f.facet >= {bind(low)} AND f.facet < {bind(high)}" for low, high in condition)
        # With EXISTS, SQLite makes a join of it, and a search with a narrow filter takes more than twice as long.
        tests.append(f"(SELECT 1 FROM facets f WHERE f.id = {id} AND ({ranges or 'FALSE'}))")
    return " AND ".join(tests), values


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


class SQLiteIndex:
    def __init__(self, settings: Settings) -> None:
        self._folder = settings.folder
        self._writers: dict[str, sqlite3.Connection] = {}

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.index"

    @contextmanager
    def _errors(self, name: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            mend = _ADVICE.get(getattr(error, "sqlite_errorcode", 0), "If it is lost or damaged, run: topicsig repair")
            raise StackError(f"The index {self._path(name)} failed: {error}. {mend}") from error

    def _connect(self, name: str) -> sqlite3.Connection:
        connection = sqlite3.connect(
            address(self._path(name), "rw"), timeout=3600, uri=True, isolation_level=None, check_same_thread=False
        )
        if _version(connection) > FORMAT_VERSION:
            connection.close()
            raise StackError(f"The index {self._path(name)} was written by a newer topicsig. Upgrade.")
        return connection

    @contextmanager
    def _reading(self, name: str) -> Iterator[sqlite3.Connection]:
        with self._errors(name), closing(self._connect(name)) as connection:
            connection.execute("BEGIN")
            if _version(connection) == 1:
                connection.execute(f"CREATE TEMP TABLE {_FACETS}")
            yield connection

    @contextmanager
    def _writing(self, name: str) -> Iterator[sqlite3.Connection]:
        with self._errors(name):
            if name not in self._writers:
                self._writers[name] = self._connect(name)
                self._writers[name].executescript("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -64000")
            with self._writers[name] as connection:
                connection.execute("BEGIN IMMEDIATE")
                if _version(connection) == 1:
                    connection.execute("ALTER TABLE passages ADD fields TEXT")
                    connection.execute(f"CREATE TABLE {_FACETS}")
                    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                yield connection

    def names(self) -> list[str]:
        return sorted(path.stem for path in self._folder.glob("[!.]*.index"))

    def create(self, name: str) -> None:
        if self._path(name).exists():
            return
        # Built aside and linked into place, so that no one ever opens half an index.
        self._folder.mkdir(parents=True, exist_ok=True)
        with self._errors(name), tempfile.TemporaryDirectory(dir=self._folder) as folder:
            draft = Path(folder, "draft")
            with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
                connection.executescript(f"PRAGMA page_size = 16384; {_SCHEMA} PRAGMA journal_mode = WAL;")
            with suppress(FileExistsError):
                self._path(name).hardlink_to(draft)

    def is_damaged(self, name: str) -> bool:
        with self._errors(name):
            try:
                with closing(self._connect(name)) as connection:
                    connection.execute("SELECT 1 FROM passages LIMIT 1")
                    return bool(connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",))
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode in _DAMAGE:
                    return True
                raise

    def salvage(self, name: str, sources: Sequence[int]) -> None:
        draft = f".{secrets.token_hex(6)}"
        try:
            self.create(draft)
            for source in sources:
                for passages in batched(self._readable(name, source), 10_000):
                    self.add(draft, passages)
            for each in draft, name:
                if writer := self._writers.pop(each, None):
                    writer.close()
            for suffix in "-wal", "-shm":
                Path(f"{self._path(name)}{suffix}").unlink(missing_ok=True)
            self._path(draft).replace(self._path(name))
        finally:
            self.drop(draft)

    def _readable(self, name: str, source: int) -> Iterator[Passage]:
        """A source's passages from its start up to any damage, and from its end back to it."""
        for order in "ASC", "DESC":
            with self._errors(name):
                try:
                    with closing(self._connect(name)) as connection:
                        yield from starmap(Passage, connection.execute(f"{_READ} {order}", id_range(source)))
                    return
                except sqlite3.DatabaseError as error:
                    if error.sqlite_errorcode not in _DAMAGE:
                        raise

    def drop(self, name: str) -> None:
        if writer := self._writers.pop(name, None):
            writer.close()
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self._path(name)}{suffix}").unlink(missing_ok=True)

    def add(self, name: str, passages: Sequence[Passage]) -> None:
        with self._writing(name) as connection:
            select = "SELECT id FROM passages WHERE id IN (SELECT value FROM json_each(?))"
            held = {row[0] for row in connection.execute(select, [json.dumps([p.id for p in passages])])}
            new = sorted(passage for passage in passages if passage.id not in held)
            connection.executemany("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)", new)
            connection.executemany(
                "INSERT INTO facets VALUES (?, ?, ?)",
                ((p.id, facet, p.size) for p in new if p.fields for facet in facets.of_fields(p.fields)),
            )
            connection.execute(
                f"INSERT INTO postings (rowid, words) SELECT id, {_MARKED} FROM passages "
                "WHERE id IN (SELECT value FROM json_each(?))",
                [json.dumps([passage.id for passage in new])],
            )

    def flush(self, name: str) -> None:
        with self._errors(name), closing(self._connect(name)) as connection:
            connection.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def remove(self, name: str, sources: Sequence[int]) -> None:
        ranges = list(map(id_range, sources))
        with self._writing(name) as connection:
            connection.executemany(
                f"INSERT INTO postings (postings, rowid, words) SELECT 'delete', id, {_MARKED} "
                "FROM passages WHERE id BETWEEN ? AND ?",
                ranges,
            )
            for table in "passages", "facets":
                connection.executemany(f"DELETE FROM {table} WHERE id BETWEEN ? AND ?", ranges)

    def _rows(self, scope: Scope, query: str, id: str, **values: Any) -> Iterator[Any]:
        """From each index in turn. The query's `{}` is the test that the passage with that `id` is in the scope."""
        within, more = _within(scope, id)
        for name in scope.indexes:
            with self._reading(name) as connection:
                yield from connection.execute(query.format(within), values | more)

    def count(self, scope: Scope, clauses: Clauses = ()) -> int:
        # FTS5's own table of sizes has a small row for each passage, so it is the quickest to count.
        query = f"SELECT count(*) FROM {'postings(:match)' if clauses else 'postings_docsize'} p WHERE {{}}"
        return sum(count for (count,) in self._rows(scope, query, "p.rowid", match=_expression(clauses)))

    def count_each(self, scope: Scope, words: Sequence[str]) -> list[int]:
        query = "SELECT w.key, (SELECT count(*) FROM postings(w.value) p WHERE {}) FROM json_each(:words) w"
        counts = [0] * len(words)
        for number, count in self._rows(scope, query, "p.rowid", words=json.dumps(list(map(_quoted, words)))):
            counts[number] += count
        return counts

    def words(self, scope: Scope) -> int:
        query = "SELECT total(size) FROM (SELECT id, size FROM facets GROUP BY id) p WHERE {}"
        return int(sum(size for (size,) in self._rows(scope, query, "p.id")))

    def words_by_facet(self, scope: Scope, low: str, high: str) -> dict[str, int]:
        query = "SELECT facet, sum(size) FROM facets p WHERE facet >= :low AND facet < :high AND {} GROUP BY facet"
        sizes = Counter[str]()
        for facet, size in self._rows(scope, query, "p.id", low=low, high=high):
            sizes[facet] += size
        return sizes

    def sizes(self, name: str) -> dict[int, int]:
        with self._reading(name) as connection:
            return dict(connection.execute(f"SELECT id / {IDS_PER_SOURCE}, count(*) FROM postings_docsize GROUP BY 1"))

    def read(self, name: str, source: int) -> Iterator[Passage]:
        with self._reading(name) as connection:
            yield from starmap(Passage, connection.execute(_READ, id_range(source)))

    def get(self, scope: Scope, ids: Sequence[int]) -> list[Passage]:
        query = "SELECT * FROM passages p WHERE id IN (SELECT value FROM json_each(:ids))"
        return list(starmap(Passage, self._rows(scope, query + " AND {}", "p.id", ids=json.dumps(ids))))

    def matches(self, scope: Scope, clauses: Clauses) -> Iterator[Passage]:
        query = f"SELECT p.* FROM {_MATCHES} WHERE {{}}"
        return starmap(Passage, self._rows(scope, query, "postings.rowid", match=_expression(clauses)))

    def keys(self, scope: Scope, clauses: Clauses) -> set[int]:
        query = f"SELECT key FROM {_MATCHES} WHERE {{}}"
        return {key for (key,) in self._rows(scope, query, "postings.rowid", match=_expression(clauses))}

    def search(self, scope: Scope, clauses: Clauses, expected: int, start: int = 0) -> Iterator[Passage]:
        found = (self._search(name, scope, clauses, start) for name in scope.indexes)
        return heapq.merge(*found, key=lambda passage: (passage.key, passage.id))

    def _search(self, name: str, scope: Scope, clauses: Clauses, start: int) -> Iterator[Passage]:
        within, values = _within(scope, "postings.rowid")
        query = f"SELECT p.* FROM {_MATCHES} WHERE {within} AND key >= :start ORDER BY key, p.id"
        narrow = [clause for clause in clauses if len(clause) < _WIDE] or clauses
        wide = [set(clause) for clause in clauses if clause not in narrow]
        first, read = start, 0
        with self._reading(name) as connection:
            for limit, marker in [*_BANDS, (KEYS, "")]:
                rare = start >= KEYS >> 9 and read * KEYS < _RARE * (start - first)
                if start < limit and not (marker and rare):
                    asked, checked = (narrow, wide) if read < _FEW else (clauses, [])
                    match = _expression([*asked, [marker]] if marker else asked)
                    rows = connection.execute(query, values | {"match": match, "start": start})
                    for passage in starmap(Passage, rows):
                        read += 1
                        if not (checked and any(words.isdisjoint(passage.words.split(" ")) for words in checked)):
                            yield passage
                    start = limit

    def scan(self, scope: Scope, below: int) -> Iterator[tuple[int, str]]:
        return self._rows(scope, "SELECT key, words FROM passages p WHERE key <= :last AND {}", "p.id", last=below - 1)

    def close(self) -> None:
        while self._writers:
            self._writers.popitem()[1].close()
