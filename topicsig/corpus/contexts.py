"""Finding the contexts of Chinese terms."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, islice, takewhile
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from topicsig.corpus.storage import Corpora
from topicsig.errors import UsageError
from topicsig.index import Clauses, Index, Passage
from topicsig.language import chinese
from topicsig.language.cleaning import visible

LONGEST_TERM = 100


class Hit(NamedTuple):
    """A passage, and the words from `first` up to `last` that hold the term."""

    passage: Passage
    words: list[str]
    first: int
    last: int

    def span(self) -> tuple[int, int]:
        """The same place in the passage's original text, which may have spaces."""
        start = sum(map(len, self.words[: self.first]))
        end = start + sum(map(len, self.words[self.first : self.last]))
        places = [place for place, character in enumerate(self.passage.text) if character != " "]
        return places[start], places[end - 1] + 1


class Term:
    """A word or phrase in either script. With `compounds`, also any longer word that holds it."""

    def __init__(self, text: str, segmenters: Iterable[str], compounds: bool = False) -> None:
        normalised = chinese.normalise(visible(text))
        if not 0 < len(normalised) <= LONGEST_TERM:
            raise UsageError(f"A search term needs 1 to {LONGEST_TERM} characters.")
        self.text, self._compounds = normalised.replace(" ", ""), compounds
        self._cuts = [" ".join(chinese.segment(normalised, name)).split() for name in segmenters] or [[self.text]]

    @cached_property
    def clauses(self) -> Clauses:
        """What the index is asked: true of every passage that has the term, and perhaps of others."""
        # However the term is cut, a passage must have the rarest part of that cut: the longest, as a guess.
        parts = {self.text, *(max(cut, key=len) for cut in self._cuts)}
        if self._compounds:
            # 塔式起重机 is cut as 塔式起重 and 机, so a word with two of the term's characters may be part of it.
            parts.update(word for word in chinese.dictionary_words(self.text[:2]) if self._overlaps(word))
            parts.update(word for word in chinese.dictionary_words(self.text[-2:]) if self._overlaps(word))
        elif all(cut == self._cuts[0] for cut in self._cuts):
            return [sorted({word, self.text}) for word in self._cuts[0]]
        return [sorted(parts)]

    def _overlaps(self, word: str) -> bool:
        text = self.text
        return text in word or any(word.endswith(text[:n]) or word.startswith(text[-n:]) for n in range(2, len(text)))

    @property
    def exact(self) -> bool:
        """Whether every passage that the index gives has the term."""
        return self.clauses == [[self.text]]

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        letters = " ?".join(map(re.escape, self.text))
        return re.compile(letters if self._compounds else f"{letters}(?![^ ])")

    def find(self, words: str) -> Iterator[tuple[int, int]]:
        """The positions, from the first word up to the last, of each occurrence in a passage's words."""
        for found in self._pattern.finditer(words):
            start = found.start()
            if self._compounds or start == 0 or words[start - 1] == " ":
                first = words.count(" ", 0, start)
                yield first, first + found[0].count(" ") + 1


@dataclass(frozen=True)
class Filters:
    """Which occurrences count. `near` and `without` look `window` words to each side."""

    corpora: Sequence[str] = ()
    compounds: bool = False
    near: Sequence[str] = ()
    without: Sequence[str] = ()
    window: int = 10
    tag: str | None = None  # `n` stands for `nr` and `ns` too
    seed: int | None = None


class Search:
    """Contexts in the order of their keys: a fair sample, and the same on every stack."""

    def __init__(self, corpora: Corpora, index: Index, filters: Filters | None = None) -> None:
        self._index, self._filters = index, filters or Filters()
        with corpora.database.transaction():
            chosen = corpora.select(self._filters.corpora)
            self.scope = corpora.scope(chosen)
        self._segmenters = sorted({corpus.segmenter for corpus in chosen})
        self._near = [Term(text, self._segmenters) for text in self._filters.near]
        self._without = [Term(text, self._segmenters) for text in self._filters.without]

    def _terms(self, texts: Sequence[str]) -> list[Term]:
        return [Term(text, self._segmenters, self._filters.compounds) for text in texts]

    def _clauses(self, terms: list[Term]) -> Clauses:
        either = terms[0].clauses if len(terms) == 1 else [sorted({w for t in terms for w in _rarest(t.clauses)})]
        return [*either, *(clause for term in self._near for clause in term.clauses)]

    def _passages(self, clauses: Clauses, expected: int) -> Iterator[Passage]:
        if self._filters.seed is None:
            return self._index.search(self.scope, clauses, expected)
        start = xxh3_64_intdigest(str(self._filters.seed).encode()) >> 1

        def wrapped() -> Iterator[Passage]:
            yield from takewhile(lambda passage: passage.key < start, self._index.search(self.scope, clauses, expected))

        return chain(self._index.search(self.scope, clauses, expected, start), wrapped())

    def _accepts(self, hit: Hit) -> bool:
        tag, window = self._filters.tag, self._filters.window

        def is_near(term: Term) -> bool:
            spans = term.find(hit.passage.words)
            return any(0 <= hit.first - last < window or 0 <= first - hit.last < window for first, last in spans)

        return (
            (tag is None or chinese.tag(hit.words[hit.last - 1]).startswith(tag))
            and all(map(is_near, self._near))
            and not any(map(is_near, self._without))
        )

    def hits(self, texts: Sequence[str], expected: int = 1000, clues: Sequence[str] = ()) -> Iterator[Hit]:
        """One hit for each passage that has any of the terms: the first occurrence that passes the filters.

        With `clues`, which are words as the index has them, the passage must hold one of those too.
        """
        if not (terms := self._terms(texts)):
            return
        clauses = [*self._clauses(terms), *([clues] if clues else [])]
        filtered = self._near or self._without or self._filters.tag
        for passage in self._passages(clauses, expected):
            if spans := sorted(span for term in terms for span in term.find(passage.words)):
                words = passage.words.split(" ")
                for span in spans:
                    hit = Hit(passage, words, *span)
                    if not filtered or self._accepts(hit):
                        yield hit
                        break

    def distinct(self, texts: Sequence[str], limit: int, clues: Sequence[str] = ()) -> list[Hit]:
        """Up to `limit` hits, with a repeated passage counted once."""
        repeats = groupby(self.hits(texts, limit + limit // 8, clues), lambda hit: hit.passage.key)
        return [next(same) for _, same in islice(repeats, limit)]

    def count(self, texts: Sequence[str]) -> int:
        terms = self._terms(texts)
        if terms and all(term.exact for term in terms) and not (self._near or self._without or self._filters.tag):
            return self._index.count(self.scope, self._clauses(terms))
        return sum(1 for _ in self.hits(texts))


def _rarest(clauses: Clauses) -> Sequence[str]:
    return max(clauses, key=lambda clause: min(map(len, clause)))
