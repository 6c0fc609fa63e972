"""Labelled examples as a matrix, their folds, and logistic regression on them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topicsig.models.occurrences import Instance
from topicsig.support.arrays import Floats, Ints, softmax

INTERCEPT = 3.0  # the value of the feature that every example has


class Labels(NamedTuple):
    senses: list[str]
    shares: Floats  # examples by senses; an example with several answers is shared among them


def labels_of(instances: Sequence[Instance], senses: Sequence[str] = ()) -> Labels:
    senses = list(senses) or sorted({sense for instance in instances for sense in instance.senses})
    holds = np.array([[sense in instance.senses for sense in senses] for instance in instances], float)
    return Labels(senses, holds / holds.sum(axis=1, keepdims=True))


def folds_of(labels: Labels, count: int, seed: int) -> Ints:
    """Each example's fold, with every sense spread evenly."""
    shuffled = np.random.default_rng(abs(seed)).permutation(len(labels.shares))
    by_sense = shuffled[np.argsort(labels.shares.argmax(axis=1)[shuffled], kind="stable")]
    return np.argsort(by_sense) % count


def logistic_regression(kernel: Floats, labels: Labels, offsets: Floats | float = 0.0) -> Floats:
    """Dual coefficients A that minimise the log loss of `offsets + kernel @ A`, plus half the squared weights.

    With features X the kernel is X Xᵀ and the weights are Xᵀ A. Examples are far fewer than features, so
    this is the small way round. Scaling a feature up weakens its penalty.
    """
    from scipy.optimize import minimize

    values, axes = np.linalg.eigh(kernel.astype(float))
    kept = values > 1e-9 * max(values[-1], 1e-9)
    roots = np.sqrt(values[kept])
    features, shape = axes[:, kept] * roots, (kept.sum(), len(labels.senses))
    if not kept.any():
        return np.zeros(labels.shares.shape)
    # Dividing by the curvature along each axis lets the optimiser finish in a few dozen steps.
    steps = 1 / np.sqrt(1 + values[kept, None] / 10)

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(shape) * steps
        chances = softmax(offsets + features @ weights)
        value = (weights**2).sum() / 2 - (labels.shares * np.log(chances + 1e-300)).sum()
        return value, ((weights + features.T @ (chances - labels.shares)) * steps).ravel()

    weights = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B").x.reshape(shape) * steps
    duals: Floats = axes[:, kept] / roots @ weights
    return duals
