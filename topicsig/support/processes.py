"""Worker processes that do a stream of jobs, and end when their parent does."""

import ctypes
import gc
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from topicsig.errors import StackError, UsageError

# One thread each; and glibc keeps freed arrays for the next job, instead of faulting their pages in again.
_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"} | dict.fromkeys(
    ["MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"], str(32 << 20)
)
_worker: Callable[[], Callable[[Any], Any]]  # set in worker processes alone


def collect_garbage_rarely() -> None:
    """For a process of our own. Reading text makes millions of small objects and almost no cycles."""
    gc.set_threshold(1_000_000, 50, 50)


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """While millions of records with no cycles are made, collecting would double the time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def release_memory() -> None:
    """glibc keeps what threads have freed, where later work in another thread cannot use it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def enough_workers(waiting: bool = False) -> int:
    """One for each core that this process may use, and one more where one is usually `waiting` for a server."""
    from multiprocessing import current_process

    import loky

    return 1 if current_process().daemon else int(loky.cpu_count()) + waiting  # a daemon may start no processes


def check_workers(workers: int | None) -> None:
    if workers is not None and not 1 <= workers <= 256:
        raise UsageError("--workers must be from 1 to 256.")


def _start(make_worker: Callable[[], Callable[[Any], Any]], parent: int) -> None:
    global _worker

    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)  # the parent feeds all the others, so it should never wait for a core
    threading.Thread(target=follow_parent, daemon=True).start()
    collect_garbage_rarely()
    _worker = cache(make_worker)  # made during the first job, so that an error in it reaches the parent


def _work(job: Any) -> Any:
    return _worker()(job)


def in_order[Ticket, Job, Result](
    jobs: Iterable[tuple[Ticket, Job]], make_worker: Callable[[], Callable[[Job], Result]], workers: int
) -> Generator[tuple[Ticket, Result]]:
    """Each job's result, with its ticket, which stays in this process. Only a few jobs are in memory at a time."""
    # Unlike multiprocessing, loky neither forks the caller's threads nor runs their script again.
    import loky

    pool = loky.ProcessPoolExecutor(workers, initializer=_start, initargs=(make_worker, os.getpid()), env=_ENVIRONMENT)
    running: deque[tuple[Ticket, loky.Future]] = deque()
    try:
        for ticket, job in jobs:
            running.append((ticket, pool.submit(_work, job)))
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
