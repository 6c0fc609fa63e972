"""WordNet as matrices: the words of each synset and the links between synsets, and the vectors that they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from typing import Self

import numpy as np

from topicsig.language import english
from topicsig.lexicon.wordnet.records import Synset
from topicsig.support.arrays import Floats, Sparse, scaled_rows, sparse_rows, unit
from topicsig.table import settings

_POWER_ITERATIONS = 2
_OVERSAMPLING = 20
_UPWARDS = {"hypernym", "instance_hypernym", "similar"}


def unit_rows(matrix: Sparse) -> Sparse:
    return scaled_rows(matrix, 1 / np.maximum(np.sqrt(matrix.multiply(matrix).sum(axis=1)), 1e-9))


@dataclass(frozen=True)
class Glosses:
    words: list[str]
    described: Sparse  # synsets by words: those of its gloss, plus those of its examples
    defined: Sparse  # those of its gloss alone
    named: Sparse  # those of its lemmas
    links: Sparse  # synsets by synsets; a row adds up to 1
    hypernyms: Sparse  # and what an adjective is like

    @classmethod
    def of(cls, synsets: Sequence[Synset], more_words: Sequence[str]) -> Self:
        vocabulary, cells = english.vocabulary(), []
        for texts in zip(*((s.gloss, " ".join(s.examples), " ".join(s.lemmas)) for s in synsets), strict=True):
            tokens = english.read(texts, vocabulary)
            cells.append((tokens.texts.searchsorted(tokens.content, "right") - 1, tokens.content_lemmas[:-1]))
        known = vocabulary.words()
        used = np.flatnonzero(np.bincount(np.concatenate([lemmas for _, lemmas in cells]), minlength=1))
        words = sorted({*map(known.__getitem__, used.tolist()), *more_words})
        numbers = {word: number for number, word in enumerate(words)}
        columns = np.fromiter(map(numbers.get, known, repeat(0)), np.int32)
        gloss, examples, lemmas = (
            sparse_rows(1, rows, columns[own], (len(synsets), len(words))).sign() for rows, own in cells
        )
        synset_numbers = {synset.id: place for place, synset in enumerate(synsets)}
        sources = np.repeat(np.arange(len(synsets)), [len(synset.targets) for synset in synsets])
        targets = np.fromiter(
            map(synset_numbers.get, chain.from_iterable(s.targets for s in synsets), repeat(-1)), np.int32
        )
        links = sparse_rows(1, sources[targets >= 0], targets[targets >= 0], (len(synsets),) * 2).minimum(2)
        kinds = np.fromiter(map(_UPWARDS.__contains__, chain.from_iterable(s.relations for s in synsets)), bool)
        upwards = kinds & (targets >= 0)
        hypernyms = sparse_rows(1, sources[upwards], targets[upwards], links.shape)
        links = scaled_rows(links, 1 / np.maximum(links.sum(axis=1), 1))
        return cls(words, gloss + examples, gloss, lemmas, links, hypernyms)

    @cached_property
    def holders(self) -> Floats:
        """How many synsets have each word."""
        return np.bincount((self.described + self.named).indices, minlength=len(self.words)).astype(np.float32)

    @cached_property
    def idf(self) -> Floats:
        return np.asarray(np.log((self.links.shape[0] + 2) / (self.holders + 1)))

    @cached_property
    def weighted(self) -> Sparse:
        """Each synset's words by their idf, at length 1."""
        return unit_rows((self.described + self.named) * self.idf)

    def word_vectors(self) -> Floats:
        """The leading right singular vectors of the synsets' words, with those of their relatives mixed in.

        A randomised SVD: Halko, Martinsson and Tropp (2011), algorithm 4.3.
        """

        def mixed(own: Floats, links: Sparse) -> Floats:
            total = own
            for _ in range(settings.SPREADING_ROUNDS):
                total = links @ total
                total += own
            return total

        links = settings.RELATIVES * self.links
        backwards, holders = links.T.tocsr(), self.weighted.T.tocsr()
        size = min(settings.GLOSS_DIMENSIONS + _OVERSAMPLING, *self.weighted.shape)
        basis = np.random.default_rng(0).standard_normal((len(self.words), size), np.float32)
        for _ in range(_POWER_ITERATIONS):
            basis = holders @ mixed(mixed(self.weighted @ basis, links), backwards)
            squares, axes = np.linalg.eigh((basis.T @ basis).astype(np.float64))
            basis = basis @ (axes / np.sqrt(np.maximum(squares, squares[-1] * 1e-7))).astype(np.float32)
        projected = mixed(self.weighted @ basis, links)
        return unit(basis @ np.linalg.eigh(projected.T @ projected)[1][:, -settings.GLOSS_DIMENSIONS :])

    def synset_vectors(self, word_vectors: Floats) -> Floats:
        """The sum over each synset's words, drawn towards its relatives."""
        spread = own = unit((self.described + settings.SYNONYMS * self.named) @ word_vectors)
        links = settings.RELATIVES * self.links
        for _ in range(settings.SPREADING_ROUNDS):
            spread = links @ spread
            spread += own
            spread = unit(spread)
        return spread
