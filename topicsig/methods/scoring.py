"""A model's scores for occurrences."""

from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from topicsig.language.classes import NAME, NOUN
from topicsig.language.tokens import Vocabulary
from topicsig.models.model import Model
from topicsig.support.arrays import Floats, Ints
from topicsig.table.lemmas import LemmaTable
from topicsig.text.occurrences import Occurrences
from topicsig.text.windows import BAG, KINDS, FeatureRows

LEAST_FIT = 0.1  # below this chance that any sense has its part of speech, an occurrence gets none
_NO_CAPITAL = 0.1  # the chance that a name is typed like a noun
_FLOOR = 1e-4
# A word's own sentence comes first: the others may shift the log odds between two senses only so far.
# Where one of them has the word too, its context is mostly that occurrence's.
_MOST_SHIFT, _MOST_SHIFT_BESIDE_ITSELF = 1.8, 0.6
_FEW_SLOTS = 3000
_LEVELS = 500  # a sense vector is rounded to whole numbers up to this, so that its products are exact in float32


class Scores(NamedTuple):
    values: Floats  # occurrences by senses; their softmax is the confidence
    usable: NDArray[np.bool]  # whether the context held anything that the model knows
    terms: Callable[[int], tuple[list[str], Floats]]  # an occurrence's words, and what each adds to each sense


class Scorer(Protocol):
    def __call__(self, occurrences: Occurrences) -> Scores: ...


def class_weights(chances: Floats, classes: Floats) -> tuple[Floats, Floats]:
    """What the occurrences' parts of speech add to each sense's score, and the chance that any sense fits them."""
    fits = (chances[:, None, :] * classes).sum(axis=2)
    weights = np.log(np.minimum(np.maximum(fits, _NO_CAPITAL * chances[:, [NOUN]] * classes[:, NAME]), 1) + _FLOOR)
    return weights - weights.max(axis=1, keepdims=True), (chances * classes.any(axis=0)).sum(axis=1)


class _TableWeights:
    """Each lemma's weights, as its vector in the shared table times the senses' vectors."""

    def __init__(self, model: Model, table: LemmaTable, vocabulary: Vocabulary) -> None:
        self._table, self._vocabulary, self._own = table, vocabulary, vocabulary.numbers[model.word]
        vectors = model.vectors[:, : table.cells.shape[1]]
        step = np.abs(vectors).max(initial=1e-9) / _LEVELS
        self._vectors, self._scale = np.rint(vectors.T / step), np.float32(step * table.scale)

    def __call__(self, lemmas: Ints) -> tuple[Floats, NDArray[np.bool]]:
        """Their weights, and whether the table has each. The word itself has none."""
        which: Ints
        if lemmas.size < _FEW_SLOTS:
            used, which = np.unique(lemmas, return_inverse=True)
        else:  # in time that grows with the vocabulary, but with no sorting
            numbers = np.zeros(len(self._vocabulary.numbers), np.int32)
            numbers[lemmas] = 1
            used = np.flatnonzero(numbers > 0)
            numbers[used] = np.arange(len(used))
            which = numbers.take(lemmas)
        rows = np.where(used == self._own, -1, self._table.rows_of_lemmas(used, self._vocabulary))
        weights = self._table.cells.take(rows, axis=0).astype(np.float32) @ self._vectors * self._scale
        return weights.take(which, axis=0), (rows >= 0).take(which)


class WindowScorer:
    def __init__(self, model: Model, feature_rows: FeatureRows) -> None:
        self._feature_rows, self._bias, self._decay = feature_rows, model.bias, model.settings.get("decay", True)
        self._ids = feature_rows.encode(model.features)
        self._lemma = feature_rows.vocabulary.numbers[model.word]
        self._weights = np.vstack([np.zeros((1, len(model.senses)), np.float32), model.weights])
        self._by_table = model.table and _TableWeights(
            model, model.table.lemmas(model.language), feature_rows.vocabulary
        )

    def __call__(self, occurrences: Occurrences) -> Scores:
        windows = occurrences.windows
        rows, (values, changes) = self._feature_rows.rows(self._ids, windows.ids), windows.values(self._decay)
        weights, known = self._weights.take(rows, axis=0), rows[:, BAG] > 0
        if self._by_table:
            more, in_table = self._by_table(windows.lemmas)
            weights[:, BAG] += more
            known |= in_table
        shifts = (changes[:, None, :] @ weights[:, BAG])[:, 0]
        again = ((windows.lemmas == self._lemma) & ~windows.own).any(axis=1)
        limits = np.where(again, _MOST_SHIFT_BESIDE_ITSELF, _MOST_SHIFT).astype(np.float32)
        values[:, BAG] += changes * (limits / np.maximum(np.ptp(shifts, axis=1), limits))[:, None]

        def terms(number: int) -> tuple[list[str], Floats]:
            words = occurrences.tokens.vocabulary.words()
            names = [words[lemma] for lemma in (windows.ids[number, :-1] // KINDS).tolist()]
            return names, (weights[number] * values[number, :, None])[:-1]

        return Scores((values[:, None, :] @ weights)[:, 0] + self._bias, np.asarray(known.any(axis=1)), terms)


Extractor = Callable[[Occurrences, dict[str, Any]], list[dict[str, float]]]


class NamedScorer:
    """For features that are made one occurrence at a time. A name ends with the word that it stands for."""

    def __init__(self, model: Model, extract: Extractor) -> None:
        self._settings, self._weights, self._bias, self._extract = (model.settings, model.weights, model.bias, extract)
        self._rows = dict(zip(model.features, count()))

    def __call__(self, occurrences: Occurrences) -> Scores:
        found = self._extract(occurrences, self._settings)
        known = [{name: value for name, value in row.items() if name in self._rows} for row in found]

        def parts(number: int) -> Floats:
            row = known[number]
            weights: Floats = self._weights[[self._rows[name] for name in row]]
            return weights * np.fromiter(row.values(), np.float64)[:, None]

        def terms(number: int) -> tuple[list[str], Floats]:
            tags = ("tag", "class", "given:tag", "pair", "given:pair")
            return ["" if name.startswith(tags) else name.partition(" ")[2] for name in known[number]], parts(number)

        values = np.array([parts(number).sum(axis=0) for number in range(len(known))]) + self._bias
        return Scores(values, np.array(list(map(bool, found))), terms)
