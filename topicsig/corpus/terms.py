"""What a user searches for: words and phrases, with `|` between alternatives and `*` for any characters."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Protocol

from topicsig.errors import UsageError
from topicsig.index import Clauses, Passage
from topicsig.language import chinese
from topicsig.language.chinese.variants import Spelling, spellings
from topicsig.language.chinese.words import all_chinese, simplified
from topicsig.language.cleaning import visible

LONGEST_TERM = 100
_MOST_WORDS = 20_000  # that a `*` may stand for
_OR, _ANY = re.compile("[|｜]"), re.compile("[*＊]+")

Span = tuple[int, int]  # from a first word up to a last


class Term(Protocol):
    @property
    def clauses(self) -> Clauses:
        """What the index is asked: true of every passage that has the term, and perhaps of others."""

    def find(self, passage: Passage, words: list[str]) -> Iterator[Span]: ...


class Words:
    """Any of some whole words. Every passage that the index gives has one."""

    def __init__(self, words: Sequence[str]) -> None:
        self.clauses, self._words = [sorted(set(words))], set(words)

    def count(self, passage: Passage) -> int:
        """Of its occurrences."""
        if len(self._words) > 1:
            return sum(map(self._words.__contains__, passage.words.split(" ")))
        return len(self._pattern.findall(passage.words))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        word = re.escape(self.clauses[0][0])
        return re.compile(f"{word}(?![^ ])(?<![^ ]{word})")

    def find(self, passage: Passage, words: list[str]) -> Iterator[Span]:
        for word in self._words.intersection(words):
            number = -1
            for _ in range(words.count(word)):
                yield (number := words.index(word, number + 1)), number + 1


class Phrase:
    """Characters in a row, however they are cut into words. With `compounds`, they may be part of longer words."""

    def __init__(self, spelling: Spelling, segmenters: Sequence[str], compounds: bool) -> None:
        self.text, self._traditional_only = spelling.text.replace(" ", ""), spelling.traditional_only
        self._compounds = compounds
        self._cuts = [" ".join(chinese.segment(spelling.text, name)).split() for name in segmenters] or [[self.text]]

    @property
    def is_one_word(self) -> bool:
        return not (self._compounds or self._traditional_only) and self.clauses == [[self.text]]

    @cached_property
    def clauses(self) -> Clauses:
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

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        letters = " ?".join(map(re.escape, self.text))
        return re.compile(letters if self._compounds else f"(?<![^ ]){letters}(?![^ ])")

    def find(self, passage: Passage, words: list[str]) -> Iterator[Span]:
        if self._traditional_only and not (passage.original and simplified(passage.original) != passage.original):
            return
        for found in self._pattern.finditer(passage.words):
            first = passage.words.count(" ", 0, found.start())
            yield first, first + found[0].count(" ") + 1


def _words_like(pattern: str) -> list[str]:
    """The segmenters give no Chinese word that their dictionary lacks, but for single characters."""
    parts = _ANY.split(pattern.replace(" ", ""))
    if not all_chinese(fixed := "".join(parts)):
        raise UsageError(f"In {pattern!r}, `*` needs Chinese characters beside it and no others, as in 经* or *率.")
    if len(parts) > 4:
        raise UsageError("A term may have `*` three times.")
    fits = re.compile(".*".join(parts)).fullmatch
    words = [fixed, *filter(fits, chinese.dictionary_words(max(parts, key=len)))]
    return words[:_MOST_WORDS]


def parse(texts: Sequence[str], segmenters: Sequence[str], compounds: bool = False) -> list[Term]:
    """Terms that together find any of the texts, in either script and in any spelling of theirs."""
    words, phrases = list[str](), dict[str, Term]()
    for text in map(visible, texts):
        if not 0 < len(text) <= LONGEST_TERM:
            raise UsageError(f"A search term needs 1 to {LONGEST_TERM} characters.")
        for one in [each.strip() for each in _OR.split(text) if each.strip()] or [text]:
            normalised = chinese.normalise(one)
            if _ANY.search(one) and not _ANY.fullmatch(one):
                words += _words_like(normalised)
                continue
            # An index of format 1 holds radicals as they were typed.
            as_typed = [Spelling(simplified(one))] if re.search("[\u2e80-\u2fd5]", one) else []
            for spelling in [*spellings(normalised), *as_typed]:
                if (phrase := Phrase(spelling, segmenters, compounds)).is_one_word:
                    words.append(phrase.text)
                else:
                    phrases.setdefault(spelling.text, phrase)
    return [*([Words(words)] if words else []), *phrases.values()]
