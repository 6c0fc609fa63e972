"""Array types and the few operations that every method shares."""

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


def strongest(values: Floats | Ints, count: int) -> Ints:
    """Positions of the `count` highest values, highest first. The earlier position wins a tie."""
    if len(values) > count > 0:
        candidates = np.flatnonzero(values >= np.partition(values, -count)[-count])
        return candidates[np.argsort(-values[candidates], kind="stable")[:count]]
    return np.argsort(-values, kind="stable")[:count]
