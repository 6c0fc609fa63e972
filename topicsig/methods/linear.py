"""`linear`: logistic regression on the words around the target, and on their vectors in the concept space.

For Chinese, the weights on vectors are turned into weights on words. English uses the shared table.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from topicsig.language import chinese
from topicsig.language.tokens import Analysed
from topicsig.methods.labels import INTERCEPT, Labels, labels_of, logistic_regression
from topicsig.methods.scoring import WindowScorer
from topicsig.methods.table import BUILDS_ON
from topicsig.methods.training_data import Options, TrainingData
from topicsig.models.model import Model
from topicsig.signatures.translation import BilingualSpace
from topicsig.support.arrays import Floats, feature_matrix
from topicsig.table.shared import SharedTable
from topicsig.text.occurrences import Instance, Occurrences, has_context
from topicsig.text.windows import FeatureRows

# Each group's value, chosen by cross-validation on the training files. A higher value is a weaker penalty.
CHINESE = {"character": 1.3, "sided": 1.1, "place": 1.0, "tag": 1.0, "clause": 0.6, "object": 3.0, "vector": 4.8}
ENGLISH = {"word": 3.0, "place": 1.0, "vector": 3.2, "unlabelled": 0.15}
_MANY_LABELS = 60
_ENOUGH_ALONE = 3  # labels a sense: with fewer, a Chinese word too builds on its unlabelled model
_FOLDED_WORDS = 30_000
_NO_NAMES = 6  # how much more the labels may make of the unlabelled scores when its names are not theirs
_SIDES = {-1: "left", 1: "right"}
_CLAUSE_END = set("，。；！？：,;")


def chinese_features(context: Analysed) -> dict[str, float]:
    found: dict[str, float] = {}

    def add(group: str, name: str, share: float = 1.0) -> None:
        found[name] = max(found.get(name, 0), CHINESE[group] * share)

    pairs = list(zip(context.words, context.tags, strict=True))
    sides = {-1: pairs[: context.target][::-1], 1: pairs[context.target + 1 :]}
    length = sum(1 / (1 + distance / 4) ** 2 for side in sides.values() for distance in range(len(side))) ** 0.5
    for sign, side in sides.items():
        in_clause = True
        for distance, (word, tag) in enumerate(side):
            name = f"{_SIDES[sign]} {word}"
            found[name] = found.get(name, 0) + CHINESE["vector"] / (1 + distance / 4) / length
            for character in word:
                add("character", f"character {character}", 1 / (1 + distance / 4))
                add("sided", f"character-{_SIDES[sign]} {character}", 1 / (1 + distance / 2))
            if distance < 2:
                add("place", f"word{sign * (distance + 1):+} {word}")
            if distance == 0:
                add("place", f"edge{sign:+} {word[0 if sign > 0 else -1]}")
                add("tag", f"tag{sign:+} {tag}")
                add("tag", f"class{sign:+} {tag[0]}")
            if in_clause := in_clause and word not in _CLAUSE_END:
                if distance < 6:
                    add("clause", f"tag-{_SIDES[sign]} {tag}")
                if sign > 0 and tag in ("n", "nz", "vn", "an", "ns", "nr", "nt", "ng"):
                    add("object", f"object {word[-1]}", 1 / (1 + distance / 3))
    return found


def extract(occurrences: Occurrences, settings: dict[str, Any]) -> list[dict[str, float]]:
    return [chinese_features(c) if has_context(c) else {} for c in occurrences.analyses()]


def _learn_chinese(word: str, occurrences: Occurrences, labels: Labels, bilingual: BilingualSpace) -> Model:
    names, matrix = feature_matrix(extract(occurrences, {}))
    space = bilingual.space
    # "left 医院" and "right 医院" have no weight of their own. They act through the word's vector.
    parts = [name.partition(" ") for name in names]
    sided = np.array([[side == name for name in _SIDES.values()] for side, _, _ in parts], float).reshape(-1, 2)
    vectors = np.array(
        [space.vector(rest) if any(row) else space.vector("") for (_, _, rest), row in zip(parts, sided, strict=True)]
    )
    left, right = (matrix @ (vectors.reshape(len(names), space.vectors.shape[1]) * side[:, None]) for side in sided.T)
    plain = (matrix * ~sided.any(axis=1)).tocsr()
    kernel = (plain @ plain.T).toarray() + left @ left.T + right @ right.T + (left + right) @ (left + right).T
    duals = logistic_regression(kernel + INTERCEPT**2, labels)

    table = dict(zip(names, plain.T @ duals, strict=True))
    seen = (space.positions.get(rest, 0) for (_, _, rest), row in zip(parts, sided, strict=True) if any(row))
    folded = sorted({*range(_FOLDED_WORDS), *seen} & {*range(len(space.words))})
    for side, own in zip(_SIDES.values(), (left, right), strict=True):
        weights = space.vectors[folded] @ ((own + left + right).T @ duals)
        table.update(zip((f"{side} {space.words[position]}" for position in folded), weights, strict=True))
    bias = INTERCEPT**2 * duals.sum(axis=0)
    return Model(
        word, "linear", labels.senses, {"features": "linear"}, list(table), np.array(list(table.values())), bias
    )


def on_windows(occurrences: Occurrences, labels: Labels, base: Model, table: SharedTable) -> Model:
    """From the words of the windows, their vectors, and the scores of a model that has no table or this one."""
    word = base.word
    vocabulary = occurrences.tokens.vocabulary
    lemmas = table.lemmas(occurrences.language.CODE)
    names, matrix = occurrences.windows.matrix(vocabulary)
    scale = np.array([ENGLISH["place"] if " " in name else ENGLISH["word"] * (name != word) for name in names])
    plain = (matrix * scale).tocsr()
    summed = ENGLISH["vector"] * (matrix * (scale > 0)) @ lemmas.vectors(lemmas.rows(names))
    kernel = (plain @ plain.T).toarray() + summed @ summed.T + INTERCEPT**2
    # Where the labels use the unlabelled model's sense names, its scores are the starting point.
    # Either way they are features too, so that the labels can say which of its senses is which.
    first = WindowScorer(base, FeatureRows(vocabulary))(occurrences).values
    start = np.equal.outer(base.senses, labels.senses).astype(float)
    centring = (
        ENGLISH["unlabelled"] * (1 if start.any() else _NO_NAMES) * (np.eye(len(base.senses)) - 1 / len(base.senses))
    )
    scores = first @ centring
    # A few labels would be wasted on fitting only what it gets wrong, so they see little of its scores.
    seen = len(first) / (len(first) + _MANY_LABELS)
    duals = logistic_regression(kernel + scores @ scores.T, labels, seen * first @ start)
    mixing: Floats = start + centring @ scores.T @ duals

    features, weights = base.plus(names, (plain.T @ duals) * scale[:, None], mixing)
    vectors = ENGLISH["vector"] * duals.T @ summed + (mixing.T @ base.vectors if base.table else 0)
    bias = base.bias @ mixing + INTERCEPT**2 * duals.sum(axis=0)
    model = Model(word, "linear", labels.senses, {"features": "window"}, features, weights, bias, vectors, table=table)
    described = ("signatures", "synsets", "pos", "glosses", "translations") if labels.senses == base.senses else ()
    return replace(model, **{name: getattr(base, name) for name in described})


def learn(occurrences: Occurrences, instances: Sequence[Instance], data: TrainingData, options: Options) -> Model:
    word, labels, bilingual = instances[0].word, labels_of(instances), data.bilingual()
    if not bilingual.space.words:
        data.warn("No corpus is ingested. With one, `linear` also learns from words like those in the examples.")
    base = data.unlabelled(word, BUILDS_ON["linear"])
    same_names = base is not None and set(labels.senses) <= set(base.senses)
    is_few = base is not None and len(instances) < _ENOUGH_ALONE * len(base.senses)
    if occurrences.language is chinese and not (same_names and is_few):
        model = _learn_chinese(word, occurrences, labels, bilingual)
    else:
        if base and same_names:
            labels = labels_of(instances, base.senses)  # a sense with no example yet is still a sense
        base = base or Model(word, "", ["none"], {}, [], np.zeros(0), np.zeros(1))
        model = on_windows(occurrences, labels, base, base.table or data.table())
    model.settings |= {"examples": len(instances), "sentences": bilingual.space.sentences}
    return model
