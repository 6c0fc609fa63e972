"""Which of a trained sense's translations fits a context."""

import numpy as np

from topicsig.language import LANGUAGES
from topicsig.models.model import Model
from topicsig.support.arrays import Ints, unit
from topicsig.tagging.answers import ALTERNATIVES, Columns, objects
from topicsig.text.occurrences import Occurrences
from topicsig.text.windows import WIDTH

_BY_CONTEXT, _BY_ORDER = 5.0, 0.4  # in log odds: the cosine, and each place further down the sense's list
_NEAREST = np.r_[:4, WIDTH : WIDTH + 4]  # slots of the window


class Translator:
    def __init__(self, model: Model) -> None:
        self._model, self._words = model, objects([word for own in model.translations for word in own])
        self._senses = np.repeat(np.arange(len(model.senses)), list(map(len, model.translations)))
        self._priors = _BY_ORDER * (self._senses.searchsorted(self._senses) - np.arange(len(self._senses)))
        self._vectors = None
        if model.table and self._priors.any():
            [other] = (language for code, language in LANGUAGES.items() if code != model.language)
            table = model.table.lemmas(other.CODE)
            parts = ([word] if word in table.words.numbers else other.content_lemmas(word) for word in self._words[:-1])
            self._vectors = np.array(list(map(table.direction, parts)))

    def fill(self, columns: Columns, rows: Ints, occurrences: Occurrences, senses: Ints, alternatives: bool) -> None:
        """`senses` has each row's, or -1."""
        if not len(self._senses):
            return
        scores = np.where(senses[:, None] == self._senses, self._priors, -np.inf)
        if self._model.table and self._vectors is not None:
            table, windows = self._model.table.lemmas(self._model.language), occurrences.windows
            near = table.rows_of_lemmas(
                windows.lemmas[:, _NEAREST] * windows.own[:, _NEAREST], occurrences.tokens.vocabulary
            )
            contexts = unit(table.cells.take(near.T, axis=0).sum(axis=0, dtype=np.int16).astype(np.float32))
            scores += _BY_CONTEXT * np.einsum("id,td->it", contexts, self._vectors)
        columns["translation"][rows] = self._words[np.where(scores.max(axis=1) > -np.inf, scores.argmax(axis=1), -1)]
        for row, own in zip(rows.tolist(), scores, strict=True) if alternatives else ():
            others = np.argsort(-own, kind="stable")[1 : 1 + ALTERNATIVES]
            columns["translations"][row] = self._words[others[own[others] > -np.inf]].tolist()
