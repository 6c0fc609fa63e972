"""Items in groups: by word, or so many at a time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from operator import attrgetter
from typing import TypeVar

Record = TypeVar("Record")
Key = TypeVar("Key")


def grouped_by(records: Iterable[Record], key: Callable[[Record], Key]) -> dict[Key, list[Record]]:
    """Keys and records keep their order."""
    groups: dict[Key, list[Record]] = {}
    for record in records:
        groups.setdefault(key(record), []).append(record)
    return groups


def by_word(records: Iterable[Record]) -> dict[str, list[Record]]:
    return grouped_by(records, attrgetter("word"))


def batches(items: Iterable[Record], size: int) -> Iterator[list[Record]]:
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch
