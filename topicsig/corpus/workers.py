"""Worker processes that analyse batches of documents and write them to the index."""

from collections.abc import Callable, Generator, Iterable
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from topicsig.corpus.documents import Document
from topicsig.corpus.passages import analyse, fingerprint, opening
from topicsig.corpus.storage import Corpus
from topicsig.index import Index, open_index
from topicsig.settings import Settings
from topicsig.support.processes import Ticket, enough_workers, in_order

Job = list[tuple[int, Document]]  # each document after its first passage's id


class Outcome(NamedTuple):
    passages: int
    garbled: int
    fingerprint: int
    opening: str


def _index_documents(index: Index, corpus: Corpus, job: Job) -> list[Outcome]:
    analyses = analyse(job, corpus.segmenter)
    if passages := [passage for each in analyses for passage in each.passages]:
        index.add(corpus.index_name, passages)
    return [
        Outcome(len(own), garbled, fingerprint(own), opening(own[0].words) if own else "") for own, garbled in analyses
    ]


def _worker(settings: Settings, corpus: Corpus) -> Callable[[Job], list[Outcome]]:
    return partial(_index_documents, open_index(settings), corpus)


def run(
    jobs: Iterable[tuple[Ticket, Job]], corpus: Corpus, index: Index, settings: Settings, workers: int | None
) -> Generator[tuple[Ticket, list[Outcome]], None, None]:
    """The outcomes of the jobs, in their order."""
    jobs = iter(jobs)
    first = list(islice(jobs, 2))
    workers = (workers or enough_workers()) if len(first) > 1 else 1  # for one job, starting them would take longer
    if workers == 1:
        for ticket, job in chain(first, jobs):
            yield ticket, _index_documents(index, corpus, job)
    else:
        yield from in_order(chain(first, jobs), partial(_worker, settings, corpus), workers)
