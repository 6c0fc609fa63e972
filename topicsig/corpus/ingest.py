"""One ingest: inputs to batches for the workers, and their outcomes to the store.

A passage's id follows from its source and its place there, so writing it again changes nothing. A source
is shown only once all its passages are in the index. Together these make a run safe to kill and repeat.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import reduce
from pathlib import PurePosixPath

from topicsig.corpus import health, workers
from topicsig.corpus.documents import Document, Unreadable
from topicsig.corpus.inputs import Clutter, Found, Input, Unpacked
from topicsig.corpus.passages import FINGERPRINTS, ids_needed
from topicsig.corpus.report import IngestReport
from topicsig.corpus.storage import Corpora, Corpus, Source
from topicsig.corpus.swap import Swap, Version
from topicsig.errors import InputError, PartialError, StackError
from topicsig.index import IDS_PER_SOURCE, Index
from topicsig.progress import Progress
from topicsig.settings import Settings

BATCH_CHARACTERS = 2_000_000
_BATCH_ITEMS = 10_000
CHECKPOINT_SECONDS = 2.0
_PROBLEMS_PER_FILE = 5
_MOST_FIELDS = 1000  # that a file is known to have


@dataclass
class _Batch:
    pieces: list[tuple[Source, int, Document]] = field(default_factory=list)
    finished: list[tuple[Version, int]] = field(default_factory=list)  # each with its number of bad records
    characters: int = 0

    @property
    def full(self) -> bool:
        return self.characters >= BATCH_CHARACTERS or len(self.pieces) + len(self.finished) >= _BATCH_ITEMS


class Ingest:
    def __init__(
        self, corpora: Corpora, index: Index, corpus: Corpus, progress: Progress, replace: bool = False
    ) -> None:
        self._corpora, self._index, self._corpus, self._progress = corpora, index, corpus, progress
        self._replace = replace
        lost = health.prepare(corpora, index, corpus)
        with corpora.database.transaction():
            sources, self._swap = corpora.sources(corpus), Swap(corpora, index, corpus, lost, replace)
        self._known = {source.digest: source for source in sources.values() if source.state == "loading"}
        sound = {number for number, source in sources.items() if number not in lost and not source.is_outdated}
        self._known |= {file.digest: sources[n] for file, n in self._swap.stored.items() if n in sound}
        self._skipped = self._unchanged = 0
        self._problems: list[str] = []
        self._batch = _Batch()
        self._seen: dict[str, Source] = {}  # by path
        self._unpacked: dict[str, list[Source]] = {}  # by origin
        self._added: dict[Source, IngestReport] = {}
        self._read: set[Source] = set()
        self._claimed: set[Source] = set()
        self._failed: set[Source] = set()
        self._shown: set[Source] = set()

    def run(self, inputs: Iterable[Found], settings: Settings, worker_count: int | None) -> IngestReport:
        try:
            with closing(workers.run(self._jobs(inputs), self._corpus, self._index, settings, worker_count)) as results:
                self._collect(results)
        except StackError:
            raise  # tidying up would wait for the same server again
        except BaseException:
            with suppress(StackError):
                self._tidy(self._failed)
            raise
        self._forget_old_members()
        # An interrupted run may have left half of an older version of a file.
        halves = [s for s in self._known.values() if s.state == "loading" and s.path in self._seen]
        self._tidy([*halves, *self._failed])
        return self._total()

    def _collect(self, results: Iterable[tuple[_Batch, list[workers.Outcome]]]) -> None:
        touched: set[Source] = set()
        finished: list[Version] = []
        due, done = time.monotonic() + CHECKPOINT_SECONDS, 0
        for batch, outcomes in results:
            for (source, _, document), outcome in zip(batch.pieces, outcomes, strict=True):
                self._count(source, document, outcome)
                touched.add(source)
                done += outcome.passages
            for version, bad_records in batch.finished:
                version.source.faults += bad_records
                touched.add(version.source)
                finished.append(version)
            self._progress.advance("Passages", done)
            if time.monotonic() > due:
                self._checkpoint(touched, finished)
                touched, finished, due = set(), [], time.monotonic() + CHECKPOINT_SECONDS
        self._checkpoint(touched, finished)

    def _jobs(self, inputs: Iterable[Found]) -> Iterator[tuple[_Batch, workers.Job]]:
        members: dict[str, list[Source]] = {}
        for found in inputs:
            if isinstance(found, Input):
                yield from self._take(found)
                members.setdefault(found.file.origin, []).append(self._seen[found.file.path])
            elif isinstance(found, Unpacked):
                self._unpacked[found.origin] = members.pop(found.origin, [])
            elif isinstance(found, Clutter):
                self._skipped += 1
            else:
                self._problems.append(str(found))
            if self._batch.full:
                yield self._seal()
        yield self._seal()

    def _take(self, found: Input) -> Iterator[tuple[_Batch, workers.Job]]:
        file, bad = found.file, list[str]()
        source = self._seen[file.path] = self._known.setdefault(file.digest, Source(file.digest, file.path))
        if source in self._failed:
            self._problems.append(f"{file.path}: is a copy of {source.path}, which could not be read.")
            return
        if self._swap.stored.get(file) == source.id:
            self._unchanged += 1
            return
        skipped = self._skipped
        if source.state == "loading" and source not in self._read:
            self._read.add(source)
            done = source.pieces
            try:
                for number, (place, document) in enumerate(self._numbered(found, bad)):
                    if number >= done:
                        self._batch.pieces.append((source, place, document))
                        self._batch.characters += len(document.text)
                        if self._batch.full:
                            yield self._seal()
            except InputError as error:
                self._problems += [*bad, str(error)]
                self._failed.add(source)
                self._batch.pieces = [piece for piece in self._batch.pieces if piece[0] is not source]
                return
        self._problems += bad
        self._batch.finished.append((Version(file, source, found.is_web_page), self._skipped - skipped))

    def _numbered(self, found: Input, problems: list[str]) -> Iterator[tuple[int, Document]]:
        """Each document after its first passage's place in the source. The first bad records go to `problems`."""
        place = 0
        for item in found.read():
            if isinstance(item, Unreadable):
                self._skipped += 1
                if len(problems) < _PROBLEMS_PER_FILE:
                    problems.append(
                        f"{found.file.path}: {item.cause}, and was skipped. Mend it, or check --format and --field."
                    )
                continue
            yield place, item
            if (place := place + ids_needed(item)) >= IDS_PER_SOURCE - 1_000_000:
                raise InputError(f"{found.file.path}: holds too many documents for one file. Split it.")

    def _seal(self) -> tuple[_Batch, workers.Job]:
        batch, self._batch = self._batch, _Batch()
        sources = dict.fromkeys([*(piece[0] for piece in batch.pieces), *(each.source for each, _ in batch.finished)])
        if new := [source for source in sources if source.state == "loading" and source not in self._claimed]:
            self._corpora.claim(self._corpus, new)
            self._claimed.update(new)
        return batch, [(source.id * IDS_PER_SOURCE + place, document) for source, place, document in batch.pieces]

    def _count(self, source: Source, document: Document, outcome: workers.Outcome) -> None:
        taken = outcome.passages > 0 and not document.continued
        source.pieces += 1
        source.documents += taken
        source.passages += outcome.passages
        source.faults += outcome.garbled
        if source.fingerprint is not None:
            source.fingerprint = (source.fingerprint + outcome.fingerprint) % FINGERPRINTS
            source.opening = source.opening or outcome.opening
        source.words = (source.words or 0) + outcome.words
        if outcome.field_kinds:
            source.fields_hash = ((source.fields_hash or 0) + outcome.fields_hash) % FINGERPRINTS
            source.field_kinds = sorted(outcome.field_kinds.union(source.field_kinds or ()))[:_MOST_FIELDS]
        added = IngestReport(taken, outcome.passages, not (taken or document.continued), 0, outcome.garbled)
        self._added[source] = self._added.get(source, IngestReport()).plus(added)

    def _checkpoint(self, touched: set[Source], finished: list[Version]) -> None:
        complete = self._claimed & {version.source for version in finished}
        if complete:
            self._index.flush(self._corpus.index_name)
        with self._corpora.database.transaction(write=True):
            self._corpora.check_present(self._corpus)
            self._corpora.save(touched & self._claimed)
            self._corpora.release(complete)
            verdicts = self._swap(finished, (source.id for source in self._claimed)) if finished else None
        self._claimed -= complete
        for source in complete:
            source.state = "whole"
        if verdicts:
            self._shown |= verdicts.shown
            self._unchanged += verdicts.unchanged
            self._problems += verdicts.problems

    def _forget_old_members(self) -> None:
        """A member that has left its archive goes, unless the archive is no longer one, or has no text at all."""
        gone, kept = [], set()
        for file in self._swap.stored:
            if file.origin and file.origin in self._unpacked and file.path not in self._seen:
                flattened = any(str(parent) in self._seen for parent in PurePosixPath(file.path).parents)
                if self._replace or (not flattened and any(s.passages for s in self._unpacked[file.origin])):
                    gone.append(file.path)
                else:
                    kept.add(file.origin)
        if gone:
            self._corpora.link(self._corpus, {}, gone)
        self._problems += [
            f"{origin}: no longer gives the files that it held, so their passages stay. To drop them, add --replace."
            for origin in sorted(kept)
        ]

    def _tidy(self, given_up: Iterable[Source]) -> None:
        self._corpora.release(self._claimed)
        self._corpora.purge(self._corpus, self._index, [source.id for source in given_up])

    def _total(self) -> IngestReport:
        report = IngestReport(skipped=self._skipped, unchanged=self._unchanged)
        kept = {source: added for source, added in self._added.items() if source in self._shown}
        report = reduce(IngestReport.plus, kept.values(), report)
        if garbled := [source.path for source, added in kept.items() if added.garbled]:
            more = f" and {len(garbled) - 3:,} more files" * (len(garbled) > 3)
            self._progress.warn(f"Left out {report.garbled:,} garbled passages, in {', '.join(garbled[:3])}{more}.")
        if self._problems:
            raise PartialError(self._problems, report)
        if not (self._replace or any(source.passages for source in self._seen.values())):
            raise InputError("Found no Chinese text. Check the paths, or give --encoding, --format or --field.")
        return report
