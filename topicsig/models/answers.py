"""From scores to answers."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topicsig.errors import UsageError
from topicsig.language import english
from topicsig.models.model import Model
from topicsig.models.scoring import Scores
from topicsig.signatures.records import Signature
from topicsig.support.arrays import Floats, Ints, softmax

NO_CONTEXT = "no usable context"
UNSURE = "below the minimum confidence"
_NOTES = np.array([NO_CONTEXT, UNSURE, None], object)


class Answer(NamedTuple):
    """`text[start:end]` is the occurrence. With no `sense`, `note` says why."""

    word: str
    start: int
    end: int
    sense: str | None
    confidence: float
    runner_up: str | None
    item: int  # which of the texts it is in, from 0
    synset: str | None = None
    note: str | None = None
    evidence: Sequence[str] | None = None  # the context words that decided it, strongest first
    passage: str | None = None  # a Chinese passage behind them
    source: str | None = None


class Asked(NamedTuple):
    explain: bool
    min_confidence: float

    @classmethod
    def checked(cls, explain: bool, min_confidence: float) -> "Asked":
        if not 0 <= min_confidence <= 1:
            raise UsageError("The minimum confidence must be from 0 to 1.")
        return cls(explain, min_confidence)


class Names(NamedTuple):
    """What a model's answers name. Position -1 is no sense."""

    word: str
    senses: NDArray[np.object_]
    synsets: NDArray[np.object_]
    signatures: Sequence[Signature] | None

    @classmethod
    def of(cls, model: Model, explain: bool) -> "Names":
        senses, synsets = (
            np.array([*(name or None for name in own), None], object) for own in (model.senses, model.synsets)
        )
        return cls(model.word, senses, synsets, model.signatures if explain else None)


class Sheet:
    """A batch's answers as columns. They are filled word by word, and become records only as they are read."""

    def __init__(self, starts: Ints, ends: Ints, items: Ints, asked: Asked) -> None:
        numbers: dict[str, Any] = {"start": starts, "end": ends, "item": items, "confidence": np.zeros(len(starts))}
        self._columns = {name: numbers.get(name, np.empty(len(starts), object)) for name in Answer._fields}
        self.asked = asked

    def fill(self, rows: Ints, scores: Scores, names: Names) -> None:
        columns, several = self._columns, scores.values.shape[1] > 1
        # Rounding keeps the last bit of a sum, which differs from one batch size to another, out of the answer.
        ranks = np.argsort(-scores.values.round(5), axis=1, kind="stable")
        confidence = softmax(scores.values).max(axis=1).round(4) * scores.usable
        answered = scores.usable & (confidence >= self.asked.min_confidence)
        best, second = np.where(answered, ranks[:, 0], -1), np.where(answered & several, ranks[:, int(several)], -1)
        columns["word"][rows], columns["confidence"][rows] = names.word, confidence
        columns["sense"][rows], columns["runner_up"][rows] = names.senses[best], names.senses[second]
        columns["synset"][rows] = names.synsets[best]
        columns["note"][rows] = _NOTES[scores.usable.astype(int) + answered]
        if self.asked.explain and names.signatures:
            for number, row in zip(np.flatnonzero(answered).tolist(), rows[answered].tolist(), strict=True):
                evidence = _evidence(scores, number, best[number], second[number])
                columns["evidence"][row] = list(evidence)
                columns["passage"][row], columns["source"][row] = _passage(evidence, names.signatures[best[number]])

    def refuse(self, rows: Ints, word: str, note: str) -> None:
        self._columns["word"][rows], self._columns["note"][rows] = word, note

    def __iter__(self) -> Iterator[Answer]:
        rows = zip(*(column.tolist() for column in self._columns.values()), strict=True)
        return map(tuple.__new__, repeat(Answer), rows)


def _evidence(scores: Scores, number: int, best: int, second: int) -> dict[str, float]:
    words, parts = scores.terms(number)
    margins: Floats = parts[:, best] - parts[:, second]
    totals: dict[str, float] = {}
    for word, margin in zip(words, margins.tolist(), strict=True):
        if word and word != english.NUMBER:
            totals[word] = totals.get(word, 0) + margin
    top = sorted(totals, key=totals.__getitem__, reverse=True)[:5]
    return {word: totals[word] for word in top if totals[word] > max(0, totals[top[0]] / 10)}


def _passage(evidence: dict[str, float], signature: Signature) -> tuple[str | None, str | None]:
    """The sense's stored passage that shares most with the evidence, or else its most typical; and its source."""
    fits = [sum(evidence.get(lemma, 0) for lemma in lemmas.split()) for lemmas in signature.example_lemmas]
    if not fits:
        return None, None
    chosen = fits.index(max(fits))
    return signature.examples[chosen], signature.example_sources[chosen]
