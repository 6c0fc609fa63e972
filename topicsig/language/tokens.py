"""Running text as arrays of tokens, in any language."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntFlag, auto
from functools import cached_property
from itertools import accumulate, count
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from topicsig.support.arrays import Floats, Ints, distinct

Snippet = tuple[str, str, str]  # the text before an occurrence, the occurrence, and the text after it


class Analysed(NamedTuple):
    """Words and their tags, around the one at `target`."""

    words: Sequence[str]
    tags: Sequence[str]
    target: int


class Trait(IntFlag):
    WORD = auto()
    CONTENT = auto()  # not a function word
    FULL_STOP = auto()  # or a question or exclamation mark
    CLOSER = auto()  # a quotation mark or bracket
    ABBREVIATION = auto()
    OPENER = auto()  # a function word with a capital, which starts a sentence
    CAPITAL = auto()  # it starts with one
    SMALL = auto()  # it starts with a small letter


class Vocabulary(dict[str, int]):
    """Numbers each distinct token, which makes it a *type*, and analyses it once. Type 0 is the empty token."""

    def __init__(self, analyse: Callable[[str], tuple[str, str, int]]) -> None:
        """`analyse` gives a token's lemma, its normal form and its traits."""
        super().__init__()
        self._analyse = analyse
        self.spellings: list[str] = []
        self.numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})  # of lemmas and normal forms
        self._words: list[str] = []
        self._columns = array("i"), array("i"), array("B")
        self.remembered: dict[str, Any] = {}  # what a language works out for each type
        self[""]

    def __missing__(self, token: str) -> int:
        lemma, form, traits = self._analyse(token) if token else ("", "", 0)
        for column, value in zip(self._columns, (self.numbers[lemma], self.numbers[form], traits), strict=True):
            column.append(value)
        self.spellings.append(token)
        return self.setdefault(token, len(self))

    def lemmas(self, types: Ints) -> Ints:
        return np.frombuffer(self._columns[0], np.int32).take(types)

    def forms(self, types: Ints) -> Ints:
        return np.frombuffer(self._columns[1], np.int32).take(types)

    def traits(self, types: Ints) -> Ints:
        return np.frombuffer(self._columns[2], np.uint8).take(types)

    def words(self) -> list[str]:
        """The lemmas and normal forms, by number."""
        if len(self._words) < len(self.numbers):
            self._words = list(self.numbers)
        return self._words


class PerType:
    """An array with a row for each type of a vocabulary, worked out when the type is first asked for."""

    def __init__(self, vocabulary: Vocabulary, rows: Callable[[list[str]], NDArray[Any]]) -> None:
        self._spellings, self._make = vocabulary.spellings, rows
        self._rows, self._known = rows([""]), np.ones(1, bool)

    def covering(self, types: Ints) -> NDArray[Any]:
        """The whole array, in which at least these types' rows are filled."""
        if (growth := len(self._spellings) - len(self._known)) > 0:
            growth = max(growth, len(self._known) // 2)
            self._known = np.append(self._known, np.zeros(growth, bool))
            self._rows = np.concatenate([self._rows, np.zeros((growth, *self._rows.shape[1:]), self._rows.dtype)])
        if len(new := distinct(types[~self._known.take(types)])):
            self._rows[new] = self._make([self._spellings[number] for number in new.tolist()])
            self._known[new] = True
        return self._rows

    def __call__(self, types: Ints) -> NDArray[Any]:
        rows: NDArray[Any] = self.covering(types).take(types, axis=0)
        return rows


@dataclass
class Tokens:
    """Some texts, joined by one character each. Each kind of bounds has the first token of each, and then the end."""

    text: str
    origins: Ints  # where each text starts in it, and then one past the end
    vocabulary: Vocabulary
    starts: Ints
    ends: Ints
    types: Ints
    traits: Ints
    sentences: Ints
    contexts: Ints  # paragraphs: no word is judged by a model's window that reaches past one
    stated: Ints | None = None  # each token's class where the caller knows it, and else -1

    def having(self, trait: Trait) -> Ints:
        return np.flatnonzero(self.traits & np.uint8(trait) != 0)

    @cached_property
    def content(self) -> Ints:
        """The tokens that are content words."""
        return self.having(Trait.CONTENT)

    @cached_property
    def content_lemmas(self) -> Ints:
        """Their lemmas, and then the empty one."""
        return np.append(self.vocabulary.lemmas(self.types.take(self.content)), np.int32(0))

    @cached_property
    def texts(self) -> Ints:
        return self.starts.searchsorted(self.origins)


class Reading(NamedTuple):
    """Occurrences of headwords."""

    words: Ints  # each one's headword, or -1 for a word that is none
    starts: Ints
    ends: Ints
    chances: Floats  # of each of `CLASSES`; 0 where the form is not that headword's in that part of speech

    def take(self, rows: Ints) -> Reading:
        return Reading._make(column.take(rows, axis=0) for column in self)

    def joined(self, other: Reading) -> Reading:
        """Both, in the text's order."""
        both = Reading._make(map(np.concatenate, zip(self, other, strict=True)))
        return both.take(np.argsort(both.starts, kind="stable"))


class Dictionary(NamedTuple):
    """What a dictionary of a whole language knows of its headwords."""

    usage: Floats  # how common each is in each of `CLASSES`, with 0 where it has no sense
    irregular: Mapping[str, Sequence[tuple[str, int]]]  # a form's lemmas and their classes
    phrase_starts: Ints  # as the language works them out, which is too slow to do each time


class Finder(Protocol):
    """Finds the occurrences of some headwords, which it knows by their numbers."""

    def __call__(self, tokens: Tokens, free: Ints | None = None) -> Reading:
        """In the text's order. `free` has the tokens that may be part of one, if not all may."""


def origins_of(texts: Sequence[str]) -> Ints:
    return np.fromiter(accumulate((len(text) + 1 for text in texts), initial=0), np.int64, len(texts) + 1)


def enclosing(bounds: Ints, tokens: Ints) -> tuple[Ints, Ints]:
    """For each token, the first token of its sentence or context, and one past the last."""
    following = np.minimum(bounds.searchsorted(tokens, "right"), len(bounds) - 1)
    return bounds[following - 1], bounds[following]


def after_closers(stops: Ints, traits: Ints, glued: Callable[[Ints], NDArray[np.bool]]) -> Ints:
    """The token after each full stop and any marks that cling to it. `glued` says if a token touches the last."""
    following = stops + 1
    for _ in range(3):
        inside = np.minimum(following, len(traits) - 1)
        closing = traits[inside] & np.uint8(Trait.CLOSER | Trait.FULL_STOP) != 0
        following = following + (closing & glued(inside) & (following < len(traits)))
    return following


def with_line_breaks(sentences: Ints, breaks: Ints, texts: Ints, lines: bool) -> tuple[Ints, Ints]:
    """The bounds of sentences and of contexts. `breaks` has the token after each line break.

    A line break ends a context after a sentence or before a blank line. Any other is taken as wrapping.
    """
    if not lines:
        breaks = np.concatenate([breaks[1:][np.diff(breaks) == 0], breaks[np.isin(breaks, sentences, kind="table")]])
    contexts = distinct(np.concatenate([breaks, texts]))
    return distinct(np.concatenate([sentences, contexts])), contexts
