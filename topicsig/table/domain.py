"""How common each sense is in a domain, estimated from its unlabelled text.

Expectation-maximisation for a change of priors: Saerens, Latinne and Decaestecker (2002).
"""

import numpy as np

from topicsig.support.arrays import Floats, Ints, run_softmax

_ROUNDS = 2  # more let the scores' own errors grow
_SMOOTHING = 6.0  # occurrences


def prior_shifts(sizes: Ints, senses: Ints, scores: Floats, priors: Floats) -> tuple[Ints, Floats]:
    """Some senses, and what to add to the score of each. The arguments have each occurrence's senses, end to end."""
    distinct, which = np.unique(senses, return_inverse=True)
    occurrences = np.bincount(which)
    general = np.bincount(which, run_softmax(priors, sizes)) / occurrences
    shifts = np.zeros(len(distinct))
    for _ in range(_ROUNDS):
        expected = np.bincount(which, run_softmax(scores + shifts[which], sizes))
        shifts = np.log((expected + _SMOOTHING * general) / (occurrences + _SMOOTHING) / general)
    return distinct, shifts
