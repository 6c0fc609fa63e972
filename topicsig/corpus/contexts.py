"""Finding the contexts of Chinese terms."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from itertools import chain, groupby, islice, takewhile
from operator import attrgetter
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from topicsig.corpus import conditions
from topicsig.corpus.storage import Corpora
from topicsig.corpus.terms import Span, Term, Words, parse
from topicsig.errors import UsageError
from topicsig.index import Clauses, Index, Passage
from topicsig.language import chinese

_ORDER = attrgetter("key", "id")
_NAME_REACH = 3  # words on each side
_MOST_SIFTED = 5000  # passages


class Hit(NamedTuple):
    """A passage, and the words from `first` up to `last` that hold the term."""

    passage: Passage
    words: list[str]
    first: int
    last: int

    def span(self) -> tuple[int, int]:
        """The same place in the passage's original text, which may have spaces."""
        start = len("".join(self.words[: self.first]))
        end, original = start + len("".join(self.words[self.first : self.last])), self.passage.original
        if not original or " " not in original:
            return start, end
        offsets = [offset for offset, character in enumerate(original) if character != " "]
        return offsets[start], offsets[end - 1] + 1

    @property
    def is_in_name(self) -> bool:
        """Only a term of one character can be, since a longer one would be a word of the name's own."""
        _, words, first, last = self
        if last - first > 1 or len(words[first]) > 1:
            return False
        before, after = words[max(0, first - _NAME_REACH) : first], words[last : last + _NAME_REACH]
        return chinese.is_in_name(before, words[first], after)


@dataclass(frozen=True)
class Filters:
    """Which occurrences count. `near` and `without` look `window` words to each side.

    `where` has conditions on the documents' fields, such as `genre=news` or `date=2019..2020-06`.
    """

    corpora: Sequence[str] = ()
    compounds: bool = False
    near: Sequence[str] = ()
    without: Sequence[str] = ()
    window: int = 10
    _: KW_ONLY
    seed: int | None = None
    where: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in "corpora", "near", "without", "where":
            if isinstance(value := getattr(self, name), str):
                object.__setattr__(self, name, [value])
            elif isinstance(value, dict):
                raise UsageError(f"`{name}` takes strings, and for a field one such as 'genre=news'.")


def clean(passages: Iterable[list[Hit]]) -> Iterator[list[Hit]]:
    """Passages in the order of their keys, without repeats and without the occurrences that are in names."""
    for _, same in groupby(passages, lambda hits: hits[0].passage.key):
        if hits := _outside_names(next(same)):
            yield hits


def _outside_names(hits: list[Hit]) -> list[Hit]:
    return [hit for hit in hits if not hit.is_in_name]


class Search:
    """Contexts in the order of their keys: a fair sample, and the same on every stack."""

    def __init__(self, corpora: Corpora, index: Index, filters: Filters | None = None) -> None:
        self._corpora, self.index, self._filters = corpora, index, filters or Filters()
        with corpora.database.transaction():
            self._chosen = corpora.select(self._filters.corpora)
            self.scope = corpora.scope(self._chosen)
        if self._filters.where and self._chosen:
            self.scope = self.scope._replace(where=conditions.parse(self._filters.where, self.field_kinds))
        self._segmenters = sorted({corpus.segmenter for corpus in self._chosen})
        self._near = [parse([text], self._segmenters) for text in self._filters.near]
        self._without = parse(self._filters.without, self._segmenters)
        self._keys: dict[str, set[int]] = {}

    def within(self, corpus: str) -> Search:
        """The same in one of its corpora, whose documents need not have the fields that it asks for."""
        search = Search(self._corpora, self.index, replace(self._filters, corpora=[corpus], where=()))
        search.scope = search.scope._replace(where=self.scope.where)
        return search

    @cached_property
    def field_kinds(self) -> set[str]:
        return self._corpora.field_kinds(self._chosen)

    @cached_property
    def size(self) -> int:
        """The words in the documents that are searched."""
        if self.scope.where:
            return self.index.words(self.scope)
        return sum(self._corpora.words(corpus, self.index) for corpus in self._chosen)

    def _terms(self, texts: Sequence[str]) -> list[Term]:
        return parse(texts, self._segmenters, self._filters.compounds)

    def _clauses(self, term: Term) -> Clauses:
        near = (terms[0].clauses if len(terms) == 1 else [_any_of(terms)] for terms in self._near)
        return [*term.clauses, *chain.from_iterable(near)]

    def _is_wanted(self, hit: Hit) -> bool:
        def is_near(terms: Sequence[Term]) -> bool:
            window, spans = self._filters.window, _spans(terms, hit.passage, hit.words)
            return any(0 <= hit.first - last < window or 0 <= first - hit.last < window for first, last in spans)

        return all(map(is_near, self._near)) and not is_near(self._without)

    def _hits(self, terms: Sequence[Term], passages: Iterable[Passage]) -> Iterator[list[Hit]]:
        filtered = self._near or self._without
        for passage in passages:
            words = passage.words.split(" ")
            hits = [Hit(passage, words, *span) for span in _spans(terms, passage, words)]
            if hits := list(filter(self._is_wanted, hits)) if filtered else hits:
                yield hits

    def passages(self, texts: Sequence[str], expected: int = 1000, clues: Sequence[str] = ()) -> Iterator[list[Hit]]:
        """For each passage that has any of the terms, its occurrences that pass the filters.

        With `clues`, which are words as the index has them, the passage must hold one of those too.
        """
        terms, seed = self._terms(texts), self._filters.seed
        queries = [[*self._clauses(term), *([clues] if clues else [])] for term in terms]

        def from_key(start: int) -> Iterator[Passage]:
            found = [self.index.search(self.scope, clauses, expected, start) for clauses in queries]
            return found[0] if len(found) == 1 else (next(s) for _, s in groupby(heapq.merge(*found, key=_ORDER)))

        def in_order() -> Iterator[Passage]:
            start = 0 if seed is None else xxh3_64_intdigest(str(seed).encode()) >> 1
            yield from from_key(start)
            yield from takewhile(lambda passage: passage.key < start, from_key(0)) if start else ()

        return self._hits(terms, in_order())

    def all_passages(self, texts: Sequence[str]) -> Iterator[list[Hit]]:
        """The same in any order, which is quicker."""
        terms, seen = self._terms(texts), set[int]()

        def new(term: Term) -> Iterator[Passage]:
            for passage in self.index.matches(self.scope, self._clauses(term)):
                if passage.id not in seen:
                    if len(terms) > 1:
                        seen.add(passage.id)
                    yield passage

        return self._hits(terms, chain.from_iterable(map(new, terms)))

    def count(self, texts: Sequence[str]) -> int:
        """Of the passages."""
        terms = self._terms(texts)
        if self._near or self._without or not (terms and isinstance(terms[0], Words)):
            return sum(1 for _ in self.all_passages(texts))
        others = (
            hits[0].passage.id
            for term in terms[1:]
            for hits in self._hits([term], self.index.matches(self.scope, term.clauses))
            if not _spans(terms[:1], hits[0].passage, hits[0].words)
        )
        return self.index.count(self.scope, terms[0].clauses) + len(set(others))

    def contexts(self, texts: Sequence[str], limit: int, clues: Sequence[str] = ()) -> list[Hit]:
        """What training reads: one occurrence from each of up to `limit` passages, with no repeat and no name."""
        return [hits[0] for hits in islice(clean(self.passages(texts, limit + limit // 8, clues)), limit)]

    def occurrences(self, texts: Sequence[str], sifted: bool = False) -> Iterator[tuple[Passage, int]]:
        """Each passage with its number of them, in any order. The `sifted` ones are what `count_contexts` counts."""
        if sifted and _is_sifted(count := self.count(texts)):
            return ((hits[0].passage, len(hits)) for hits in clean(self.passages(texts, count)))
        if words := self._only_words(texts):
            return ((passage, words.count(passage)) for passage in self.index.matches(self.scope, words.clauses))
        return ((hits[0].passage, len(hits)) for hits in self.all_passages(texts))

    def count_contexts(self, texts: Sequence[str]) -> int:
        """How many there are for training."""
        count = self.count(texts)
        return len(set().union(*map(self._context_keys, texts))) if _is_sifted(count) else count

    def _context_keys(self, text: str) -> set[int]:
        """Remembered, since a sense and each of its translations are counted together."""
        if text not in self._keys:
            if (words := self._only_words([text])) and min(map(len, words.clauses[0])) > 1:  # so none is in a name
                self._keys[text] = self.index.keys(self.scope, words.clauses)
            else:
                self._keys[text] = {hits[0].passage.key for hits in self.all_passages([text]) if _outside_names(hits)}
        return self._keys[text]

    def _only_words(self, texts: Sequence[str]) -> Words | None:
        """Their one term, if every passage that the index gives for it is wanted."""
        terms = self._terms(texts)
        is_plain = len(terms) == 1 and not (self._near or self._without)
        return terms[0] if is_plain and isinstance(terms[0], Words) else None


def _is_sifted(passages: int) -> bool:
    """Whether repeats and names are left out of a count. Among thousands of passages they no longer matter."""
    return 0 < passages <= _MOST_SIFTED


def _spans(terms: Sequence[Term], passage: Passage, words: list[str]) -> list[Span]:
    """In order. Of two that overlap, the first or else the longer."""
    spans = sorted((span for term in terms for span in term.find(passage, words)), key=lambda s: (s[0], -s[1]))
    kept = spans[:1]
    for span in spans[1:]:
        if span[0] >= kept[-1][1]:
            kept.append(span)
    return kept


def _any_of(terms: Sequence[Term]) -> Sequence[str]:
    """One clause that is true wherever any of the terms is: from each, the clause that looks rarest."""
    return sorted({word for term in terms for word in max(term.clauses, key=lambda clause: min(map(len, clause)))})
