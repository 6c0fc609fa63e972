"""Worker processes that analyse batches of documents and write them to the index."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Generator, Iterable
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from topicsig.corpus.documents import Document
from topicsig.corpus.passages import analyse
from topicsig.corpus.storage import Corpus
from topicsig.errors import StackError
from topicsig.index import Index, Passage, open_index
from topicsig.settings import Settings

Ticket = TypeVar("Ticket")
Job = list[tuple[int, Document]]  # each document after its first passage's id


class Outcome(NamedTuple):
    passages: int
    garbled: int


def _index_documents(index: Index, corpus: Corpus, job: Job) -> list[Outcome]:
    passages: list[Passage] = []
    outcomes = []
    for first_id, document in job:
        found, garbled = analyse(document, first_id, corpus.segmenter)
        passages += found
        outcomes.append(Outcome(len(found), garbled))
    if passages:
        index.add(corpus.index_name, passages)
    return outcomes


_worker_index: Index  # set in worker processes alone


def _start_worker(settings: Settings, parent: int) -> None:
    global _worker_index

    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)  # the reading process feeds all the others, so it should never wait for a core
    threading.Thread(target=follow_parent, daemon=True).start()
    _worker_index = open_index(settings)


def _work(corpus: Corpus, job: Job) -> list[Outcome]:
    return _index_documents(_worker_index, corpus, job)


def run(
    jobs: Iterable[tuple[Ticket, Job]], corpus: Corpus, index: Index, settings: Settings, workers: int | None
) -> Generator[tuple[Ticket, list[Outcome]], None, None]:
    """The outcomes of the jobs, in their order. Only a few jobs are in memory at a time."""
    jobs = iter(jobs)
    first = list(islice(jobs, 3))
    if workers == 1 or len(first) < 3:  # starting workers would take longer
        for ticket, job in chain(first, jobs):
            yield ticket, _index_documents(index, corpus, job)
        return

    # Unlike multiprocessing, loky neither forks the caller's threads nor runs their script again.
    import loky

    workers = workers or loky.cpu_count() + 1  # one is usually waiting for the index
    pool = loky.ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(settings, os.getpid()))
    running: deque[tuple[Ticket, loky.Future]] = deque()
    try:
        for ticket, job in chain(first, jobs):
            running.append((ticket, pool.submit(_work, corpus, job)))
            while len(running) > 2 * workers or (running and running[0][1].done()):
                ticket, future = running.popleft()
                yield ticket, future.result()
        for ticket, future in running:
            yield ticket, future.result()
    except loky.BrokenProcessPool:
        raise StackError(
            "A worker was killed, perhaps for want of memory. Run this again with fewer --workers."
        ) from None
    finally:
        pool.shutdown(kill_workers=not all(future.done() for _, future in running))
