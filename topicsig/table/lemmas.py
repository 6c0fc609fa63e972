"""Vectors for the lemmas of one language."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from topicsig.language.tokens import Vocabulary
from topicsig.support.arrays import Floats, Ints, unit
from topicsig.support.packed import Arrays, Strings, lines

_LARGEST = 127
_COMMONEST = 20_000
_CLIPPED = 1e-4  # the share of the cells that lose by it


def quantised(vectors: Floats) -> Arrays:
    """As bytes, with one scale for all. A row of zeros comes last, for whatever has no vector."""
    sample = np.abs(vectors[:: 1 + len(vectors) // 5000])
    scale = np.float32(max(np.quantile(sample, 1 - _CLIPPED) if sample.size else 0, 1e-6) / _LARGEST)
    whole = np.zeros((len(vectors) + 1, vectors.shape[1]), np.int8)
    whole[:-1] = np.clip(np.rint(vectors / scale), -_LARGEST, _LARGEST)
    return {"vectors": whole, "scale": np.array([scale])}


class LemmaTable:
    """Row -1 is for any other word. The cells are whole numbers, so their products are exact in any order."""

    def __init__(self, arrays: Arrays, name: str = "") -> None:
        self.arrays, self._name = arrays, f"rows of {name}"
        self.words, self.cells, self.scale = Strings(arrays["words"]), arrays["vectors"], arrays["scale"][0]

    @classmethod
    def of(cls, words: Sequence[str], vectors: Floats) -> LemmaTable:
        return cls({"words": lines(words), **quantised(vectors)})

    def rows(self, words: Sequence[str]) -> Ints:
        numbers = self.words.numbers
        return np.array([numbers.get(word, -1) for word in words], np.intp)

    def vectors(self, rows: Ints) -> Floats:
        vectors: Floats = self.cells.take(rows, axis=0).astype(np.float32)
        vectors *= self.scale
        return vectors

    def direction(self, words: Sequence[str]) -> Floats:
        """Of the sum of their vectors."""
        return unit(self.vectors(self.rows(words)).sum(axis=0))

    @cached_property
    def commonest(self) -> Floats:
        """The vectors of the first words. A Chinese table has the corpus's commonest first."""
        return self.vectors(np.arange(min(len(self.cells) - 1, _COMMONEST)))

    def rows_of_lemmas(self, lemmas: Ints, vocabulary: Vocabulary) -> Ints:
        """For lemmas by their numbers in a vocabulary."""
        held: Ints = vocabulary.remembered.get(self._name, np.zeros(0, np.intp))
        if len(held) <= lemmas.max(initial=-1):
            held = vocabulary.remembered[self._name] = np.append(held, self.rows(vocabulary.words()[len(held) :]))
        return held.take(lemmas)
