"""Working on the next items in threads, while the last is used."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from itertools import chain, islice

MOST_THREADS = min(4, os.cpu_count() or 1)  # with more, they wait for the interpreter's lock


def one_ahead[Item](items: Iterator[Item]) -> Generator[Item]:
    """The items, each fetched in a thread. None of them may be None."""
    with ThreadPoolExecutor(1) as thread:
        following = thread.submit(next, items, None)
        while (item := following.result()) is not None:
            following = thread.submit(next, items, None)
            yield item


def one_blas_thread() -> AbstractContextManager[object]:
    """For many small products, between which idle BLAS threads would spin on the cores that other work needs."""
    from threadpoolctl import threadpool_limits

    limit: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limit


def in_threads[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], count: int = MOST_THREADS
) -> Iterator[Result]:
    """Each item's result, in order. It pays where the work is NumPy's, which lets other threads run."""
    items = iter(items)
    if len(first := list(islice(items, 2))) < 2 or MOST_THREADS == 1:
        yield from map(work, chain(first, items))
        return
    running: deque[Future[Result]] = deque()
    with one_blas_thread(), ThreadPoolExecutor(count) as threads:
        for item in chain(first, items):
            running.append(threads.submit(work, item))
            if len(running) > count:
                yield running.popleft().result()
        yield from map(Future.result, running)


def raising_last[Item, Result](
    work: Callable[[Iterable[Item]], Iterator[Result]], items: Iterable[Item]
) -> Iterator[Result]:
    """For `work` that reads ahead. If reading fails, the results of all earlier items come before the error."""
    errors: list[Exception] = []

    def readable() -> Iterator[Item]:
        try:
            yield from items
        except Exception as error:
            errors.append(error)

    yield from work(readable())
    if errors:
        raise errors[0]
