"""A model's scores for occurrences."""

from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from topicsig.models.model import Model
from topicsig.models.occurrences import Occurrences
from topicsig.models.windows import BAG, KINDS, Vocabulary
from topicsig.support.arrays import Floats, Ints


class Scores(NamedTuple):
    values: Floats  # occurrences by senses; their softmax is the confidence
    usable: NDArray[np.bool]  # whether the context held anything that the model knows
    terms: Callable[[int], tuple[list[str], Floats]]  # an occurrence's words, and what each adds to each sense


class Scorer(Protocol):
    def __call__(self, occurrences: Occurrences) -> Scores: ...


class Scratch:
    """One table from feature ids to a model's rows, lent to each model in turn.

    A table for each model would take memory in proportion to words times models.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._table = np.zeros(0, np.int32)

    def rows(self, model_ids: Ints, ids: Ints) -> Ints:
        """For each id, its place among `model_ids` counted from 1, or 0."""
        if len(self._table) < (size := len(self.vocabulary.ids.words) * KINDS):
            self._table = np.zeros(2 * size, np.int32)
        self._table[model_ids] = np.arange(1, len(model_ids) + 1, dtype=np.int32)
        try:
            return self._table.take(ids)
        finally:
            self._table[model_ids] = 0


class WindowScorer:
    def __init__(self, model: Model, scratch: Scratch) -> None:
        self._scratch, self._bias, self._decay = scratch, model.bias, model.settings.get("decay", True)
        self._ids = scratch.vocabulary.encode(model.features)
        self._weights = np.vstack([np.zeros((1, len(model.senses)), np.float32), model.weights])

    def __call__(self, occurrences: Occurrences) -> Scores:
        windows = occurrences.windows
        assert windows is not None
        rows, values = self._scratch.rows(self._ids, windows.ids), windows.values(self._decay)
        weights = self._weights.take(rows, axis=0)

        def terms(number: int) -> tuple[list[str], Floats]:
            words = list(map(self._scratch.vocabulary.word, windows.ids[number, :-1].tolist()))
            return words, (weights[number] * values[number, :, None])[:-1]

        return Scores((values[:, None, :] @ weights)[:, 0] + self._bias, rows[:, BAG].max(axis=1) > 0, terms)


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
