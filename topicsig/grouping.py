"""Records by their word."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import TypeVar

Record = TypeVar("Record")


def by_word(records: Iterable[Record], word: Callable[[Record], str] = attrgetter("word")) -> dict[str, list[Record]]:
    """Words and records keep their order."""
    grouped: dict[str, list[Record]] = {}
    for record in records:
        grouped.setdefault(word(record), []).append(record)
    return grouped
