"""A peer's time on every core. It needs the standard library alone, so that `gensim_peer.py` can import it."""

import time
from multiprocessing import get_context
from os import cpu_count

_shared = []


def _work_on_share(number):
    work, items = _shared
    return work(items[number::100])


def on_every_core(work, items):
    """Seconds. The processes are forked, so that no time goes on sending them the items."""
    _shared[:] = work, items
    with get_context("fork").Pool() as pool:
        pool.map(work, [items[:1]] * cpu_count())
        start = time.perf_counter()
        pool.map(_work_on_share, range(100), 1)
        return time.perf_counter() - start
