"""Places in text where a word stands."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np

from topicsig.language import chinese
from topicsig.models.windows import Tokens, Vocabulary, Windows
from topicsig.support.arrays import Ints

BATCH_CHARACTERS = 8_000_000
_REACH = 500  # characters on each side that any method reads, but for English windows
# A line break ends a context after a full stop or before a blank line. Any other is taken as wrapping.
_BREAK = re.compile(
    r"""\n(?:(?=[ \t\r]*\n)|(?<=[.!?。！？]\n)|(?<=[.!?。！？][ \r"'”’)]\n)|(?<=[.!?。！？][ "'”’)][ \r]\n))"""
)
_ANY_BREAK = re.compile("\n")


class Analysed(NamedTuple):
    """Words and their tags, around the one at `target`."""

    words: Sequence[str]
    tags: Sequence[str]
    target: int


class Instance(NamedTuple):
    """One occurrence of a word, with its right senses where they are known."""

    word: str
    text: str
    start: int
    end: int
    senses: Sequence[str] = ()
    id: str = ""
    item: str = ""  # the word as its file calls it, such as `art.n`
    given: Analysed | None = None  # the file's own words and tags


class Occurrences(NamedTuple):
    """Occurrences of one word in one string, each with the bounds of its context."""

    text: str
    spans: Ints  # a row for each: start, end, and the start and end of its context
    windows: Windows | None  # for an English word
    given: Sequence[Analysed | None] = ()

    @classmethod
    def of(cls, instances: Sequence[Instance], vocabulary: Vocabulary) -> Self:
        text = "\n".join(instance.text for instance in instances)
        lows = accumulate((len(instance.text) + 1 for instance in instances), initial=0)
        rows = [(low + i.start, low + i.end, low, low + len(i.text)) for low, i in zip(lows, instances, strict=False)]
        spans = np.array(rows, np.int64).reshape(-1, 4)
        windows = None
        if not (instances and chinese.has_chinese(instances[0].word)):
            tokens = Tokens(text, vocabulary)
            windows = tokens.windows(tokens.places(spans))
        return cls(text, spans, windows, [instance.given for instance in instances])

    def snippets(self) -> list[tuple[str, str, str]]:
        """The text before each occurrence, the occurrence, and the text after it."""
        text = self.text
        return [
            (text[max(low, start - _REACH) : start], text[start:end], text[end : min(high, end + _REACH)])
            for start, end, low, high in self.spans.tolist()
        ]


def context_starts(text: str, lines: bool = False) -> list[int]:
    return [0, *(found.end() for found in (_ANY_BREAK if lines else _BREAK).finditer(text))]


def spans_of(starts: Ints, ends: Ints, bounds: Ints) -> Ints:
    """Occurrences with their contexts. `bounds` has each context's start, and one past the text's end."""
    context = bounds.searchsorted(starts, "right")
    return np.column_stack([starts, ends, bounds[context - 1], np.maximum(bounds[context] - 1, ends)])


def blocks(chunks: Iterable[str], lines: bool = False) -> Iterator[str]:
    """Running text in blocks of bounded size, cut between contexts where there is such a place."""
    held = ""
    for chunk in chunks:
        held += chunk
        while len(held) > BATCH_CHARACTERS:
            head = held[:BATCH_CHARACTERS]
            cut = context_starts(head, lines)[-1] or head.rfind(" ") + 1 or len(head)
            yield head[:cut]
            held = held[cut:]
    yield held


def find_chinese(text: str, words: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """The number, start and end of each of the words that stands in the text as a word."""
    normalised = chinese.normalise(re.sub("[\0\ud800-\udfff]", " ", text))
    numbers = {word: number for number, word in enumerate(words)}
    for found in re.finditer("|".join(map(re.escape, sorted(words, key=len, reverse=True))), normalised):
        start, end = found.span()
        low = max(0, start - 12)
        edges = list(accumulate(map(len, chinese.segment(normalised[low : end + 12])), initial=low))
        before = start - max(edge for edge in edges if edge <= start)
        after = min(edge for edge in edges if edge >= end) - end
        # The segmenter's dictionary has phrases: 中医 stands as a word in 中医理论, but not in 中医药.
        if before + after == 0 or (end - start > 1 and min(before, after) == 0 and before + after > 1):
            yield numbers[found[0]], start, end
