"""Array types and the few operations that every method shares."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Sparse = Any  # scipy.sparse.csr_array, which has no types and is slow to import
_PAIRS = 512


def unit(vectors: Floats) -> Floats:
    """Rows scaled to length 1. A zero row stays zero."""
    lengths: Floats = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.maximum(lengths, 1e-12)


def softmax(scores: Floats) -> Floats:
    powers: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    totals: Floats = powers.sum(axis=-1, keepdims=True)
    return powers / totals


def distinct(numbers: Ints) -> Ints:
    """In order. For whole numbers, sorting is several times as fast as `np.unique`."""
    ordered = np.sort(numbers, axis=None)
    return ordered.compress(np.diff(ordered, prepend=ordered[:1] - 1) != 0)


def runs(starts: Ints, sizes: Ints) -> Ints:
    """The numbers from each start, so many of each, end to end."""
    ends = np.cumsum(sizes)
    numbers: Ints = np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - ends + sizes, sizes)
    return numbers


def run_softmax(scores: Floats, sizes: Ints) -> Floats:
    """The softmax of each run of scores. No run is empty."""
    starts = np.cumsum(sizes) - sizes
    powers: Floats = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
    return np.asarray(powers / np.repeat(np.add.reduceat(powers, starts), sizes))


def run_argmax(scores: Floats, sizes: Ints) -> Ints:
    """The place, among all the scores, of each run's first highest."""
    starts = np.cumsum(sizes) - sizes
    highest = np.flatnonzero(scores == np.repeat(np.maximum.reduceat(scores, starts), sizes))
    firsts: Ints = highest[highest.searchsorted(starts)]
    return firsts


def row_products(first: NDArray[Any], rows: Ints, second: NDArray[Any], other_rows: Ints) -> Floats:
    """The dot products of pairs of rows, a block at a time so that they stay in the processor's cache."""
    products = np.empty(len(rows), np.float32)
    for start in range(0, len(rows), _PAIRS):
        block = slice(start, start + _PAIRS)
        left, right = first.take(rows[block], axis=0), second.take(other_rows[block], axis=0)
        np.einsum("ij,ij->i", left, right.astype(np.float32, copy=False), out=products[block])
    return products


def sparse_rows(values: Any, rows: Any, columns: Any, shape: tuple[int, int]) -> Sparse:
    """A float32 matrix from its cells. Values in one cell add up."""
    from scipy import sparse

    cells = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return sparse.csr_array((np.broadcast_to(values, len(cells[0])).astype(np.float32), cells), shape)


def sparse_cells(cells: Sequence[tuple[float, int, int]], shape: tuple[int, int]) -> Sparse:
    """From each cell's value, row and column."""
    values, rows, columns = np.array(cells).reshape(-1, 3).T
    return sparse_rows(values, rows, columns, shape)


def scaled_rows(matrix: Sparse, factors: NDArray[Any]) -> Sparse:
    scaled = matrix.tocsr().astype(np.float32)
    scaled.data *= np.repeat(factors, np.diff(scaled.indptr)).astype(np.float32)
    return scaled


def strongest(values: Floats | Ints, most: int) -> Ints:
    """Positions of the `most` highest values, highest first. The earlier position wins a tie."""
    if len(values) > most > 0:
        candidates = np.flatnonzero(values >= np.partition(values, -most)[-most])
        return candidates[np.argsort(-values[candidates], kind="stable")[:most]]
    return np.argsort(-values, kind="stable")[:most]


def feature_matrix(rows: Sequence[Mapping[str, float]]) -> tuple[list[str], Sparse]:
    """The features' names, and a sparse matrix of their values in each row."""
    from scipy import sparse

    numbers: dict[str, int] = defaultdict(count().__next__)
    columns = np.array([numbers[feature] for row in rows for feature in row], np.int32)
    values = np.array([value for row in rows for value in row.values()], float)
    return list(numbers), sparse.csr_array(
        (values, columns, np.cumsum([0, *map(len, rows)])), (len(rows), len(numbers))
    )
