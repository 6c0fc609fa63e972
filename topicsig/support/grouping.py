"""Records in groups, by word or by another key."""

from collections.abc import Callable, Iterable
from operator import attrgetter


def grouped_by[Record, Key](records: Iterable[Record], key: Callable[[Record], Key]) -> dict[Key, list[Record]]:
    """Keys and records keep their order."""
    groups: dict[Key, list[Record]] = {}
    for record in records:
        groups.setdefault(key(record), []).append(record)
    return groups


def by_word[Record](records: Iterable[Record]) -> dict[str, list[Record]]:
    return grouped_by(records, attrgetter("word"))
