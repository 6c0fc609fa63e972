"""What both indexes promise. tests/test_index.py holds them to it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

FORMAT_VERSION = 2
KEYS = 1 << 63
IDS_PER_SOURCE = 1 << 32


class Passage(NamedTuple):
    id: int  # its source's id times IDS_PER_SOURCE, plus its place in that source
    key: int  # a hash of the normalised text, below KEYS: the sampling order, and what repeats share
    document: str
    words: str  # normalised, with spaces between them
    original: str | None  # None where the words, joined, are the original
    fields: str | None = None  # its document's, as a JSON object

    @property
    def source(self) -> int:
        return self.id // IDS_PER_SOURCE

    @property
    def text(self) -> str:
        return self.original or self.words.replace(" ", "")

    @property
    def size(self) -> int:
        """In words, punctuation included."""
        return self.words.count(" ") + 1


type Condition = Sequence[tuple[str, str]]
"""A passage meets it when one of its facets lies in one of these ranges, whose upper ends are left out."""


class Scope(NamedTuple):
    """Where to look: one index for each corpus, less the sources that are not yet, or no longer, whole."""

    indexes: Sequence[str]
    hidden: Sequence[int] = ()
    where: Sequence[Condition] = ()


type Clauses = Sequence[Sequence[str]]
"""A passage matches when it holds a word of every clause."""


def id_range(source: int) -> tuple[int, int]:
    return source * IDS_PER_SOURCE, (source + 1) * IDS_PER_SOURCE - 1


class Index(Protocol):
    """Every method gives its whole result or raises `StackError`."""

    def names(self) -> list[str]:
        """The indexes of this workspace that exist."""

    def create(self, name: str) -> None:
        """Make an index, unless it exists."""

    def is_damaged(self, name: str) -> bool:
        """Whether any of it is past reading for good. This may read all of it."""

    def salvage(self, name: str, sources: Sequence[int]) -> None:
        """Put in the place of a damaged index a sound one, with all that can still be read of these sources."""

    def drop(self, name: str) -> None:
        """Remove an index, if it exists."""

    def add(self, name: str, passages: Sequence[Passage]) -> None:
        """Adding a passage twice holds it once. Any number of processes may add at a time."""

    def flush(self, name: str) -> None:
        """Make what was added durable and searchable."""

    def remove(self, name: str, sources: Sequence[int]) -> None: ...

    def count(self, scope: Scope, clauses: Clauses = ()) -> int: ...

    def count_each(self, scope: Scope, words: Sequence[str]) -> list[int]:
        """The passages that hold each word."""

    def words(self, scope: Scope) -> int:
        """The size of all the passages of a scope that has conditions."""

    def words_by_facet(self, scope: Scope, low: str, high: str) -> dict[str, int]:
        """For each facet in a range, the size of all the passages that have it."""

    def sizes(self, name: str) -> dict[int, int]:
        """The number of passages of each source that has any."""

    def read(self, name: str, source: int) -> Iterator[Passage]:
        """A source's passages, in their order."""

    def get(self, scope: Scope, ids: Sequence[int]) -> list[Passage]:
        """Those of these passages that exist, in any order."""

    def matches(self, scope: Scope, clauses: Clauses) -> Iterator[Passage]:
        """All of them, in any order."""

    def keys(self, scope: Scope, clauses: Clauses) -> set[int]:
        """Of all matches. It is quicker than reading them."""

    def search(self, scope: Scope, clauses: Clauses, expected: int, start: int = 0) -> Iterator[Passage]:
        """All matches whose key is at least `start`, by key and then id. About `expected` will be read."""

    def scan(self, scope: Scope, below: int) -> Iterator[tuple[int, str]]:
        """The key and words of every passage whose key is lower, in any order."""

    def close(self) -> None: ...
