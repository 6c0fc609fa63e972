"""Labelled examples as a matrix, their folds, and logistic regression on them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from topicsig.language import Language
from topicsig.language.classes import OTHER, PARTS_OF_SPEECH, named
from topicsig.models.model import Model
from topicsig.support.arrays import Floats, Ints, softmax
from topicsig.text.occurrences import Instance, Occurrences

INTERCEPT = 3.0  # the value of the feature that every example has
_PLAUSIBLE = 0.3  # the chance of a part of speech that an example may have
_STRAY = 0.03  # a part of speech of fewer of a sense's examples is the tagger's mistake


class Labels(NamedTuple):
    senses: list[str]
    shares: Floats  # examples by senses; an example with several answers is shared among them


def labels_of(instances: Sequence[Instance], senses: Sequence[str] = ()) -> Labels:
    senses = list(senses) or sorted({sense for instance in instances for sense in instance.senses})
    holds = np.array([[sense in instance.senses for sense in senses] for instance in instances], float)
    return Labels(senses, holds / holds.sum(axis=1, keepdims=True))


def apart_by_pos(instances: Sequence[Instance]) -> list[Instance]:
    """Where `bank.n` and `bank.v` use one label, it names two senses. `with_pos` gives them their name back."""
    uses = {(sense, each.pos) for each in instances for sense in each.senses if each.pos}
    shared = {sense for sense, count in Counter(sense for sense, _ in uses).items() if count > 1}
    return [i._replace(senses=[f"{s}\0{i.pos}" if s in shared else s for s in i.senses]) for i in instances]


def with_pos(model: Model, instances: Sequence[Instance], language: Language) -> Model:
    """A sense has the parts of speech that it had, and those of its examples: as given, or else as tagged."""
    chances = Occurrences.of(instances, language).chances
    shares = labels_of(instances, model.senses).shares
    guessed = np.array([not each.pos for each in instances])[:, None]
    seen = shares.T @ (chances > _PLAUSIBLE) > _STRAY * shares.sum(axis=0)[:, None]
    seen |= shares.T @ ((chances == 1) & ~guessed) > 0
    pos = [
        "" if row[OTHER] else named(" ".join([held, *compress(PARTS_OF_SPEECH, row)]))
        for held, row in zip(model.pos, seen, strict=True)
    ]
    return replace(model, senses=[sense.partition("\0")[0] for sense in model.senses], pos=pos)


def folds_of(labels: Labels, count: int, seed: int) -> Ints:
    """Each example's fold, with every sense spread evenly."""
    shuffled = np.random.default_rng(abs(seed)).permutation(len(labels.shares))
    by_sense = shuffled[np.argsort(labels.shares.argmax(axis=1)[shuffled], kind="stable")]
    folds: Ints = np.argsort(by_sense) % count
    return folds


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
