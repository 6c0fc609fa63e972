"""Word-by-word translation between the concept space and English, as one sparse matrix."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count
from typing import Self

import numpy as np
from scipy import sparse

from topicsig.language import chinese
from topicsig.language.chinese.words import FUNCTION_TAGS
from topicsig.lexicon.concepts import Concept
from topicsig.signatures.space import Space
from topicsig.support.arrays import Floats, Sparse

_ONE = np.ones(1, np.float32)
_SURE = 150  # sentences: a word seen this often owes half as much to its characters as an unseen one
_CHARACTER_WEIGHT = 2.5
_LAST_CHARACTER = 1.5  # it is usually the word's head
_FEW_HOLDERS = 2  # added to the weight of a character's words, so that one in few words has a short vector
_SHORTEST = 0.7  # a vector that is shorter than this, because its characters say little, is not stretched to length 1
_LONGEST_WORD = 6  # characters


def widen(space: Space, words: Iterable[str]) -> Space:
    """Add the words that the corpus lacks, and steady the rare ones, from the characters in them.

    Words that share a character tend to share a topic (舰: 军舰, 舰首, 护卫舰), so a character's vector is
    the mean of its words' vectors.
    """
    if not space.words:
        return space
    seen = {character for character in set("".join(space.words)) if not character.isascii()}
    unseen = (word for word in words if word not in space.positions and 1 < len(word) <= _LONGEST_WORD)
    every = space.words + sorted(word for word in unseen if not seen.isdisjoint(word))
    known = len(space.words)
    lengths = np.fromiter(map(len, every), np.int32, len(every))
    ends = np.cumsum(lengths, dtype=np.int32)
    codes = np.frombuffer("".join(every).encode("utf-32-le"), np.int32)
    used = np.bincount(codes) > 0
    shares = np.repeat(1 / lengths, lengths).astype(np.float32) * (codes > 127)
    shares[ends - 1] *= _LAST_CHARACTER
    spelling = sparse.csr_array((shares, (np.cumsum(used, dtype=np.int32) - 1)[codes], np.append(np.int32(0), ends)))
    holders = spelling[:known].T * np.log1p(space.frequencies).astype(np.float32)
    characters = holders @ space.vectors / (holders.sum(axis=1) + _FEW_HOLDERS)[:, None].astype(np.float32)

    frequencies = np.pad(space.frequencies, (0, len(every) - known), constant_values=1)
    doubt = (_CHARACTER_WEIGHT * _SURE / (_SURE + frequencies)).astype(np.float32)
    vectors = (spelling * doubt[:, None]).tocsr() @ characters
    vectors[:known] += space.vectors
    norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    vectors /= np.maximum(norms, _SHORTEST)[:, None]
    return Space(every, frequencies, vectors, space.sentences)


@dataclass(frozen=True)
class BilingualSpace:
    """A concept space and a lexicon, joined."""

    space: Space  # widened
    observed: Floats  # the vectors of its first words, as the corpus alone has them
    lemmas: list[str]
    matrix: Sparse  # lemmas by the space's words

    @classmethod
    def join(cls, observed: Space, concepts: Mapping[str, Concept]) -> Self:
        space = widen(observed, (c.word for c in concepts.values() if not c.tag.startswith(FUNCTION_TAGS)))
        # Chinese text names many things in English, which then translate as themselves: iphone, dna, jazz.
        found = [
            (concept.english, concept.weights) if concept else ([word], _ONE) if word.isascii() else ([], _ONE[:0])
            for word, concept in zip(space.words, map(concepts.get, space.words), strict=True)
        ]
        lemmas, weights = zip(([], _ONE[:0]), *found, strict=True)
        rows: dict[str, int] = defaultdict(count().__next__)
        indices = np.fromiter(map(rows.__getitem__, chain.from_iterable(lemmas)), np.int32)
        cells = np.concatenate(weights), indices, np.cumsum(np.fromiter(map(len, lemmas), np.int32), dtype=np.int32)
        return cls(space, observed.vectors, list(rows), sparse.csc_array(cells, (len(rows), len(space.words))).tocsr())

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.lemmas, count()))

    @cached_property
    def _untranslated(self) -> BilingualSpace:
        words = self.space.words[: len(self.observed)]
        return replace(
            self,
            lemmas=words,
            matrix=sparse.eye_array(len(words), len(self.space.words), format="csr", dtype=np.float32),
        )

    def in_language(self, code: str) -> BilingualSpace:
        """With that language's words as its lemmas. In Chinese, each word translates as itself."""
        return self._untranslated if code == chinese.CODE else self

    def frequency(self, word: str) -> int:
        """In the corpus."""
        position = self.space.positions.get(word, len(self.observed))
        return int(self.space.frequencies[position]) if position < len(self.observed) else 0

    @cached_property
    def background(self) -> Floats:
        """Each Chinese word's share of the corpus."""
        shares: Floats = (self.space.frequencies / self.space.frequencies.sum()).astype(np.float32)
        return shares

    @cached_property
    def centre(self) -> Floats:
        centre: Floats = self.background @ self.space.vectors
        return centre

    @cached_property
    def background_of_lemmas(self) -> Floats:
        shares: Floats = self.matrix @ self.background
        return shares

    @cached_property
    def mixture(self) -> Sparse:
        """For each lemma, the share of each of its translations. Frequent ones have surer vectors."""
        weighted = self.matrix @ sparse.diags_array(np.log1p(self.space.frequencies).astype(np.float32))
        return sparse.diags_array(1 / weighted.sum(axis=1)) @ weighted

    def vectors(self, lemmas: list[str]) -> Floats:
        """Each lemma's mean of its translations' vectors: short where they disagree, and zero if it has none."""
        known = [number for number, lemma in enumerate(lemmas) if lemma in self.rows]
        vectors = np.zeros((len(lemmas), self.space.vectors.shape[1]), np.float32)
        vectors[known] = self.mixture[[self.rows[lemmas[number]] for number in known]] @ self.space.vectors
        return vectors

    def project(self, directions: Floats) -> Floats:
        """Every lemma's vector times these columns."""
        products: Floats = self.mixture @ (self.space.vectors @ directions.astype(np.float32))
        return products
