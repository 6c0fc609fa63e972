"""Array types and the few operations that every method shares."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Sparse: TypeAlias = Any  # scipy.sparse.csr_array, which has no types and is slow to import


def unit(vectors: Floats) -> Floats:
    """Rows scaled to length 1. A zero row stays zero."""
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.maximum(lengths, 1e-12)


def softmax(scores: Floats) -> Floats:
    powers: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    totals: Floats = powers.sum(axis=-1, keepdims=True)
    return powers / totals


def distinct(numbers: Ints) -> Ints:
    """In order. For whole numbers, sorting is several times as fast as `np.unique`."""
    ordered = np.sort(numbers, axis=None)
    return ordered.compress(np.diff(ordered, prepend=ordered[:1] - 1) != 0)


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
