"""The occurrences of words in text."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from topicsig.language import Language
from topicsig.language.classes import CLASSES, NAME, NOUN, class_of
from topicsig.language.tokens import Analysed, Reading, Snippet, Tokens, Vocabulary
from topicsig.support.arrays import Floats, Ints
from topicsig.text.windows import Extents, Windows, extents_of, windows_at

_REACH = 500  # characters on each side of a snippet
_NEIGHBOURS = 50  # words on each side of an analysis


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
    pos: str = ""  # its part of speech, where that is known


@dataclass
class Occurrences:
    language: Language
    tokens: Tokens
    starts: Ints
    ends: Ints
    chances: Floats  # of each class of word
    extents: Extents
    given: Sequence[Analysed | None] = ()
    source: Occurrences | None = None  # all that were found with these, if these are only some
    taken: Ints | None = None  # and their rows there
    remembered: dict[Any, Any] = field(default_factory=dict)  # what a method has worked out for all of them
    shares_windows: bool = False  # with those that are taken from it

    @classmethod
    def found(cls, language: Language, tokens: Tokens, reading: Reading) -> Self:
        _, starts, ends, chances = reading
        return cls(language, tokens, starts, ends, chances, extents_of(tokens, starts, ends))

    @classmethod
    def of(cls, instances: Sequence[Instance], language: Language, vocabulary: Vocabulary | None = None) -> Self:
        """Each instance's whole text is its context. A text that several share is read once."""
        texts = {text: number for number, text in enumerate(dict.fromkeys(each.text for each in instances))}
        tokens = language.read(list(texts), language.vocabulary() if vocabulary is None else vocabulary)
        tokens.contexts = np.unique(tokens.texts)
        origins = tokens.origins[[texts[each.text] for each in instances]]
        starts, ends = np.array([each[2:4] for each in instances], np.int64).reshape(-1, 2).T + origins
        extents = extents_of(tokens, starts, ends)
        chances = np.ones((len(instances), len(CLASSES)), np.float32)
        words = np.flatnonzero(extents.last - extents.first == 1)
        chances[words] = language.parts_of_speech(tokens, extents.first[words])
        for number, each in enumerate(instances):
            if each.pos:
                chances[number] = np.arange(len(CLASSES)) == class_of(each.pos)
                chances[number, NAME] += 0.9 * chances[number, NOUN]  # gold data counts names among the nouns
        return cls(language, tokens, starts, ends, chances, extents, [each.given for each in instances])

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def rows(self) -> Ints:
        return np.arange(len(self)) if self.taken is None else self.taken

    def take(self, rows: Ints) -> Occurrences:
        return replace(
            self,
            starts=self.starts[rows],
            ends=self.ends[rows],
            chances=self.chances[rows],
            extents=Extents(self.extents.table.take(rows, axis=0)),
            given=[self.given[row] for row in rows.tolist()] if self.given else (),
            source=self.source or self,
            taken=self.rows[rows] if self.source else rows,
            shares_windows=False,
        )

    @cached_property
    def windows(self) -> Windows:
        """Those of all that were found are made at once, which is far quicker than a word's at a time."""
        if self.source and self.source.shares_windows:
            return self.source.windows.take(self.rows)
        return windows_at(self.tokens, self.extents, self.language.HALF_DISTANCE)

    def _stretches(self, firsts: Ints, lasts: Ints) -> tuple[Ints, Ints]:
        """The offsets of runs of tokens, each widened to hold its occurrence."""
        if not len(self.tokens.starts):
            return self.starts, self.ends
        lows = self.tokens.starts.take(firsts, mode="clip")
        highs = self.tokens.ends.take(lasts - 1, mode="clip")
        some = firsts < lasts
        return np.where(some & (lows < self.starts), lows, self.starts), np.where(
            some & (highs > self.ends), highs, self.ends
        )

    def sentences(self) -> list[str]:
        lows, highs = self._stretches(*self.extents.sentence)
        return [self.tokens.text[low:high] for low, high in zip(lows.tolist(), highs.tolist(), strict=True)]

    def snippets(self, own_sentence: bool = False) -> list[Snippet]:
        """Each occurrence with the rest of its context, or of its sentence."""
        text = self.tokens.text
        lows, highs = self._stretches(*(self.extents.sentence if own_sentence else self.extents.context))
        spans = np.column_stack(
            [np.maximum(lows, self.starts - _REACH), self.starts, self.ends, np.minimum(highs, self.ends + _REACH)]
        )
        return [(text[low:start], text[start:end], text[end:high]) for low, start, end, high in spans.tolist()]

    def analyses(self) -> list[Analysed]:
        return [self.language.analyse(snippet, _NEIGHBOURS) for snippet in self.snippets()]


def has_context(analysed: Analysed) -> bool:
    return any(word.isalnum() for place, word in enumerate(analysed.words) if place != analysed.target)
