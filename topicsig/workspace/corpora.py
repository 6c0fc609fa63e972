"""Putting text in, taking it out, and checking that it is all there."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from topicsig.corpus import health
from topicsig.corpus.documents import ReadOptions
from topicsig.corpus.report import IngestReport
from topicsig.corpus.storage import CorpusSummary
from topicsig.errors import PartialError
from topicsig.files.folders import as_paths
from topicsig.files.text import Location
from topicsig.models.storage import list_models
from topicsig.processes import check_workers
from topicsig.workspace.base import Base

if TYPE_CHECKING:
    from topicsig.corpus.inputs import Found

DEFAULT_CORPUS = "main"


class Status(NamedTuple):
    stack: str
    workspace: str
    corpora: int
    documents: int
    passages: int
    words_with_senses: int
    trained_words: int
    healthy: bool
    problems: list[str]


class CorpusManagement(Base):
    def ingest(
        self,
        paths: Location | Iterable[Location],
        corpus: str = DEFAULT_CORPUS,
        *,
        format: str | None = None,
        encoding: str | None = None,
        field: str | None = None,
        skip_bad_bytes: bool = False,
        segmenter: str | None = None,
        workers: int | None = None,
    ) -> IngestReport:
        """Add files, folders or `-` to a corpus. A file that it holds already is skipped, and a changed one replaced.

        If some files cannot be read, the others still go in, and then `PartialError` names them.
        """
        from topicsig.corpus.formats import check_options
        from topicsig.corpus.inputs import find_inputs

        check_options(options := ReadOptions(format, encoding, field, skip_bad_bytes))
        return self._ingest(find_inputs(as_paths(paths), options), corpus, segmenter, workers)

    def ingest_texts(self, texts: str | Iterable[str], corpus: str = DEFAULT_CORPUS) -> IngestReport:
        """Add documents that are in memory. One that the corpus holds already is skipped."""
        from topicsig.corpus.inputs import text_input

        return self._ingest((text_input(text, "") for text in ([texts] if isinstance(texts, str) else texts)), corpus)

    def _ingest(
        self, inputs: "Iterable[Found]", name: str, segmenter: str | None = None, workers: int | None = None
    ) -> IngestReport:
        from topicsig.corpus.ingest import Ingest

        check_workers(workers)
        self._index.names()  # a server that is down should fail before the store has a corpus for it
        corpus = self._corpora.ensure(name, segmenter)
        health.prepare(self._corpora, self._index, corpus)
        return Ingest(self._corpora, self._index, corpus, self.progress).run(inputs, self.settings, workers)

    def corpora(self) -> list[CorpusSummary]:
        """Each corpus and its size."""
        return self._corpora.summaries()

    def remove_corpus(self, name: str) -> None:
        """Delete a corpus and its passages. Trained models stay."""
        [corpus] = self._corpora.select([name])
        self._index.drop(corpus.index_name)
        self._corpora.remove(corpus)

    def status(self) -> Status:
        """What is stored, and whether the index and the store agree."""
        found = (health.disagreement(self._corpora, self._index, corpus) for corpus in self._corpora.select())
        problems = [f"{problem} Run: topicsig repair" for problem in found if problem]
        if strays := health.strays(self._corpora, self._index):
            problems.append(
                f"The store does not know {len(strays)} of this workspace's indexes. Check that it is the right "
                "store. To delete them, run: topicsig repair --drop-unknown"
            )
        for corpus in self._corpora.select():
            if unfinished := [s.path for s in self._corpora.sources(corpus) if s.state == "loading"]:
                self.progress.warn(
                    f"{unfinished[0]} is not yet all in {corpus.name!r}. If its ingest was stopped, run it again."
                )
        summaries = self.corpora()
        sizes = sum(s.documents for s in summaries), sum(s.passages for s in summaries)
        words = len(self._inventory.all()), len({listing.word for listing in list_models(self._database)})
        return Status(
            self.settings.stack, self.settings.workspace, len(summaries), *sizes, *words, not problems, problems
        )

    def repair(self, *, drop_unknown: bool = False) -> IngestReport:
        """Read again the files whose passages the index has lost, from where they were first read.

        `drop_unknown` also deletes this workspace's indexes that the store does not know.
        """
        from topicsig.corpus.inputs import find_inputs

        total, problems = IngestReport(), []
        for name in health.strays(self._corpora, self._index) if drop_unknown else ():
            self._index.drop(name)
        for corpus in self._corpora.select():
            lost = health.forget_lost(self._corpora, self._index, corpus)
            gone = [file.path for file in lost if not (file.origin and Path(file.origin).exists())]
            problems += [f"{path} is lost from {corpus.name!r}. Ingest or harvest it again." for path in gone]
            origins = dict.fromkeys((file.origin, file.options) for file in lost if file.path not in gone)
            inputs = (
                found for origin, how in origins for found in find_inputs([origin], ReadOptions(**json.loads(how)))
            )
            try:
                total = total.plus(self._ingest(inputs, corpus.name)) if origins else total
            except PartialError as error:
                total = total.plus(error.result)
                problems += error.problems
        if problems:
            raise PartialError(problems, total)
        return total
