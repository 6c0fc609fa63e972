"""Accuracy and the Senseval scorer's measures, from the credit that each instance earns."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from topicsig.errors import UsageError
from topicsig.support.arrays import Floats
from topicsig.text.occurrences import Instance

RESAMPLES = 2000


class Judged(NamedTuple):
    instance: Instance
    answer: Mapping[str, float]  # senses with weights that sum to at most 1; empty where none was given
    confidence: float = 1.0

    @property
    def credit(self) -> float:
        return sum(weight for sense, weight in self.answer.items() if sense in self.instance.senses)

    @property
    def sense(self) -> str | None:
        return max(self.answer, key=self.answer.__getitem__, default=None)

    @property
    def gold(self) -> str:
        """Of several right senses, the one that was answered."""
        return self.sense if self.sense and self.sense in self.instance.senses else self.instance.senses[0]


class Score(NamedTuple):
    word: str
    instances: int
    accuracy: float  # the same as recall: an instance with no answer is wrong
    macro_f1: float
    low: float  # the 95% bootstrap interval of accuracy
    high: float
    baseline: float  # always the sense that is most frequent in this data
    attempted: float
    precision: float
    recall: float


class Comparison(NamedTuple):
    difference: float  # in accuracy: the first, less the second
    p_value: float


def coarsened(judged: Iterable[Judged], ancestors: Mapping[str, str]) -> list[Judged]:
    """Senses with a common ancestor become one."""
    coarse = []
    for instance, answer, confidence in judged:
        merged: dict[str, float] = {}
        for sense, weight in answer.items():
            merged[ancestors.get(sense, sense)] = merged.get(ancestors.get(sense, sense), 0) + weight
        senses = list(dict.fromkeys(ancestors.get(sense, sense) for sense in instance.senses))
        coarse.append(Judged(instance._replace(senses=senses), merged, confidence))
    return coarse


def many_to_one(judged: Sequence[Judged]) -> list[Judged]:
    """Rename each answered sense of a word as the gold sense that it meets most often."""
    meetings = Counter((j.instance.word, j.sense, gold) for j in judged for gold in j.instance.senses)
    names = {(word, sense): gold for (word, sense, gold), _ in reversed(meetings.most_common())}
    return [j._replace(answer={names[j.instance.word, j.sense]: 1.0}) if j.answer else j for j in judged]


def confusion(judged: Iterable[Judged]) -> list[dict[str, Any]]:
    counts = Counter((j.instance.word, j.gold, j.sense) for j in judged)
    cells = sorted(counts, key=lambda cell: (cell[0], cell[1], cell[2] or ""))
    return [
        {"word": word, "gold": gold, "sense": sense, "count": counts[word, gold, sense]} for word, gold, sense in cells
    ]


def macro_f1(judged: Sequence[Judged]) -> float:
    """The mean over the gold senses."""
    gold, answered = Counter(j.gold for j in judged), Counter(j.sense for j in judged)
    right = Counter(j.gold for j in judged if j.gold == j.sense)
    return sum(2 * right[sense] / (gold[sense] + answered[sense]) for sense in gold) / len(gold)


def _resampled_means(values: Floats, seed: int) -> Floats:
    # Instances with equal values are interchangeable, so a resample is one multinomial draw.
    distinct, counts = np.unique(values, return_counts=True)
    draws = np.random.default_rng(abs(seed)).multinomial(len(values), counts / len(values), RESAMPLES)
    means: Floats = draws @ distinct / len(values)
    return means


def score(word: str, groups: Sequence[Sequence[Judged]], seed: int = 0) -> Score:
    """The score over the instances of one or more words. `macro_f1` is the mean over those words."""
    credits = np.array([j.credit for group in groups for j in group], float)
    attempted = sum(bool(j.answer) for group in groups for j in group)
    commonest = sum(max(Counter(s for j in group for s in j.instance.senses).values()) for group in groups)
    low, high = np.quantile(_resampled_means(credits, seed), [0.025, 0.975]).tolist()
    count, credit = len(credits), float(credits.sum())
    f1 = sum(map(macro_f1, groups)) / len(groups)
    precision = credit / attempted if attempted else 0.0
    return Score(
        word, count, credit / count, f1, low, high, commonest / count, attempted / count, precision, credit / count
    )


def compare(first: Sequence[Judged], second: Sequence[Judged], seed: int = 0) -> Comparison:
    """A two-sided paired randomisation test: under chance, each instance's difference has either sign."""
    first, second = (sorted(judged, key=lambda each: each.instance[:4]) for judged in (first, second))
    if [each.instance[:4] for each in first] != [each.instance[:4] for each in second]:
        raise UsageError("A paired test needs two evaluations of the same instances.")
    differences = np.array([a.credit - b.credit for a, b in zip(first, second, strict=True)], float)
    sizes, counts = np.unique(np.abs(differences), return_counts=True)
    positive = np.random.default_rng(abs(seed)).binomial(counts, 0.5, (10 * RESAMPLES, len(counts)))
    as_far = np.abs((2 * positive - counts) @ sizes) >= abs(differences.sum()) - 1e-9
    return Comparison(float(differences.mean()), float((as_far.sum() + 1) / (len(as_far) + 1)))


def calibration_error(judged: Sequence[Judged], bins: int = 10) -> float:
    """The expected gap between confidence and accuracy, over bins of equal width."""
    answered = [j for j in judged if j.answer]
    confidence = np.array([j.confidence for j in answered], float)
    gaps = np.bincount(np.minimum(confidence * bins, bins - 1).astype(int), confidence - [j.credit for j in answered])
    return float(np.abs(gaps).sum() / max(1, len(answered)))
