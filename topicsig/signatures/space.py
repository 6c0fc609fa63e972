"""The concept space of the whole corpus: co-occurrence counts, and dense vectors made from them."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import batched, count, pairwise

import numpy as np
from scipy import sparse

from topicsig.language import chinese, english
from topicsig.support.arrays import Floats, Ints, Sparse, strongest, unit

# These four bound the memory, whatever the size of the corpus.
MOST_PASSAGES = 1_500_000
MOST_WORDS = 100_000
COLUMNS = 6000
DIMENSIONS = 200

SENTENCE_ENDS = "。！？；"
NEIGHBOURS = 20
PMI_SHIFT = 1.0
SINGULAR_POWER = 0.2
_SMOOTHING_POWER = 0.75  # of the columns' frequencies in PMI: Levy, Goldberg and Dagan (2015)
_FULL_SHIFT = 60_000  # sentences: in a smaller corpus, too few pairs would clear all of the shift
_SMALL_CORPUS, _LEAST_COUNT = 2000, 3  # passages; and the sentences that a word needs in a larger one
_PASSAGES_PER_UNKNOWN = 30_000  # a word outside the lexicon needs a sentence for each so many
_OVERSAMPLING, _POWER_ROUNDS = 64, 4  # of the randomised SVD
_FEWEST_DIMENSIONS, _WORDS_PER_DIMENSION = 8, 12  # a small vocabulary has few topics
_BASIS_ROWS = 24_000
_BLOCK = 1000  # words
_SUMMED = 200_000  # sentences
_SHORTEST_SENTENCE = 2  # as the length of its vector: a shorter one counts for less
_FEW_CONTEXTS = 10  # a word with so many gets half of their mean
_GATHERED = 20_000  # sentences


@dataclass(frozen=True)
class Space:
    words: list[str]  # most frequent first
    frequencies: Ints  # in sentences
    vectors: Floats  # of length 1
    sentences: int

    @cached_property
    def positions(self) -> dict[str, int]:
        return dict(zip(self.words, count()))

    def parts(self, term: str) -> list[int]:
        """The position of a word or, where it has none, those of the words in it."""
        words = [term] if term in self.positions else chinese.segment(term)
        return [self.positions[word] for word in words if word in self.positions]

    def vector(self, term: str) -> Floats:
        return unit(self.vectors[self.parts(term)].sum(axis=0))


Neighbours = list[tuple[list[int], list[int]]]  # for each word: positions, and counts of shared sentences


def _is_topical(word: str) -> bool:
    if word.isascii():
        return word.isalpha() and english.is_content(word)
    return chinese.is_content(word)


def _incidence(passages: Iterable[tuple[int, str]], known: Container[str]) -> tuple[list[str], Sparse]:
    """The words, and a matrix of which sentence holds which. A repeated passage counts once."""
    import pyarrow
    import pyarrow.compute

    ids: dict[str, int] = defaultdict(count().__next__)
    seen: set[int] = set()
    distinct = (words for key, words in passages if key not in seen and not seen.add(key))  # type: ignore[func-returns-value]
    blocks = []
    for texts in batched(distinct, 50_000):
        tokens = pyarrow.compute.split_pattern(pyarrow.array(texts), " ")
        coded = tokens.values.dictionary_encode()
        stops = pyarrow.compute.is_in(coded.dictionary, pyarrow.array(list(SENTENCE_ENDS))).to_numpy(False)
        bounds = np.union1d(tokens.offsets, np.flatnonzero(stops[coded.indices.to_numpy()]) + 1).astype(np.int32)
        columns = np.fromiter(map(ids.__getitem__, coded.dictionary.to_pylist()), np.int32)[coded.indices.to_numpy()]
        ones = np.ones(len(columns), bool)
        block = sparse.csr_array((ones, columns, bounds), (len(bounds) - 1, len(ids)))
        block.sum_duplicates()
        blocks.append(block.copy())
    if not blocks:
        return [], sparse.csr_array((0, 0), dtype=bool)
    del tokens, coded
    pyarrow.default_memory_pool().release_unused()
    words = list(ids)
    counts = sum(np.bincount(block.indices, minlength=len(words)) for block in blocks).tolist()  # type: ignore[union-attr]
    # A small corpus has little but rare words. In a large one, those outside the lexicon are mostly names.
    least = _LEAST_COUNT if len(seen) > _SMALL_CORPUS else 1
    unknown_least = max(least, len(seen) // _PASSAGES_PER_UNKNOWN)
    kept = [
        n
        for n, word in enumerate(words)
        if counts[n] >= (least if word in known else unknown_least) and _is_topical(word)
    ]
    kept = sorted(kept, key=lambda n: (-counts[n], words[n]))[:MOST_WORDS]
    for number, block in enumerate(blocks):
        block.resize(block.shape[0], len(words))
        blocks[number] = block[:, kept]
    return [words[n] for n in kept], sparse.vstack(blocks, "csr")


def context_vectors(passages: Iterable[tuple[int, str]], space: Space, centre: Floats) -> Floats:
    """For each word of the space, the mean direction of the sentences that hold it, without its own part in them."""
    words, incidence = _incidence(sorted(passages), space.positions)
    positions = np.array([space.positions.get(word, -1) for word in words], np.intp)
    incidence, positions = incidence[:, positions >= 0].astype(np.float32), positions[positions >= 0]
    vectors = space.vectors[positions] - centre
    totals, own = np.zeros(vectors.shape), np.zeros(len(vectors))
    for start in range(0, incidence.shape[0], _SUMMED):
        sentences = incidence[start : start + _SUMMED]
        sums = sentences @ vectors
        scales = 1 / np.maximum(np.sqrt(np.einsum("ij,ij->i", sums, sums)), _SHORTEST_SENTENCE)
        totals += sentences.T @ (sums * scales[:, None])
        own += sentences.T @ scales
    means = np.zeros_like(space.vectors)
    means[positions] = (totals - own[:, None] * vectors) / (incidence.sum(axis=0) + _FEW_CONTEXTS)[:, None]
    return means


def shared_sentences(holders: Sparse, sentences: Sparse) -> Floats:
    """`holders @ sentences` as counts, for two matrices of truth values.

    Laying each word's sentences end to end, and letting `toarray` add them up, is five times as fast as the product.
    """
    counts = np.zeros((holders.shape[0], sentences.shape[1]), np.float32)
    for start in range(0, holders.nnz, _GATHERED):
        gathered = sentences[holders.indices[start : start + _GATHERED]]
        first = holders.indptr.searchsorted(start, "right") - 1
        last = holders.indptr.searchsorted(start + gathered.shape[0])
        bounds = gathered.indptr[np.clip(holders.indptr[first : last + 1] - start, 0, gathered.shape[0])]
        cells = gathered.data.astype(np.float32), gathered.indices, bounds
        counts[first:last] += sparse.csr_array(cells, (last - first, sentences.shape[1])).toarray()
    return counts


def _basis(rows: list[Sparse]) -> Floats:
    """The leading right singular vectors of a sample of the rows, scaled to flatten their spectrum."""
    width = rows[0].shape[1]
    gram = np.zeros((width, width), np.float32)
    sample = rows[:: -(-len(rows) * _BLOCK // _BASIS_ROWS)]
    for start in range(0, len(sample), 6):
        dense = sparse.vstack(sample[start : start + 6]).toarray()
        gram += dense.T @ dense
    subspace = np.random.default_rng(0).standard_normal((width, min(width, DIMENSIONS + _OVERSAMPLING)), np.float32)
    for _ in range(_POWER_ROUNDS):
        subspace = np.linalg.qr(gram @ subspace)[0]
    squares, rotation = np.linalg.eigh(subspace.T @ gram @ subspace)
    top = strongest(squares, min(DIMENSIONS, max(_FEWEST_DIMENSIONS, width // _WORDS_PER_DIMENSION)))
    scale = np.maximum(squares[top], 1e-4 * squares.max() + 1e-9) ** ((SINGULAR_POWER - 1) / 2)
    basis: Floats = subspace @ rotation[:, top] * scale
    return basis


def build_space(
    passages: Iterable[tuple[int, str]], known: Container[str], advance: Callable[[int, int], None]
) -> tuple[Space, Neighbours]:
    """Positive PMI of sharing a sentence, each word against the most frequent, reduced by SVD.

    `known` holds the lexicon's words. The result does not depend on the order of the passages.
    """
    words, incidence = _incidence(passages, known)
    total = incidence.shape[0]
    if not words:
        return Space([], np.zeros(0, int), np.zeros((0, 1), np.float32), total), []
    holders, frequent = incidence.T.tocsr(), incidence[:, :COLUMNS]
    lengths = np.diff(incidence.indptr).astype(float)
    del incidence
    columns = (holders[:COLUMNS] @ lengths) ** _SMOOTHING_POWER
    columns = (columns / columns.sum()).astype(np.float32)
    shift = np.float32(PMI_SHIFT * min(1, total / _FULL_SHIFT))

    def count_block(start: int) -> tuple[Sparse, Neighbours]:
        counts = shared_sentences(holders[start : start + _BLOCK], frequent)
        expected = np.maximum(counts.sum(axis=1, keepdims=True), 1) * columns
        pmi = np.log(np.maximum(counts / expected, np.exp(shift))) - shift
        block = sparse.csr_array(pmi * (pmi >= 1e-4))
        neighbours = []
        for row, (low, high) in enumerate(pairwise(block.indptr.tolist())):
            others = block.indices[low:high]
            others = others[others != start + row]
            top = others[strongest(pmi[row, others] * np.sqrt(counts[row, others]), NEIGHBOURS)]
            neighbours.append((top.tolist(), counts[row, top].astype(int).tolist()))
        return block, neighbours

    rows: list[Sparse] = []
    neighbours: Neighbours = []
    with ThreadPoolExecutor(4) as threads:
        for block, strong in threads.map(count_block, range(0, len(words), _BLOCK)):
            rows.append(block)
            neighbours += strong
            advance(len(neighbours), len(words))
    frequencies = np.diff(holders.indptr)
    basis = _basis(rows)
    vectors = unit(np.vstack([block.toarray() @ basis for block in rows]))
    return Space(words, frequencies, unit(vectors - vectors.mean(axis=0)).astype(np.float32), total), neighbours
