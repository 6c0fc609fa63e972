"""Items in groups: by word, or so many at a time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from operator import attrgetter
from typing import TypeVar

Record = TypeVar("Record")


def by_word(records: Iterable[Record], word: Callable[[Record], str] = attrgetter("word")) -> dict[str, list[Record]]:
    """Words and records keep their order."""
    grouped: dict[str, list[Record]] = {}
    for record in records:
        grouped.setdefault(word(record), []).append(record)
    return grouped


def batches(items: Iterable[Record], size: int) -> Iterator[list[Record]]:
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch
