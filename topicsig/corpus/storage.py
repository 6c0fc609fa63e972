"""The store's record of corpora, and of the files in them."""

import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, NamedTuple

from topicsig.errors import NotFoundError, StackError, UsageError
from topicsig.index import Index, Scope
from topicsig.language import chinese
from topicsig.language.chinese.words import DEFAULT_SEGMENTER, SEGMENTERS
from topicsig.language.cleaning import visible
from topicsig.store import Database


class Corpus(NamedTuple):
    name: str
    index_name: str
    segmenter: str


class CorpusSummary(NamedTuple):
    corpus: str
    segmenter: str
    files: int
    documents: int
    passages: int


class File(NamedTuple):
    path: str
    origin: str  # the file on disk, or "" for a pipe or a text
    options: str
    digest: str


@dataclass(eq=False)
class Source:
    """One set of passages, however many files give it. sql/ explains the fields."""

    digest: str
    path: str
    id: int = 0
    state: str = "loading"
    pieces: int = 0
    documents: int = 0
    passages: int = 0
    faults: int = 0
    fingerprint: int | None = 0
    opening: str | None = ""
    words: int | None = 0
    fields_hash: int | None = 0
    field_kinds: list[str] | None = field(default_factory=list)

    @property
    def is_outdated(self) -> bool:
        """Whether it was read before documents had fields, and so its file is worth reading again."""
        return self.fields_hash is None


_COLUMNS = [column.name for column in fields(Source)]
_SOURCES = f"SELECT {', '.join(_COLUMNS)} FROM sources WHERE corpus = ?"
_COUNTS = _COLUMNS[_COLUMNS.index("pieces") :]
_FILES = "SELECT path, origin, options, digest, source FROM files WHERE corpus = ?"


class Corpora:
    def __init__(self, database: Database) -> None:
        self.database = database

    def select(self, names: Sequence[str] = ()) -> list[Corpus]:
        """The named corpora, or all."""
        held = sorted(map(Corpus._make, self.database.query("SELECT name, index_name, segmenter FROM corpora")))
        if unknown := set(names) - {corpus.name for corpus in held}:
            raise NotFoundError(f"There is no corpus {min(unknown)!r}. See: topicsig corpora list")
        return [corpus for corpus in held if not names or corpus.name in names]

    def ensure(self, name: str, segmenter: str | None) -> Corpus:
        if not 0 < len(name) <= 100 or visible(name) != name:
            raise UsageError("A corpus needs a name of 1 to 100 visible characters.")
        if segmenter and segmenter not in SEGMENTERS:
            raise UsageError(f"Unknown segmenter {segmenter!r}. Choose from: {', '.join(SEGMENTERS)}.")
        with self.database.transaction(write=True):
            # A random index name cannot meet the remains of an earlier corpus or store.
            new = name, secrets.token_hex(6), segmenter or DEFAULT_SEGMENTER, chinese.CODE
            self.database.query("INSERT INTO corpora VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", *new)
            [corpus] = self.select([name])
        if segmenter and segmenter != corpus.segmenter:
            raise UsageError(f"The corpus {name!r} was cut by {corpus.segmenter}. Use that, or another --corpus.")
        return corpus

    def remove(self, corpus: Corpus) -> None:
        with self.database.transaction(write=True):
            self.database.query("DELETE FROM corpora WHERE index_name = ?", corpus.index_name)

    def summaries(self) -> list[CorpusSummary]:
        rows = self.database.query(
            "SELECT c.name, c.segmenter, count(s.id), coalesce(sum(s.documents), 0), coalesce(sum(s.passages), 0) "
            "FROM corpora c LEFT JOIN sources s ON s.corpus = c.name AND s.state = 'whole' GROUP BY 1, 2"
        )
        return sorted(CorpusSummary(name, segmenter, *map(int, counts)) for name, segmenter, *counts in rows)

    def scope(self, corpora: Sequence[Corpus]) -> Scope:
        """A corpus with no file yet is left out: its first ingest may not have made its index."""
        names = [corpus.name for corpus in corpora]
        filled = (
            "SELECT index_name FROM corpora WHERE name IN (?*) AND EXISTS (SELECT 1 FROM files WHERE corpus = name)"
        )
        hidden = "SELECT id FROM sources WHERE state <> 'whole' AND corpus IN (?*)"
        return Scope(*(sorted(value for (value,) in self.database.query(query, names)) for query in (filled, hidden)))

    def sizes(self) -> dict[int, int]:
        """The passages of each whole source."""
        return dict(self.database.query("SELECT id, passages FROM sources WHERE state = 'whole'"))

    def words(self, corpus: Corpus, index: Index) -> int:
        """The size of all its passages."""
        for source in (unmeasured := self._sources(corpus, "state = 'whole' AND words IS NULL").values()):
            source.words = sum(passage.size for passage in index.read(corpus.index_name, source.id))
        query = "SELECT coalesce(sum(words), 0) FROM sources WHERE corpus = ? AND state = 'whole'"
        total = int(self.database.query(query, corpus.name)[0][0]) + sum(source.words or 0 for source in unmeasured)
        if unmeasured:
            with suppress(StackError):  # a read-only workspace is measured each time
                self.save(unmeasured, "whole")
        return total

    def field_kinds(self, corpora: Sequence[Corpus]) -> set[str]:
        query = "SELECT DISTINCT field_kinds FROM sources WHERE state = 'whole' AND corpus IN (?*)"
        return {kind for (kinds,) in self.database.query(query, [c.name for c in corpora]) for kind in kinds or ()}

    def locations(self, sources: Iterable[int]) -> dict[int, tuple[str, str]]:
        """The corpus of each source, and a file that has its content."""
        query = "SELECT source, corpus, path FROM files WHERE source IN (?*)"
        rows = sorted(self.database.query(query, list(set(sources))), reverse=True)
        return {source: (corpus, path) for source, corpus, path in rows}

    def _sources(self, corpus: Corpus, condition: str, *values: Any) -> dict[int, Source]:
        rows = self.database.query(f"{_SOURCES} AND {condition} ORDER BY id", corpus.name, *values)
        return {source.id: source for source in (Source(*row) for row in rows)}

    def sources(self, corpus: Corpus, ids: Iterable[int] | None = None) -> dict[int, Source]:
        """Those with these ids, or all. Stale ones are left out."""
        if ids is None:
            return self._sources(corpus, "state <> 'stale'")
        return self._sources(corpus, "state <> 'stale' AND id IN (?*)", list(ids))

    def possible_twins(self, corpus: Corpus, sources: Sequence[Source]) -> list[Source]:
        """The whole sources with the fingerprint of one of these, or with its size and no fingerprint yet."""
        same = self._sources(corpus, "fingerprint IN (?*)", [source.fingerprint for source in sources])
        same |= self._sources(corpus, "fingerprint IS NULL AND passages IN (?*)", [s.passages for s in sources])
        return [source for source in same.values() if source.state == "whole"]

    def files(self, corpus: Corpus, paths: Iterable[str] | None = None) -> dict[File, int]:
        """Those with these paths, or all, each with its source."""
        if paths is None:
            rows = self.database.query(_FILES, corpus.name)
        else:
            rows = self.database.query(f"{_FILES} AND path IN (?*)", corpus.name, list(paths))
        return {File(*row[:4]): row[4] for row in rows}

    def files_of(self, source: int) -> list[File]:
        query = "SELECT path, origin, options, digest FROM files WHERE source = ?"
        return list(map(File._make, self.database.query(query, source)))

    def check_present(self, corpus: Corpus) -> None:
        if corpus not in self.select():
            raise NotFoundError(f"The corpus {corpus.name!r} was removed during this ingest. Run it again.")

    def claim(self, corpus: Corpus, sources: Sequence[Source]) -> None:
        """Count this ingest as a writer of the sources, before it writes any passage. New ones get their ids."""
        with self.database.transaction(write=True):
            self.check_present(corpus)
            query = "SELECT digest, id FROM sources WHERE corpus = ? AND state = 'loading' AND digest IN (?*)"
            ids: dict[str, int] = dict(self.database.query(query, corpus.name, [source.digest for source in sources]))
            if any(source.id and not self.sources(corpus, [source.id]) for source in sources):
                raise NotFoundError("Another command removed a half-read file meanwhile. Run this ingest again.")
            ids |= {source.digest: source.id for source in sources if source.id}
            new = [source for source in sources if source.digest not in ids]
            ids.update(zip((s.digest for s in new), self.database.take_ids("sources", len(new)), strict=True))
            empty: tuple[Any, ...] = "loading", 0, 0, 0, 0, 0, "", 0, 0, 0, []
            self.database.insert("sources", ((ids[s.digest], corpus.name, s.digest, s.path, *empty) for s in new))
            self.database.query("UPDATE sources SET writers = writers + 1 WHERE id IN (?*)", list(ids.values()))
        for source in sources:
            source.id = ids[source.digest]

    def release(self, sources: Iterable[Source]) -> None:
        """This ingest will write no more of their passages."""
        with self.database.transaction(write=True):
            self.database.query("UPDATE sources SET writers = writers - 1 WHERE id IN (?*)", [s.id for s in sources])

    def save(self, sources: Iterable[Source], state: str = "loading") -> None:
        """Record the counts of those of the sources that are still in this state."""
        with self.database.transaction(write=True):
            self.database.execute_many(
                f"UPDATE sources SET {', '.join(f'{name} = ?' for name in _COUNTS)} WHERE id = ? AND state = ?",
                ((*attrgetter(*_COUNTS)(source), source.id, state) for source in sources),
            )

    def link(self, corpus: Corpus, files: dict[File, int], gone: Iterable[str], finished: Iterable[int] = ()) -> None:
        """Give files their sources and forget the `gone` paths. A complete source is shown if a file has it."""
        database = self.database
        with database.transaction(write=True):
            delete = "DELETE FROM files WHERE corpus = ? AND path IN (?*) RETURNING source"
            old = [source for (source,) in database.query(delete, corpus.name, [*(f.path for f in files), *gone])]
            database.insert("files", ((corpus.name, *f[:3], source, f.digest) for f, source in files.items()))
            database.query(
                "UPDATE sources SET state = CASE WHEN EXISTS (SELECT 1 FROM files WHERE source = sources.id) "
                "THEN 'whole' ELSE 'replaced' END WHERE state <> 'stale' AND id IN (?*)",
                [*old, *files.values(), *finished],
            )

    def abandon_older(self, corpus: Corpus, sources: Sequence[Source], spared: Iterable[int]) -> None:
        """Give up earlier versions of these sources' files that other ingests, stopped or running, have begun."""
        newest, spared = {source.path: source.id for source in sources}, set(spared)
        begun = self._sources(corpus, "state <> 'whole' AND state = 'loading' AND path IN (?*)", list(newest))
        older = [s.id for s in begun.values() if s.id < newest[s.path] and s.id not in spared]
        self.database.query("UPDATE sources SET state = 'stale' WHERE id IN (?*)", older)

    def purge(self, corpus: Corpus, index: Index, unfinished: Iterable[int] = ()) -> None:
        """Delete all replaced sources, and these if they are still loading, in an order that is safe to interrupt."""
        with self.database.transaction(write=True):
            stale = self.database.query(
                "UPDATE sources SET state = 'stale' WHERE corpus = ? AND state <> 'whole' "
                "AND (state <> 'loading' OR id IN (?*)) RETURNING id, writers",
                corpus.name,
                list(unfinished),
            )
        if stale:
            index.remove(corpus.index_name, sorted(source for source, _ in stale))
            with self.database.transaction(write=True):
                done = [source for source, writers in stale if not writers]
                self.database.query("DELETE FROM sources WHERE id IN (?*)", done)

    def ids(self, corpus: Corpus) -> set[int]:
        """Of all its sources, in any state."""
        return {source for (source,) in self.database.query("SELECT id FROM sources WHERE corpus = ?", corpus.name)}
