"""One ingest: inputs to batches for the workers, and their outcomes to the store.

A passage's id follows from its source and its place there, so writing it again changes nothing. A source
is shown only once all its passages are in the index. Together these make a run safe to kill and repeat.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice

from topicsig.corpus import workers
from topicsig.corpus.documents import Document, Unreadable
from topicsig.corpus.inputs import Clutter, Found, Input, Unpacked
from topicsig.corpus.passages import ids_needed
from topicsig.corpus.report import IngestReport
from topicsig.corpus.storage import Corpora, Corpus, File, Source
from topicsig.errors import InputError, PartialError
from topicsig.index import IDS_PER_SOURCE, Index
from topicsig.progress import Progress
from topicsig.settings import Settings

BATCH_CHARACTERS = 2_000_000
_BATCH_ITEMS = 10_000
CHECKPOINT_SECONDS = 2.0
_PROBLEMS_PER_FILE = 5


@dataclass
class _Batch:
    pieces: list[tuple[Source, int, Document]] = field(default_factory=list)
    finished: list[tuple[File, Source]] = field(default_factory=list)
    characters: int = 0

    @property
    def full(self) -> bool:
        return self.characters >= BATCH_CHARACTERS or len(self.pieces) + len(self.finished) >= _BATCH_ITEMS


class Ingest:
    def __init__(self, corpora: Corpora, index: Index, corpus: Corpus, progress: Progress) -> None:
        self._corpora, self._index, self._corpus, self._progress = corpora, index, corpus, progress
        self._known = {source.digest: source for source in corpora.sources(corpus) if source.state != "stale"}
        self._stored = corpora.files(corpus)
        self._skipped = self._unchanged = 0
        self._problems: list[str] = []
        self._batch = _Batch()
        self._seen: dict[str, Source] = {}
        self._unpacked: set[str] = set()
        self._added: dict[Source, IngestReport] = {}
        self._failed: set[Source] = set()

    def run(self, inputs: Iterable[Found], settings: Settings, worker_count: int | None) -> IngestReport:
        touched: set[Source] = set()
        finished: list[tuple[File, Source]] = []
        due, done = time.monotonic() + CHECKPOINT_SECONDS, 0
        results = workers.run(self._jobs(inputs), self._corpus, self._index, settings, worker_count)
        with closing(results):
            for batch, outcomes in results:
                for (source, _, document), outcome in zip(batch.pieces, outcomes, strict=True):
                    self._count(source, document, outcome)
                    touched.add(source)
                    done += outcome.passages
                finished += batch.finished
                self._progress.advance("Passages", done)
                if time.monotonic() > due:
                    self._checkpoint(touched, finished, [])
                    touched, finished, due = set(), [], time.monotonic() + CHECKPOINT_SECONDS
        left_archive = [f.path for f in self._stored if f.origin in self._unpacked and f.path not in self._seen]
        self._checkpoint(touched, finished, left_archive)
        self._purge()
        return self._total()

    def _jobs(self, inputs: Iterable[Found]) -> Iterator[tuple[_Batch, workers.Job]]:
        for found in inputs:
            if isinstance(found, Input):
                yield from self._take(found)
            elif isinstance(found, Unpacked):
                self._unpacked.update(filter(None, found))
            elif isinstance(found, Clutter):
                self._skipped += 1
            else:
                self._problems.append(str(found))
            if self._batch.full:
                yield self._seal()
        yield self._seal()

    def _take(self, found: Input) -> Iterator[tuple[_Batch, workers.Job]]:
        source = self._known.setdefault(found.digest, Source(found.digest, found.file.path))
        self._seen[found.file.path] = source
        if source in self._failed:
            self._problems.append(f"{found.file.path}: is a copy of {source.path}, which could not be read.")
            return
        if source.state != "loading":
            self._unchanged += 1
        else:
            try:
                for place, document in islice(self._places(found), source.pieces, None):
                    self._batch.pieces.append((source, place, document))
                    self._batch.characters += len(document.text)
                    if self._batch.full:
                        yield self._seal()
            except InputError as error:
                self._problems.append(str(error))
                self._failed.add(source)
                self._batch.pieces = [piece for piece in self._batch.pieces if piece[0] is not source]
                return
            source.state = "whole"
        if self._stored.get(found.file) != source.id:
            self._batch.finished.append((found.file, source))

    def _places(self, found: Input) -> Iterator[tuple[int, Document]]:
        place = bad = 0
        for item in found.read():
            if isinstance(item, Unreadable):
                self._skipped += 1
                if (bad := bad + 1) <= _PROBLEMS_PER_FILE:
                    self._problems.append(
                        f"{found.file.path}: {item.cause}, and was skipped. Mend it, or check --format and --field."
                    )
                continue
            yield place, item
            if (place := place + ids_needed(item)) >= IDS_PER_SOURCE - 1_000_000:
                raise InputError(f"{found.file.path}: holds too many documents for one file. Split it.")

    def _seal(self) -> tuple[_Batch, workers.Job]:
        batch, self._batch = self._batch, _Batch()
        sources = dict.fromkeys([*(piece[0] for piece in batch.pieces), *(source for _, source in batch.finished)])
        if new := [source for source in sources if not source.id]:
            self._corpora.register(self._corpus, new)
        return batch, [(source.id * IDS_PER_SOURCE + place, document) for source, place, document in batch.pieces]

    def _count(self, source: Source, document: Document, outcome: workers.Outcome) -> None:
        taken = outcome.passages > 0 and not document.continued
        source.pieces += 1
        source.documents += taken
        source.passages += outcome.passages
        added = IngestReport(taken, outcome.passages, not (taken or document.continued), 0, outcome.garbled)
        self._added[source] = self._added.get(source, IngestReport()).plus(added)

    def _checkpoint(self, touched: set[Source], finished: list[tuple[File, Source]], gone: list[str]) -> None:
        if finished:
            self._index.flush(self._corpus.index_name)
        self._corpora.record(self._corpus, touched, finished, gone)

    def _purge(self) -> None:
        """Remove what failed, and any half of an older version that an interrupted run left."""
        halves = [s for s in self._known.values() if s.state == "loading" and s.path in self._seen]
        self._corpora.purge(self._corpus, self._index, [source.id for source in [*halves, *self._failed] if source.id])

    def _total(self) -> IngestReport:
        report = IngestReport(skipped=self._skipped, unchanged=self._unchanged)
        kept = {source: added for source, added in self._added.items() if source not in self._failed}
        report = reduce(IngestReport.plus, kept.values(), report)
        if garbled := [source.path for source, added in kept.items() if added.garbled]:
            more = f" and {len(garbled) - 3:,} more files" * (len(garbled) > 3)
            self._progress.warn(f"Left out {report.garbled:,} garbled passages, in {', '.join(garbled[:3])}{more}.")
        if self._problems:
            raise PartialError(self._problems, report)
        if not any(source.passages for source in self._seen.values()):
            raise InputError("Found no Chinese text. Check the paths, or give --encoding, --format or --field.")
        return report
