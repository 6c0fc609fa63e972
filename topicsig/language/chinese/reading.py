"""Chinese text to tokens and sentences, and the headwords in it."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from topicsig.errors import UsageError
from topicsig.language.chinese.words import has_chinese, is_content, normalise, segment, tag
from topicsig.language.classes import ADJECTIVE, ADVERB, CLASSES, NAME, NOUN, OTHER, VERB
from topicsig.language.cleaning import visible
from topicsig.language.tokens import (
    Analysed,
    Dictionary,
    Finder,
    Reading,
    Snippet,
    Tokens,
    Trait,
    Vocabulary,
    after_closers,
    origins_of,
    with_line_breaks,
)
from topicsig.support.arrays import Floats, Ints

LONGEST_HEADWORD = 100
_UNREADABLE = re.compile("[\0\ud800-\udfff]")
_LINE_BREAK = re.compile("\r\n?|\n")
_CLASSES = {"nr": NAME, "ns": NAME, "nt": NAME, "vn": NOUN, "n": NOUN, "v": VERB, "a": ADJECTIVE, "d": ADVERB}
_CHARACTERS_PER_WORD = 8 / 3  # of an English word's worth of text, for an encoder
_NEARLY = 0.9


def could_hold(text: str) -> bool:
    return not text.isascii() and bool(has_chinese(text))


def headword(word: str) -> str:
    """In simplified script, with no spaces."""
    if len(word := visible(word)) > LONGEST_HEADWORD:
        raise UsageError(f"{word[:40]!r} has over {LONGEST_HEADWORD} characters, so it is not a word.")
    return normalise(word).replace(" ", "")


def _analyse_token(token: str) -> tuple[str, str, int]:
    if not token[0].isalnum():
        return "", "", Trait.FULL_STOP if token in "。！？!?" else Trait.CLOSER if token in '”’」』）)"' else 0
    return token, token, Trait.WORD | Trait.CONTENT if is_content(token) else Trait.WORD


def vocabulary() -> Vocabulary:
    return Vocabulary(_analyse_token)


def read(texts: Sequence[str], vocabulary: Vocabulary, lines: bool = False) -> Tokens:
    text, origins = " ".join(texts), origins_of(texts)
    words = segment(normalise(_UNREADABLE.sub(" ", text)))
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    solid = ~np.fromiter(map(str.isspace, words), bool, len(words))
    ends = np.cumsum(lengths)[solid]
    starts = ends - lengths[solid]
    types = np.fromiter(map(vocabulary.__getitem__, words), np.int32, len(words))[solid]
    traits = vocabulary.traits(types)
    stops = np.flatnonzero(traits == np.uint8(Trait.FULL_STOP))
    sentences = after_closers(stops, traits, lambda tokens: starts[tokens] == ends[tokens - 1])
    breaks = starts.searchsorted(np.array([found.start() for found in _LINE_BREAK.finditer(text)], np.int64))
    bounds = with_line_breaks(sentences, breaks, starts.searchsorted(origins), lines)
    return Tokens(text, origins, vocabulary, starts, ends, types, traits, *bounds)


def _chances(words: Sequence[str]) -> Floats:
    """The dictionary gives a word one tag, whatever its use, so that tag leads and rules out no other."""
    chances = np.full((len(words), len(CLASSES)), _NEARLY, np.float32)
    classes = [_CLASSES.get(own[:2], _CLASSES.get(own[0], OTHER)) for own in map(tag, words)]
    chances[np.arange(len(words)), classes] = 1
    return chances


def parts_of_speech(tokens: Tokens, numbers: Ints) -> Floats:
    return _chances([tokens.vocabulary.spellings[number] for number in tokens.types[numbers].tolist()])


class HeadwordFinder:
    def __init__(self, headwords: Mapping[str, int]) -> None:
        self._numbers = headwords
        self._pattern = re.compile("|".join(map(re.escape, sorted(headwords, key=len, reverse=True))))

    def __call__(self, tokens: Tokens, free: Ints | None = None) -> Reading:
        found = list(self._pattern.finditer(normalise(_UNREADABLE.sub(" ", tokens.text))))
        rows = [(self._numbers[each[0]], *each.span()) for each in found]
        words, starts, ends = np.array(rows, np.int64).reshape(-1, 3).T
        before = starts - tokens.starts[tokens.starts.searchsorted(starts, "right") - 1]
        after = tokens.ends[tokens.ends.searchsorted(ends)] - ends
        # The segmenter's dictionary has phrases: 中医 stands as a word in 中医理论, but not in 中医药.
        in_phrase = (ends - starts > 1) & (np.minimum(before, after) == 0) & (before + after > 1)
        reading = Reading(words, starts, ends, _chances([each[0] for each in found]))
        return reading.take(np.flatnonzero((before + after == 0) | in_phrase))


def finder(headwords: Mapping[str, int], vocabulary: Vocabulary, dictionary: Dictionary | None = None) -> Finder:
    return HeadwordFinder(headwords)


def _words(text: str) -> list[str]:
    return [word for word in segment(normalise(visible(text))) if word != " "]


def analyse(snippet: Snippet, reach: int) -> Analysed:
    left, target, right = snippet
    before, after = _words(left[-4 * reach :])[-reach:], _words(right[: 4 * reach])[:reach]
    words = [*before, "".join(_words(target)), *after]
    return Analysed(words, list(map(tag, words)), len(before))


def clip(snippet: Snippet, words: int) -> Snippet:
    left, target, right = (normalise(visible(part)) for part in snippet)
    characters = round(words * _CHARACTERS_PER_WORD)
    return left[-characters:], target, right[:characters]
