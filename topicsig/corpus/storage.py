"""The store's record of corpora, and of the files in them."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from topicsig.errors import NotFoundError, UsageError
from topicsig.index import Index, Scope
from topicsig.language.chinese import DEFAULT_SEGMENTER, SEGMENTERS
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
    origin: str
    options: str


@dataclass(eq=False)
class Source:
    """One content, however many files have it."""

    digest: str
    path: str
    id: int = 0
    state: str = "loading"
    pieces: int = 0
    documents: int = 0
    passages: int = 0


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
            new = name, secrets.token_hex(6), segmenter or DEFAULT_SEGMENTER
            self.database.query("INSERT INTO corpora VALUES (?, ?, ?) ON CONFLICT DO NOTHING", *new)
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

    def places(self, sources: Iterable[int]) -> dict[int, tuple[str, str]]:
        """The corpus of each source, and a file that has its content."""
        query = "SELECT source, corpus, path FROM files WHERE source IN (?*)"
        rows = sorted(self.database.query(query, list(set(sources))), reverse=True)
        return {source: (corpus, path) for source, corpus, path in rows}

    def sources(self, corpus: Corpus) -> list[Source]:
        query = "SELECT digest, path, id, state, pieces, documents, passages FROM sources WHERE corpus = ?"
        return [Source(*row) for row in self.database.query(query, corpus.name)]

    def files(self, corpus: Corpus) -> dict[File, int]:
        rows = self.database.query("SELECT path, origin, options, source FROM files WHERE corpus = ?", corpus.name)
        return {File(*row[:3]): row[3] for row in rows}

    def _check(self, corpus: Corpus) -> None:
        if corpus not in self.select():
            raise NotFoundError(f"The corpus {corpus.name!r} was removed during this ingest. Run it again.")

    def register(self, corpus: Corpus, sources: Sequence[Source]) -> None:
        """Give the sources ids, before any of their passages is written. Another ingest may have done so."""
        with self.database.transaction(write=True):
            self._check(corpus)
            query = "SELECT digest, id FROM sources WHERE corpus = ? AND state <> 'stale' AND digest IN (?*)"
            ids: dict[str, int] = dict(self.database.query(query, corpus.name, [source.digest for source in sources]))
            new = [source for source in sources if source.digest not in ids]
            ids.update(zip((s.digest for s in new), self.database.take_ids("sources", len(new)), strict=True))
            self.database.insert(
                "sources", ((ids[s.digest], corpus.name, s.digest, s.path, "loading", 0, 0, 0) for s in new)
            )
        for source in sources:
            source.id = ids[source.digest]

    def record(
        self, corpus: Corpus, sources: Iterable[Source], files: Sequence[tuple[File, Source]], gone: Sequence[str]
    ) -> None:
        """Save progress, show the files' new sources and hide their old ones: all at once."""
        database = self.database
        ids = list({source.id for _, source in files})
        with database.transaction(write=True):
            self._check(corpus)
            database.execute_many(
                "UPDATE sources SET pieces = ?, documents = ?, passages = ? WHERE id = ? AND state = 'loading'",
                ((source.pieces, source.documents, source.passages, source.id) for source in sources),
            )
            show = "UPDATE sources SET state = 'whole' WHERE state <> 'stale' AND id IN (?*) RETURNING id"
            if len(database.query(show, ids)) < len(ids):
                raise NotFoundError("Another command removed one of these files meanwhile. Run this ingest again.")
            latest = {file.path: (corpus.name, *file, source.id) for file, source in files}
            delete = "DELETE FROM files WHERE corpus = ? AND path IN (?*) RETURNING source"
            old = [source for (source,) in database.query(delete, corpus.name, [*latest, *gone])]
            database.insert("files", latest.values())
            database.query(
                "UPDATE sources SET state = 'replaced' WHERE id IN (?*) AND state = 'whole' "
                "AND NOT EXISTS (SELECT 1 FROM files WHERE source = sources.id)",
                old,
            )

    def purge(self, corpus: Corpus, index: Index, sources: Sequence[int] = ()) -> None:
        """Delete these sources and all replaced ones, in an order that is safe to interrupt."""
        with self.database.transaction(write=True):
            rows = self.database.query(
                "UPDATE sources SET state = 'stale' "
                "WHERE corpus = ? AND (state IN ('replaced', 'stale') OR id IN (?*)) RETURNING id",
                corpus.name,
                list(sources),
            )
        if stale := sorted({*sources, *(source for (source,) in rows)}):
            index.remove(corpus.index_name, stale)
            with self.database.transaction(write=True):
                self.database.query("DELETE FROM sources WHERE id IN (?*)", stale)
