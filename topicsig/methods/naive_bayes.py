"""`naive-bayes`: Niu, Ji and Tan (2004), ACL Anthology W04-0847."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from topicsig.language.chinese.words import all_chinese
from topicsig.language.tokens import Analysed
from topicsig.methods.labels import Labels, folds_of, labels_of
from topicsig.methods.training_data import FEATURE_SETS, Options, TrainingData
from topicsig.models.model import Model
from topicsig.support.arrays import Floats, Ints, Sparse, feature_matrix
from topicsig.text.occurrences import Instance, Occurrences, has_context

WINDOWS = (1, 2, 3, 4, 5, 10, 20, 30, 40, 50)
FOLDS = 5
GIVEN = "given:"  # marks the features made from a file's own words and tags


def local_features(context: Analysed, feature_set: str) -> list[str]:
    """LocalA is the tags from -n to +n. LocalB adds words by position, bigrams and word/tag pairs."""
    words, tags, target = context
    n = int(feature_set[1])
    positions = [position for position in range(target - n, target + n + 1) if 0 <= position < len(words)]
    features = [f"tag{position - target:+} {tags[position]}" for position in positions]
    if feature_set[0] == "B":
        around = [position for position in positions if position != target]
        features += [f"word{position - target:+} {words[position]}" for position in around]
        features += [f"bigram{a - target:+}{b - target:+} {words[a]} {words[b]}" for a, b in pairwise(around)]
        features += [f"pair {words[position]}/{tags[position]}" for position in around]
    return list(dict.fromkeys(features))


def topical_features(context: Analysed) -> dict[str, int]:
    """Each all-Chinese word (beside an English target, each word of letters), and how near it comes."""
    words, _, target = context
    counts = all_chinese if all_chinese(words[target][:1]) else str.isalpha
    far_to_near = sorted(range(len(words)), key=lambda position: -abs(position - target))[:-1]
    return {f"topic {words[position]}": abs(position - target) for position in far_to_near if counts(words[position])}


def features(context: Analysed, feature_set: str, window: int) -> list[str]:
    near = [feature for feature, distance in topical_features(context).items() if distance <= window]
    return local_features(context, feature_set) + near


def _estimate(together: Floats, labels: Floats) -> tuple[Floats, Floats]:
    """log p(f|c) and log p(c), by maximum likelihood. A zero p(f|c) becomes p(c)/N.

    A feature of no training example is not a feature, and weighs nothing.
    `together` counts each feature's examples of each sense.
    """
    sizes, total = labels.sum(axis=0), len(labels)
    seen = np.maximum(sizes, 1e-30)  # a fold may lack a sense
    likelihoods = np.where(together > 0, together / seen, seen / total / total)
    return np.log(likelihoods) * together.any(axis=1, keepdims=True), np.log(seen / total)


def _held_out(holds: Sparse, labels: Labels, folds: Ints) -> tuple[Floats, Floats]:
    """Each example's sum of log p(f|c), and its log p(c), both estimated on the other folds."""
    sums, priors = np.zeros(labels.shares.shape), np.zeros(labels.shares.shape)
    holders = holds.T
    for fold in np.unique(folds):
        inside = folds == fold
        together = holders @ (labels.shares * ~inside[:, None])
        weights, priors[inside] = _estimate(together, labels.shares[~inside])
        sums[inside] = (holds @ weights)[inside]
    return sums, priors


class Trial(NamedTuple):
    word: str
    feature_set: str
    window: int
    instances: int
    accuracy: float


def search(word: str, contexts: Sequence[Analysed], labels: Labels, seed: int) -> Iterator[Trial]:
    """The cross-validated accuracy of every feature set at every window, on the same folds.

    A score is a local part plus a topical part, so 4 + 10 estimates a fold give all 40 trials.
    """
    folds = folds_of(labels, FOLDS, seed)
    _, distances = feature_matrix(list(map(topical_features, contexts)))
    topical = []
    for window in WINDOWS:
        holds = distances.copy()
        holds.data = (holds.data <= window).astype(float)
        topical.append(_held_out(holds, labels, folds)[0])
    for feature_set in FEATURE_SETS:
        _, holds = feature_matrix([dict.fromkeys(local_features(context, feature_set), 1) for context in contexts])
        local, priors = _held_out(holds, labels, folds)
        for window, sums in zip(WINDOWS, topical, strict=True):
            chosen = (priors + local + sums).round(9).argmax(axis=1)
            yield Trial(
                word,
                feature_set,
                window,
                len(contexts),
                float((labels.shares[np.arange(len(chosen)), chosen] > 0).mean()),
            )


def best(trials: Sequence[Trial]) -> Trial:
    """The smallest window, and then the simplest set, among the most accurate."""
    return min(trials, key=lambda trial: (-trial.accuracy, trial.window, trial.feature_set))


def analyses(occurrences: Occurrences) -> dict[str, list[Analysed]]:
    """The examples by our segmenter and, last, by their file's words and tags where all have them."""
    found = {"": occurrences.analyses()}
    if len(given := list(filter(None, occurrences.given))) == len(occurrences):
        found[GIVEN] = given
    return found


def extract(occurrences: Occurrences, settings: dict[str, Any]) -> list[dict[str, float]]:
    """Text with its own tags meets the weights learned from such tags, and other text those from ours."""
    rows, tags = [], set(settings["tags"])
    for number, context in enumerate(occurrences.analyses()):
        given = occurrences.given[number] if occurrences.given else None
        if given and sum(tag in tags for tag in given.tags) < 0.75 * len(given.tags):
            given = None  # another tag set than the training file's
        prefix = GIVEN if given else ""
        found = features(given or context, *settings["choices"][prefix]) if has_context(context) else []
        rows.append({prefix + feature: 1.0 for feature in found})
    return rows


def learn(occurrences: Occurrences, instances: Sequence[Instance], data: TrainingData, options: Options) -> Model:
    word, labels = instances[0].word, labels_of(instances)
    names: list[str] = []
    weights, choices = [], {}
    for prefix, contexts in analyses(occurrences).items():
        trials = [
            t for t in search(word, contexts, labels, options.seed) if options.feature_set in ("best", t.feature_set)
        ]
        chosen = best(trials)
        choices[prefix] = chosen.feature_set, options.window or chosen.window
        found, holds = feature_matrix([dict.fromkeys(features(context, *choices[prefix]), 1) for context in contexts])
        likelihoods, priors = _estimate(holds.T @ labels.shares, labels.shares)
        names += [prefix + feature for feature in found]
        weights.append(likelihoods)
    settings: dict[str, Any] = {
        "features": "naive-bayes",
        "choices": choices,
        "seed": options.seed,
        "examples": len(instances),
    }
    settings["tags"] = sorted({tag for i in instances if i.given and GIVEN in choices for tag in i.given.tags})
    return Model(word, "naive-bayes", labels.senses, settings, names, np.vstack(weights), priors)
