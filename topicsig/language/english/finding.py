"""Finding headwords of one word or several in English text, inflected or not. The longest match wins."""

import re
import zlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain

import numpy as np

from topicsig.language.classes import ADJECTIVE, ADVERB, CLASSES, NAME, NOUN, OTHER, VERB
from topicsig.language.english.morphology import lemmas
from topicsig.language.english.word_classes import parts_of_speech
from topicsig.language.english.words import american
from topicsig.language.tokens import Dictionary, Finder, PerType, Reading, Tokens, Trait, Vocabulary, enclosing
from topicsig.support.arrays import Floats, Ints

_PAIR_BITS = 23
_INFLECTED = (0, 0), (0, 1), (0, 2), (1, 0), (2, 0)  # a phrase's first word or its last may be: positions in `_bases`
_JOINERS = ("-", "/", ".")  # between the words of a phrase, as good as a space
_MODALS = "can could may might must shall should will would".split()
_SMALL_NAME = 0.1  # how much of its chance a name keeps without a capital
_PLAUSIBLE = 0.25  # the chance of a part of speech below which a phrase of WordNet's is read word by word
_ANY_CLASS = np.float32(0.05)  # the least chance of each class that a hyphenated word is listed in
# How much of its chance each class keeps where the dictionary does not have the word in it.
_UNLISTED = np.array([0.1, 0.1, 0.1, 0.1, 0.4, 0.25], np.float32)


def _words(headword: str) -> list[str]:
    return re.findall(r"'?[a-z0-9]+", headword)


def _hashes(words: Iterable[str]) -> Ints:
    return np.fromiter(map(zlib.crc32, map(str.encode, words)), np.int64)


def _slots(firsts: Ints, seconds: Ints) -> Ints:
    """Of pairs of words, by their hashes."""
    return (firsts ^ (seconds >> (32 - _PAIR_BITS))) & ((1 << _PAIR_BITS) - 1)


def phrase_starts(headwords: Iterable[str]) -> Ints:
    """Two rows, with a column for each phrase: the slot of its first two words, and its number of words."""
    phrases = [word.split() for word in headwords if " " in word]
    slots = _slots(*(_hashes(words[place] for words in phrases) for place in (0, 1)))
    return np.array([slots, list(map(len, phrases))], np.int32)


@lru_cache(maxsize=1 << 17)
def _bases(spelling: str) -> tuple[str, ...]:
    """The token itself, and what it is a form of as a noun and as a verb."""
    form = spelling.lower()
    inflected = {pos: base for base, pos in reversed(lemmas(form)) if base != form} if form.isalpha() else {}
    return form, inflected.get(NOUN, form), inflected.get(VERB, form)


def _hashes_of_bases(spellings: list[str]) -> Ints:
    return _hashes(chain.from_iterable(map(_bases, spellings))).reshape(len(spellings), -1)


class HeadwordFinder:
    def __init__(
        self, headwords: Mapping[str, int], vocabulary: Vocabulary, dictionary: Dictionary | None = None
    ) -> None:
        self._spellings = vocabulary.spellings
        self._usage = dictionary.usage if dictionary else None
        self._irregular = dictionary.irregular if dictionary else {}
        if dictionary is None:  # a dictionary lists both spellings itself, and its phrases with plain spaces
            headwords = {" ".join(_words(word)): number for word, number in headwords.items()}
            headwords = {" ".join(map(american, word.split())): n for word, n in headwords.items()} | headwords
        self._headwords = headwords
        self._readings = PerType(vocabulary, self._read)
        self._hashes = PerType(vocabulary, _hashes_of_bases)
        self._matches: dict[tuple[int, ...], tuple[int, int]] = {}
        # For each slot, how many words the longest phrase that starts with such a pair has.
        slots, sizes = dictionary.phrase_starts if dictionary else phrase_starts(headwords)
        self._longest = np.zeros(1 << _PAIR_BITS if len(slots) else 0, np.uint8)
        np.maximum.at(self._longest, slots, sizes.astype(np.uint8))

    def _read(self, spellings: list[str]) -> Ints:
        """For each token and class, the headword that it is a form of, or -1."""
        rows = [[-1] * len(CLASSES) for _ in spellings]
        single, usage = self._headwords, self._usage
        for row, spelling in zip(rows, spellings, strict=True):
            form = spelling.lower()
            for base, pos in [*lemmas(form), *self._irregular.get(form, ())] if form.isalnum() else ():
                if (number := single.get(base, -1)) < 0:
                    continue
                # Of "glass" and "glasses", the user means the longer. A dictionary's commoner one is the better bet.
                if usage is None:
                    row[pos] = number if row[pos] < 0 or base == form else row[pos]
                elif usage[number, pos] > (usage[row[pos], pos] if row[pos] >= 0 else 0):
                    row[pos] = number
            # A name may be a plural. In a dictionary that holds only for nouns that are always names, such as peoples.
            if row[NAME] < 0 and (usage is None or usage[row[NOUN], NAME] >= usage[row[NOUN], NOUN]):
                row[NAME] = row[NOUN]
        return np.array(rows, np.int32)

    def _match(self, types: tuple[int, ...]) -> tuple[int, int]:
        """The longest phrase that these words start with: its headword and its number of words."""
        bases = [_bases(self._spellings[number]) for number in types]
        forms = [own[0] for own in bases]
        for size in range(len(types), 1, -1):
            middle = " ".join(["", *forms[1 : size - 1], ""])
            for first, last in _INFLECTED:
                if (number := self._headwords.get(bases[0][first] + middle + bases[size - 1][last])) is not None:
                    return number, size
        return -1, 0

    def _find_phrases(self, tokens: Tokens, free: Ints | None) -> Ints:
        """Three rows: headwords, first tokens and last tokens. They may overlap."""
        joiners = [tokens.vocabulary[mark] for mark in _JOINERS]
        words = np.flatnonzero(~np.isin(tokens.types, joiners))
        types = tokens.types[words]
        if free is not None:
            types = types * np.isin(words, free, kind="table")
        hashes = self._hashes(types)
        longest = np.zeros(max(0, len(types) - 1), np.uint8)
        for first, second in _INFLECTED:
            np.maximum(longest, self._longest[_slots(hashes[:-1, first], hashes[1:, second])], out=longest)
        starts = np.flatnonzero(longest)
        sentence_ends = words.searchsorted(enclosing(tokens.sentences, words[starts])[1])
        found = []
        for start, end in zip(
            starts.tolist(), np.minimum(starts + longest[starts], sentence_ends).tolist(), strict=True
        ):
            key = tuple(types[start:end].tolist())
            number, size = self._matches.get(key) or self._matches.setdefault(key, self._match(key))
            if size:
                found.append((number, start, start + size - 1))
        numbers, firsts, lasts = np.array(found, np.int64).reshape(-1, 3).T
        return np.array([numbers, words[firsts], words[lasts]])

    def _phrase_chances(self, tokens: Tokens, firsts: Ints, lasts: Ints) -> Floats:
        """A phrase is a verb if its first word is. Otherwise it is like its last word, unless that is a particle."""
        first, last = parts_of_speech(tokens, firsts), parts_of_speech(tokens, lasts)
        particle = (tokens.traits[lasts] & np.uint8(Trait.CONTENT) == 0)[:, None]
        chances = np.where(particle, first, last * (1 - first[:, [VERB]]))
        chances[:, VERB] = np.maximum(first[:, VERB], chances[:, VERB])
        # "at home" and "of course" act as adjectives or adverbs. A modal verb and what follows it do not.
        modal = np.isin(tokens.types[firsts], [tokens.vocabulary[word] for word in _MODALS])
        modifier = (first[:, OTHER] * ~modal)[:, None]
        chances[:, [ADJECTIVE, ADVERB]] = np.maximum(chances[:, [ADJECTIVE, ADVERB]], modifier)
        chances[:, OTHER] = 0
        return chances

    def _phrase_reading(self, tokens: Tokens, free: Ints | None) -> tuple[Reading, Ints]:
        """The phrases, and the tokens in them."""
        numbers, firsts, lasts = self._find_phrases(tokens, free)
        chances = self._phrase_chances(tokens, firsts, lasts)
        plausible = np.ones(len(numbers), bool)
        if self._usage is not None:
            listed = self._usage[numbers] > 0
            # Hyphens make one word of it, whatever its parts would be alone: "a part-time job".
            hyphen = (tokens.types[firsts + 1] == tokens.vocabulary["-"]) & (
                tokens.ends[firsts] == tokens.starts[firsts + 1]
            )
            chances = (chances + _ANY_CLASS * hyphen[:, None]) * listed
            chances[hyphen] /= np.maximum(chances[hyphen].sum(axis=1, keepdims=True), _ANY_CLASS)
            plausible = chances.max(axis=1, initial=0) > _PLAUSIBLE
        taken: set[int] = set()
        kept = []
        by_length = np.flatnonzero(plausible)[np.argsort((firsts - lasts)[plausible], kind="stable")]
        for row, first, last in zip(
            *(each.tolist() for each in (by_length, firsts[by_length], lasts[by_length])), strict=True
        ):
            if taken.isdisjoint(inside := range(first, last + 1)):
                taken.update(inside)
                kept.append(row)
        reading = Reading(numbers, tokens.starts[firsts], tokens.ends[lasts], chances).take(np.array(kept, int))
        return reading, np.array(list(taken), int)

    def _single_reading(self, tokens: Tokens, positions: Ints) -> Reading:
        readings, chances = self._readings(tokens.types[positions]), parts_of_speech(tokens, positions)
        rows, likeliest = np.arange(len(positions)), chances.argmax(axis=1)
        if self._usage is None:
            best = (chances * (readings >= 0)).argmax(axis=1)
            wanted = chances[rows, best] * (readings[rows, best] >= 0) > _PLAUSIBLE * chances[rows, likeliest]
        else:
            weighed = chances * np.where(readings >= 0, 1, _UNLISTED)
            weighed[tokens.traits[positions] & np.uint8(Trait.SMALL) != 0, NAME] *= _SMALL_NAME
            best = weighed.argmax(axis=1)
            wanted = best != OTHER
        words = readings[rows, best]
        chances *= (readings == words[:, None]) if self._usage is None else np.eye(len(CLASSES), dtype=bool)[best]
        return Reading(words, tokens.starts[positions], tokens.ends[positions], chances).take(np.flatnonzero(wanted))

    def __call__(self, tokens: Tokens, free: Ints | None = None) -> Reading:
        if self._usage is None:
            open_to_it = (self._readings.covering(tokens.types).max(axis=1) >= 0).take(tokens.types)
        else:
            open_to_it = tokens.traits & np.uint8(Trait.CAPITAL | Trait.SMALL) != 0
        if free is not None:
            open_to_it &= np.isin(np.arange(len(open_to_it)), free, kind="table")
        if not len(self._longest):
            return self._single_reading(tokens, np.flatnonzero(open_to_it))
        phrases, taken = self._phrase_reading(tokens, free)
        open_to_it[taken] = False
        return phrases.joined(self._single_reading(tokens, np.flatnonzero(open_to_it)))


def finder(headwords: Mapping[str, int], vocabulary: Vocabulary, dictionary: Dictionary | None = None) -> Finder:
    return HeadwordFinder(headwords, vocabulary, dictionary)
