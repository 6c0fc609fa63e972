"""Scoring the occurrences of trained words, each with its own model."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topicsig.errors import OutdatedError
from topicsig.language import Language
from topicsig.language.classes import CLASSES
from topicsig.methods.scoring import LEAST_FIT, Scorer, class_weights
from topicsig.methods.table import scorer_for
from topicsig.models.model import Model
from topicsig.signatures.records import Signature
from topicsig.support.ahead import one_ahead
from topicsig.support.arrays import Ints, softmax
from topicsig.tagging.answers import CLASS_NAMES, NO_CONTEXT, UNSURE, Columns, Request, likeliest, objects
from topicsig.tagging.translator import Translator
from topicsig.text.occurrences import Occurrences
from topicsig.text.windows import FeatureRows

Loader = Callable[[str, bool], Model]
"""A word's model, with its signatures if the second argument is true."""
_GROUP = 2048  # occurrences scored at a time
_MANY_WORDS = 20
_NOTES = objects([NO_CONTEXT, UNSURE])
_OTHER_CLASS = objects([f"it is a{'n' * (name[0] == 'a')} {name} here, and no sense is" for name in CLASSES])


class _Ready(NamedTuple):
    scorer: Scorer
    classes: NDArray[np.floating]
    names: dict[str, NDArray[np.object_]]  # by the answer's field, for each sense
    signatures: Sequence[Signature] | None
    translations: Sequence[Sequence[str]]
    translator: Translator


class TrainedWords:
    """Those of one language. Each model is loaded when its word is first met."""

    def __init__(self, language: Language, words: Sequence[str], load: Loader) -> None:
        self.language, self.words, self._load = language, words, load
        self.numbers = {word: number for number, word in enumerate(words)}
        self.vocabulary = language.vocabulary()
        self.find = language.finder(self.numbers, self.vocabulary)
        self._feature_rows = FeatureRows(self.vocabulary)
        self._ready: dict[str, _Ready] = {}
        self._outdated: dict[str, str] = {}  # each such word's note

    def _prepare(self, words: Iterable[str], explain: bool) -> None:
        def load(word: str) -> Model | OutdatedError:
            try:
                return self._load(word, explain)
            except OutdatedError as error:
                return error

        ready, usable = self._ready, (word for word in words if word not in self._outdated)
        missing = [word for word in usable if word not in ready or (explain and ready[word].signatures is None)]
        models = map(load, missing)
        for word, model in zip(missing, one_ahead(models) if len(missing) > 1 else models, strict=True):
            if isinstance(model, Model):
                names = {
                    "sense": objects(model.senses),
                    "synset": objects(model.synsets),
                    "gloss": objects(model.glosses),
                }
                scorer = scorer_for(model, self._feature_rows)
                ready[word] = _Ready(
                    scorer,
                    model.classes,
                    names,
                    model.signatures if explain else None,
                    model.translations,
                    Translator(model),
                )
            else:
                self._outdated[word] = str(model)

    def fill(
        self, columns: Columns, occurrences: Occurrences, words: Ints, request: Request, least_fit: float = LEAST_FIT
    ) -> NDArray[np.bool]:
        """Answer each occurrence of these words. Returns which of them have a part of speech that no sense has."""
        columns["word"], columns["pos"] = objects(self.words)[words], CLASS_NAMES[occurrences.chances.argmax(axis=1)]
        order, misfits = np.argsort(words, kind="stable"), np.zeros(len(words), bool)
        same = np.split(order, np.flatnonzero(np.diff(words[order])) + 1) if len(order) else []
        groups = {self.words[words[rows[0]]]: rows for rows in same}
        self._prepare(groups, request.explain)
        occurrences.shares_windows = len(groups) > _MANY_WORDS
        for word, rows in groups.items():
            if word in self._outdated:
                columns["note"][rows] = self._outdated[word]
                continue
            ready = self._ready[word]
            weights, fit = class_weights(occurrences.chances[rows], ready.classes)
            misfits[rows] = fit < least_fit
            rows, weights = rows[fit >= least_fit], weights[fit >= least_fit]
            for start in range(0, len(rows), _GROUP):
                group = slice(start, start + _GROUP)
                _answer(columns, rows[group], occurrences.take(rows[group]), ready, weights[group], request)
        columns["note"][misfits] = _OTHER_CLASS[occurrences.chances[misfits].argmax(axis=1)]
        return misfits


def _answer(
    columns: Columns,
    rows: Ints,
    occurrences: Occurrences,
    ready: _Ready,
    by_class: NDArray[np.floating],
    request: Request,
) -> None:
    scores = ready.scorer(occurrences)
    values = scores.values + by_class
    chances = softmax(values)
    # The part of speech alone may leave one sense, whatever the context.
    usable = scores.usable | (softmax(by_class).max(axis=1) > 1 - LEAST_FIT)
    confidence = chances.max(axis=1).round(4) * usable
    answered = usable & (confidence >= request.min_confidence)
    # Rounding keeps the last bit of a sum, which differs from one batch size to another, out of the answer.
    ranks = np.full((len(rows), 2), -1)
    ranks[answered, : values.shape[1]] = np.argsort(-values[answered].round(5), axis=1, kind="stable")[:, :2]
    best = ranks[:, 0]
    for field, names in ready.names.items():
        columns[field][rows] = names[best]
    columns["confidence"][rows], columns["runner_up"][rows] = confidence, ready.names["sense"][ranks[:, 1]]
    columns["note"][rows] = _NOTES[usable.astype(int) + answered]
    columns["pos"][rows[answered]] = CLASS_NAMES[(occurrences.chances * ready.classes[best]).argmax(axis=1)[answered]]
    ready.translator.fill(columns, rows, occurrences, best, request.alternatives)
    for row, own in zip(rows.tolist(), chances.tolist(), strict=True) if request.alternatives else ():
        columns["senses"][row] = likeliest(ready.names["sense"][:-1].tolist(), ready.names["gloss"][:-1].tolist(), own)
    if request.explain and ready.signatures:
        columns.explain(rows, scores, ranks, ready.signatures, ready.translations)
