"""Answers for every word, with WordNet's senses."""

from typing import Protocol

import numpy as np

from topicsig.language import english
from topicsig.language.classes import CLASSES, NAME
from topicsig.language.english.morphology import lemmas
from topicsig.language.tokens import Vocabulary
from topicsig.support.arrays import Floats, Ints, distinct, run_argmax, run_softmax
from topicsig.table.senses import Candidates, Chosen, SenseTable
from topicsig.tagging.answers import (
    ALTERNATIVES,
    CLASS_NAMES,
    UNSURE,
    Columns,
    Request,
    likeliest,
    objects,
    strongest_words,
)
from topicsig.text.occurrences import Occurrences

_TIE_BREAK = 1e6
_LEAST_FIT = 0.03  # of a translation that is given as a runner-up
_UNLISTED = objects([f"WordNet has no such {name}" for name in CLASSES])


class Rescorer(Protocol):
    """A method that improves on the table's own scores."""

    def senses(self, occurrences: Occurrences, candidates: Candidates) -> Candidates: ...

    def translations(self, occurrences: Occurrences, chosen: Chosen) -> Chosen: ...


def _lemma(form: str, pos: int) -> str:
    """Of a word that WordNet lacks."""
    word = form.lower()
    return word if pos == NAME else next((base for base, own in lemmas(word) if own == pos), word)


class AllWords:
    def __init__(self, table: SenseTable, vocabulary: Vocabulary, rescorer: Rescorer | None = None) -> None:
        self.table, self.vocabulary, self._rescorer = table, vocabulary, rescorer
        self.find = english.finder(table.headwords.numbers, vocabulary, table.dictionary)
        self._groups: dict[int, tuple[str, str]] = {}

    def score(self, occurrences: Occurrences, words: Ints) -> Candidates:
        candidates = self.table.score(occurrences, words, occurrences.chances.argmax(axis=1))
        return self._rescorer.senses(occurrences, candidates) if self._rescorer else candidates

    def fill(self, columns: Columns, occurrences: Occurrences, words: Ints, request: Request) -> None:
        """`words` has each occurrence's headword, or -1."""
        table, classes = self.table, occurrences.chances.argmax(axis=1)
        columns["word"], columns["pos"] = table.headwords.take(words), CLASS_NAMES[classes]
        unlisted, rows = np.flatnonzero(words < 0), np.flatnonzero(words >= 0)
        columns["note"][unlisted] = _UNLISTED[classes[unlisted]]
        columns["word"][unlisted] = list(
            map(_lemma, columns["form"][unlisted], classes[unlisted].tolist(), strict=True)
        )
        if not len(rows):
            return
        occurrences = occurrences.take(rows)
        candidates = self.score(occurrences, words[rows])
        sizes, senses = candidates.sizes, candidates.senses
        chances, classes_of = run_softmax(candidates.scores, sizes), np.arange(len(senses))
        ranking = chances
        if request.coarse:
            classes_of = classes_of + table.groups(senses) - senses
            chances = np.bincount(classes_of, chances).astype(np.float64)[classes_of]
            ranking = chances + ranking / _TIE_BREAK  # the likeliest group, and its likeliest sense
        best = run_argmax(ranking, sizes)
        rest = np.where(classes_of == np.repeat(classes_of[best], sizes), -1, ranking)
        second = run_argmax(rest, sizes)
        second[rest[second] < 0] = -1
        # A wrong part of speech is a wrong sense too.
        confidence = (chances[best] * occurrences.chances.max(axis=1)).astype(np.float64).round(4)
        columns["confidence"][rows] = confidence
        sure = np.flatnonzero(confidence >= request.min_confidence)
        columns["note"][rows[confidence < request.min_confidence]] = UNSURE
        self._name(columns, rows[sure], senses[best[sure]], np.where(second < 0, -1, senses[second])[sure], request)
        chosen = table.translate(senses[best[sure]], candidates.contexts.vectors[sure])
        if self._rescorer:
            chosen = self._rescorer.translations(occurrences.take(sure), chosen)
        self._translate(columns, rows[sure], chosen, request)
        if request.alternatives:
            self._list_senses(columns, rows, candidates, chances, request)
        for number in sure.tolist() if request.explain else ():
            columns["evidence"][rows[number]] = self._evidence(candidates, number, best[number], second[number])

    def _group(self, first: int) -> tuple[str, str]:
        """Its name and its synsets."""
        table = self.table
        if first not in self._groups:
            self._groups[first] = table.group_name(first), " ".join(table.ids.take(table.synsets[table.members(first)]))
        return self._groups[first]

    def _names(self, senses: Ints, coarse: bool, field: int = 0) -> np.ndarray:
        """Of fine senses, their keys. Of coarse ones, a field of `_group`. Sense -1 has none."""
        if not coarse:
            return self.table.keys.take(senses)
        firsts = np.where(senses < 0, -1, self.table.groups(senses))
        groups = distinct(firsts)
        of_groups = objects([self._group(first)[field] if first >= 0 else "" for first in groups.tolist()])
        values: np.ndarray = of_groups[groups.searchsorted(firsts)]
        return values

    def _name(self, columns: Columns, rows: Ints, senses: Ints, seconds: Ints, request: Request) -> None:
        table, synsets = self.table, self.table.synsets[senses]
        columns["key"][rows], columns["gloss"][rows] = table.keys.take(senses), table.glosses.take(synsets)
        columns["sense"][rows] = self._names(senses, True) if request.coarse else columns["key"][rows]
        columns["synset"][rows] = self._names(senses, True, 1) if request.coarse else table.ids.take(synsets)
        columns["runner_up"][rows] = self._names(seconds, request.coarse)

    def _translate(self, columns: Columns, rows: Ints, chosen: Chosen, request: Request) -> None:
        sizes, words, scores, fits = chosen
        rows, sizes, names = rows[sizes > 0], sizes[sizes > 0], self.table.chinese.words
        if len(rows):
            columns["translation"][rows] = names.take(words[run_argmax(scores, sizes)])
        if request.alternatives:
            order = np.lexsort((-scores, np.repeat(rows, sizes)))
            ranked = np.where(fits[order] >= _LEAST_FIT, names.take(words[order]), "").tolist()
            for row, end, size in zip(rows.tolist(), np.cumsum(sizes).tolist(), sizes.tolist(), strict=True):
                columns["translations"][row] = list(filter(None, ranked[end - size + 1 : end]))[:ALTERNATIVES]

    def _list_senses(
        self, columns: Columns, rows: Ints, candidates: Candidates, chances: Floats, request: Request
    ) -> None:
        table, senses = self.table, candidates.senses
        shown = np.flatnonzero((table.groups(senses) == senses) | (not request.coarse))
        glossed = table.arrays["exemplars"][senses[shown]] if request.coarse else senses[shown]
        names = self._names(senses[shown], request.coarse).tolist()
        glosses = table.glosses.take(table.synsets[glossed]).tolist()
        bounds, values = shown.searchsorted(np.append(0, np.cumsum(candidates.sizes))).tolist(), chances[shown].tolist()
        for row, low, high in zip(rows.tolist(), bounds, bounds[1:], strict=False):
            columns["senses"][row] = likeliest(names[low:high], glosses[low:high], values[low:high])

    def _evidence(self, candidates: Candidates, number: int, best: int, second: int) -> list[str]:
        if second < 0:
            return []
        table, (_, words, rows) = self.table, candidates.contexts
        cells = slice(*words.indptr[number : number + 2])
        first, other = table.vectors(table.synsets[candidates.senses[[best, second]]])
        own = rows[words.indices[cells]]
        margins = words.data[cells] * (table.english.vectors(own) @ (first - other))
        return list(strongest_words(table.english.words.take(own).tolist(), margins))
