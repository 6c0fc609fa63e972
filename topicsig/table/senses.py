"""All of WordNet's senses, ready to score."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topicsig.language.classes import NAME, NOUN
from topicsig.language.tokens import Dictionary
from topicsig.support.arrays import Floats, Ints, Sparse, distinct, row_products, runs
from topicsig.support.packed import Arrays, Strings
from topicsig.table import settings
from topicsig.table.clues import ClueReader
from topicsig.table.contexts import Contexts, contexts_of
from topicsig.table.lemmas import LemmaTable
from topicsig.table.translations import BY_CONTEXT, SURE_FIT
from topicsig.text.occurrences import Occurrences

_MOST_SENSES = 200  # of one word
_RULED_OUT = -30.0


class Candidates(NamedTuple):
    """The senses of some occurrences, end to end."""

    sizes: Ints  # how many each occurrence has
    senses: Ints
    scores: Floats
    contexts: Contexts

    @property
    def owners(self) -> Ints:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)


class Chosen(NamedTuple):
    """The translations of some senses in their contexts, end to end."""

    sizes: Ints
    words: Ints  # in the Chinese lemma table
    scores: Floats
    fits: Floats  # how surely each is this very sense's


class SenseTable:
    """`table/building.py` says what the arrays hold."""

    def __init__(self, arrays: Arrays, english: LemmaTable, chinese: LemmaTable, shifts: Mapping[str, float]) -> None:
        """`shifts` adds to the priors of senses, by their keys."""
        self.arrays, self.english, self.chinese, self.shifts = arrays, english, chinese, shifts
        self.headwords, self.keys, self.labels, self.ids, self.glosses = (
            Strings(arrays[name]) for name in ("headwords", "keys", "labels", "ids", "glosses")
        )
        self.clue_names = Strings(arrays["clues"])
        self.synsets, self.cells, self.scale = arrays["synsets"], arrays["vectors"], arrays["scale"][0]
        self.sizes: Ints = arrays["sizes"].astype(np.intp)
        self.starts: Ints = (np.cumsum(self.sizes) - self.sizes.ravel()).reshape(self.sizes.shape)

    @cached_property
    def priors(self) -> Floats:
        priors: Floats = self.arrays["priors"].astype(np.float32)
        for key, shift in self.shifts.items():
            if key in self.keys.numbers:
                priors[self.keys.numbers[key]] += shift
        return priors

    @cached_property
    def dictionary(self) -> Dictionary:
        irregular: dict[str, list[tuple[str, int]]] = {}
        for form, pos, lemma in (line.split("\t") for line in Strings(self.arrays["irregular"]).all):
            irregular.setdefault(form, []).append((lemma, int(pos)))
        return Dictionary(self.arrays["usage"].astype(np.float32), irregular, self.arrays["phrase_starts"])

    @cached_property
    def clues(self) -> tuple[ClueReader, Sparse]:
        from scipy import sparse

        numbers, arrays = self.clue_names.numbers, self.arrays
        cells = arrays["clue_weights"].astype(np.float32), arrays["clue_columns"], arrays["clue_rows"]
        return ClueReader(numbers), sparse.csr_array(cells, (len(self.synsets), len(numbers)))

    @cached_property
    def compounds(self) -> dict[str, list[int]]:
        """For each word, the headwords of two or three words that hold it."""
        found: dict[str, list[int]] = {}
        for number, headword in enumerate(self.headwords.all):
            for word in headword.split() if 0 < headword.count(" ") < 3 else ():
                found.setdefault(word, []).append(number)
        return found

    def senses_of(self, headword: int, pos: int | None = None) -> Ints:
        """In one part of speech, or in all."""
        if pos is None:
            return np.asarray(self.starts[headword, 0] + np.arange(self.sizes[headword].sum()))
        return np.asarray(self.starts[headword, pos] + np.arange(self.sizes[headword, pos]))

    def rival_synsets(self) -> Ints:
        """Those that are one of several senses of some word."""
        sizes = self.sizes.ravel()
        return distinct(self.synsets[np.repeat(sizes > 1, sizes)])

    def groups(self, senses: Ints) -> Ints:
        """The first sense of each one's coarse group."""
        firsts: Ints = self.arrays["groups"][senses]
        return firsts

    def members(self, first: int) -> Ints:
        """Of the group with this first sense, starting with the one that stands for it."""
        following = np.arange(first, min(first + _MOST_SENSES, len(self.synsets)))
        members = following[self.groups(following) == first]
        return np.asarray(members[np.argsort(members != self.arrays["exemplars"][first], kind="stable")])

    def group_name(self, first: int) -> str:
        """Such as `crane%bird`. A word's only group has its first sense's key."""
        key, label = self.keys[first], self.labels[self.arrays["exemplars"][first]]
        return f"{key.partition('%')[0]}%{label}" if label else key

    def named(self, synsets: str) -> list[int]:
        """The synsets with these ids or sense keys, which have spaces between them. Unknown ones are left out."""
        found = (
            self.synsets[self.keys.numbers[name]]
            if "%" in name and name in self.keys.numbers
            else self.ids.numbers.get(re.sub("-s$", "-a", name))
            for name in synsets.split()
        )
        return [int(number) for number in found if number is not None]

    def vectors(self, synsets: Ints) -> Floats:
        vectors: Floats = self.cells.take(synsets, axis=0) * self.scale
        return vectors

    def own_translations(self, sense: int, least: float = SURE_FIT) -> dict[str, float]:
        """Those of this very sense, with their fits, the surest first."""
        cells = slice(*self.arrays["translation_rows"][sense : sense + 2].tolist())
        pairs = zip(
            self.arrays["translations"][cells].tolist(), self.arrays["translation_fits"][cells].tolist(), strict=True
        )
        return {self.chinese.words.all[n]: fit for n, fit in sorted(pairs, key=lambda pair: -pair[1]) if fit >= least}

    def translate(self, senses: Ints, contexts: Floats) -> Chosen:
        """Score each sense's translations in its own row of the contexts."""
        senses = self.arrays["stand_ins"][senses]
        starts = self.arrays["translation_rows"][senses]
        sizes = self.arrays["translation_rows"][senses + 1] - starts
        cells, owners = runs(starts, sizes), np.repeat(np.arange(len(senses)), sizes)
        words = self.arrays["translations"][cells]
        scores = self.arrays["translation_weights"][cells].astype(np.float32)
        scores += BY_CONTEXT * self.chinese.scale * row_products(contexts, owners, self.chinese.cells, words)
        return Chosen(sizes, words, scores, self.arrays["translation_fits"][cells])

    def score(self, occurrences: Occurrences, headwords: Ints, classes: Ints) -> Candidates:
        """Each occurrence's headword must have a sense in its class."""
        pos = np.where(classes == NAME, NOUN, classes)
        sizes = self.sizes[headwords, pos]
        senses, owners = runs(self.starts[headwords, pos], sizes), np.repeat(np.arange(len(sizes)), sizes)
        contexts = contexts_of(occurrences.tokens, occurrences.extents, headwords * NAME + pos, self.english)
        scores = self.priors[senses] + _RULED_OUT * ((classes == NAME)[owners] & (self.arrays["names"][senses] == 0))

        rivals = np.flatnonzero(sizes[owners] > 1)
        if len(rivals):
            own, sense = owners[rivals], senses[rivals]
            read, weights = self.clues
            clues = read(occurrences.tokens, occurrences.extents)[own]
            present = np.flatnonzero(clues.ravel() >= 0)
            which = present // clues.shape[1]
            by_clue = weights[sense.astype(np.int32)[which], clues.ravel()[present]] if len(present) else 0 * present
            scores[rivals] += self.scale * row_products(contexts.vectors, own, self.cells, self.synsets[sense])
            scores[rivals] += np.bincount(which, by_clue, len(rivals))
        return Candidates(sizes, senses, (settings.SHARPNESS * scores).astype(np.float32), contexts)
