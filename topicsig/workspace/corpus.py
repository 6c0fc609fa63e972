"""Putting text in, taking it out, and checking that it is all there."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from topicsig.corpus import health
from topicsig.corpus.documents import ReadOptions
from topicsig.corpus.report import IngestReport
from topicsig.corpus.storage import Corpus, CorpusSummary
from topicsig.errors import InputError, PartialError
from topicsig.files.folders import as_paths
from topicsig.files.text import Location
from topicsig.models.storage import list_models, remove_examples
from topicsig.support.processes import check_workers
from topicsig.workspace.resources import Resources

if TYPE_CHECKING:
    from topicsig.corpus.inputs import Found

DEFAULT_CORPUS = "main"
_LOSSES_NAMED = 10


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


def ingest(
    resources: Resources,
    paths: Location | Iterable[Location],
    corpus: str = DEFAULT_CORPUS,
    *,
    format: str | None = None,
    encoding: str | None = None,
    field: str | None = None,
    skip_bad_bytes: bool = False,
    replace: bool = False,
    segmenter: str | None = None,
    workers: int | None = None,
) -> IngestReport:
    """Add files, folders or `-` to a corpus. A file that it holds already is skipped, and a changed one replaced.

    A file that now gives no text, or less through damage or other options, keeps its passages, unless `replace`.
    If some files cannot be read, the others still go in, and then `PartialError` names them.
    """
    from topicsig.corpus.formats import check_options
    from topicsig.corpus.inputs import find_inputs

    check_options(options := ReadOptions(format, encoding, field, skip_bad_bytes))
    return ingest_inputs(resources, find_inputs(as_paths(paths), options), corpus, segmenter, workers, replace)


def ingest_texts(resources: Resources, texts: str | Iterable[str], corpus: str = DEFAULT_CORPUS) -> IngestReport:
    """Add documents that are in memory. One that the corpus holds already is skipped."""
    from topicsig.corpus.inputs import text_input

    inputs = (text_input(text, "") for text in ([texts] if isinstance(texts, str) else texts))
    return ingest_inputs(resources, inputs, corpus)


def ingest_inputs(
    resources: Resources,
    inputs: Iterable[Found],
    name: str,
    segmenter: str | None = None,
    workers: int | None = None,
    replace: bool = False,
) -> IngestReport:
    from topicsig.corpus.ingest import Ingest

    check_workers(workers)
    resources.index.names()  # a server that is down should fail before the store has a corpus for it
    corpus = resources.corpora.ensure(name, segmenter)
    job = Ingest(resources.corpora, resources.index, corpus, resources.progress, replace)
    return job.run(inputs, resources.settings, workers)


def corpora(resources: Resources) -> list[CorpusSummary]:
    """Each corpus and its size."""
    return resources.corpora.summaries()


def remove_corpus(resources: Resources, name: str) -> None:
    """Delete a corpus and its passages, also those that models keep as examples. The models go on tagging."""
    [corpus] = resources.corpora.select([name])
    resources.index.drop(corpus.index_name)
    with resources.database.transaction(write=True):
        remove_examples(resources.database, name)
        resources.corpora.remove(corpus)


def status(resources: Resources, *, thorough: bool = True) -> Status:
    """What is stored, and whether the index and the store agree. `thorough` reads every page of an embedded index."""
    store, index, settings = resources.corpora, resources.index, resources.settings
    found = (health.problem(store, index, corpus, thorough) for corpus in store.select())
    problems = [f"{problem} Run: topicsig repair" for problem in found if problem]
    if strays := health.strays(store, index):
        problems.append(
            f"The store does not know {len(strays)} of this workspace's indexes. Check that it is the right "
            "store. To delete them, run: topicsig repair --drop-unknown"
        )
    for corpus in store.select():
        if unfinished := [s.path for s in store.sources(corpus).values() if s.state == "loading"]:
            resources.progress.warn(
                f"{unfinished[0]} is not yet all in {corpus.name!r}. If its ingest was stopped, run it again."
            )
    summaries = store.summaries()
    sizes = sum(s.documents for s in summaries), sum(s.passages for s in summaries)
    words = len(resources.inventory.all()), len({listing.word for listing in list_models(resources.database)})
    return Status(settings.stack, settings.workspace, len(summaries), *sizes, *words, not problems, problems)


def repair(resources: Resources, *, drop_unknown: bool = False, accept_loss: bool = False) -> IngestReport:
    """Read again the files whose passages the index has lost, from where they were first read.

    What cannot be read now stays on record as lost, unless `accept_loss`. `drop_unknown` also deletes this
    workspace's indexes that the store does not know.
    """
    store, index = resources.corpora, resources.index
    total, problems = IngestReport(), []
    for name in health.strays(store, index) if drop_unknown else ():
        index.drop(name)
    for corpus in store.select():
        if lost := health.mend_index(store, index, corpus).lost:
            report, failures = _read_again(resources, corpus, set(lost))
            total, left = total.plus(report), health.differences(store, index, corpus)
            if accept_loss:
                health.accept_loss(store, corpus, left)
                store.purge(corpus, index)
                for source in left.lost.values():
                    resources.progress.warn(f"Gave up the lost passages of {source.path}.")
            else:
                paths = [file.path for file, source in store.files(corpus).items() if source in left.lost]
                problems += [*failures, *_losses(paths, corpus)]
    if problems:
        raise PartialError(problems, total)
    return total


def _read_again(resources: Resources, corpus: Corpus, lost: set[int]) -> tuple[IngestReport, list[str]]:
    from topicsig.corpus.inputs import find_inputs

    files = [file for file, source in resources.corpora.files(corpus).items() if source in lost and file.origin]
    origins = [pair for pair in dict.fromkeys((f.origin, f.options) for f in files) if Path(pair[0]).exists()]
    inputs = (found for origin, how in origins for found in find_inputs([origin], ReadOptions(**json.loads(how))))
    try:
        return ingest_inputs(resources, inputs, corpus.name) if origins else IngestReport(), []
    except PartialError as error:
        return error.result, error.problems
    except InputError as error:
        return IngestReport(), [str(error)]


def _losses(paths: list[str], corpus: Corpus) -> list[str]:
    more = [f"{len(paths) - _LOSSES_NAMED:,} more files: each"] if len(paths) > _LOSSES_NAMED else []
    return [
        f"{path} is lost from {corpus.name!r}. Put it back and repair again, or ingest or harvest it again. "
        "To give it up, run: topicsig repair --accept-loss"
        for path in [*sorted(paths)[:_LOSSES_NAMED], *more]
    ]
