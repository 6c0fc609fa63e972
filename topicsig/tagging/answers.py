"""From scores to answers."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topicsig.errors import UsageError
from topicsig.language import chinese, english
from topicsig.language.chinese.variants import spellings
from topicsig.language.classes import CLASSES
from topicsig.methods.scoring import Scores
from topicsig.signatures.records import Signature
from topicsig.support.arrays import Floats, Ints
from topicsig.tagging.documents import Part
from topicsig.text.occurrences import Instance, Occurrences

NO_CONTEXT = "no usable context"
UNSURE = "below the minimum confidence"
CLASS_NAMES = np.array([*CLASSES[:-1], None], object)
_EVIDENCE = 5  # words
ALTERNATIVES = 5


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
    file: str | None = None
    id: Any = None  # its text's
    form: str = ""  # as it stands in the text
    pos: str | None = None
    gloss: str | None = None
    sentence: str | None = None
    translation: str | None = None  # the one that fits this context
    key: str | None = None  # WordNet's sense key
    translations: Sequence[str] | None = None  # the others that fit, best first
    senses: Sequence[dict[str, Any]] | None = None  # the likeliest, each with its `sense`, `gloss` and `confidence`
    passage_span: tuple[int, int] | None = None  # where the sense's translation stands in `passage`


class Request(NamedTuple):
    """What the caller wants of each answer."""

    explain: bool = False
    min_confidence: float = 0
    sentence: bool = False
    lines: bool = False
    all: bool = False
    coarse: bool = False
    alternatives: bool = False

    def checked(self) -> Request:
        if not 0 <= self.min_confidence <= 1:
            raise UsageError("The minimum confidence must be from 0 to 1.")
        if self.coarse and not self.all:
            raise UsageError("--coarse goes with --all.")
        return self


def objects(values: Sequence[Any]) -> NDArray[np.object_]:
    """As an array to pick from, in which position -1 is None. So is an empty string."""
    return np.fromiter((*(value or None for value in values), None), object, len(values) + 1)


class Columns(dict[str, NDArray[Any]]):
    """Answers by field. They are filled a group of rows at a time, and become records only as they are read."""

    def __init__(self, count: int) -> None:
        super().__init__(confidence=np.zeros(count))
        self.count = count

    def __reduce__(self) -> tuple[Any, ...]:
        return Columns, (self.count,), None, None, iter(self.items())

    def __missing__(self, field: str) -> NDArray[Any]:
        return self.setdefault(field, np.empty(self.count, object))

    @classmethod
    def at(cls, occurrences: Occurrences, parts: Sequence[Part], request: Request) -> Columns:
        """With the fields that say where each occurrence is."""
        self, text, origins = cls(len(occurrences)), occurrences.tokens.text, occurrences.tokens.origins
        numbers = origins.searchsorted(occurrences.starts, "right") - 1
        _, items, offsets, ids, files, _ = zip(*parts, strict=True)
        shifts = (offsets - origins[:-1])[numbers]
        self.update(start=occurrences.starts + shifts, end=occurrences.ends + shifts, item=np.array(items)[numbers])
        for field, values in ("id", ids), ("file", files):
            if any(value is not None for value in values):
                self[field] = np.fromiter(values, object, len(values))[numbers]
        spans = map(slice, occurrences.starts.tolist(), occurrences.ends.tolist(), strict=True)
        self["form"] = np.fromiter(map(text.__getitem__, spans), object, self.count)
        if request.sentence:
            self["sentence"] = np.fromiter(occurrences.sentences(), object, self.count)
        return self

    @classmethod
    def given(cls, instances: Sequence[Instance], numbers: Sequence[int]) -> Columns:
        self = cls(len(instances))
        starts, ends = np.array([each[2:4] for each in instances]).T
        self.update(start=starts, end=ends, item=np.array(numbers), id=objects([each.id for each in instances])[:-1])
        self["form"] = objects([each.text[each.start : each.end] for each in instances])[:-1]
        return self

    @classmethod
    def merged(cls, tables: Sequence[Columns]) -> Columns:
        """In the order of the text."""
        if len(tables := [table for table in tables if table.count]) < 2:
            return tables[0] if tables else cls(0)
        self = cls(sum(table.count for table in tables))
        fields = {field for table in tables for field in table}
        joined = {field: np.concatenate([table[field] for table in tables]) for field in fields}
        order = np.lexsort((joined["start"], joined["item"]))
        self.update({field: column[order] for field, column in joined.items()})
        return self

    def take(self, rows: Ints) -> Columns:
        taken = Columns(len(rows))
        taken.update({field: column[rows] for field, column in self.items()})
        return taken

    def explain(
        self,
        rows: Ints,
        scores: Scores,
        ranks: Ints,
        signatures: Sequence[Signature],
        translations: Sequence[Sequence[str]],
    ) -> None:
        """`ranks` has each row's best sense, or -1, and its second best."""
        for number, (row, (best, second)) in enumerate(zip(rows.tolist(), ranks.tolist(), strict=True)):
            if best >= 0:
                words, parts = scores.terms(number)
                evidence = strongest_words(words, parts[:, best] - parts[:, second] * (second >= 0))
                self["evidence"][row] = list(evidence)
                passage, self["source"][row] = _passage(evidence, signatures[best])
                self["passage"][row] = passage
                self["passage_span"][row] = passage and _span(passage, tuple(translations[best]))

    def records(self) -> Iterator[Answer]:
        columns = (self[field].tolist() if field in self else repeat(None) for field in Answer._fields)
        return map(tuple.__new__, repeat(Answer), zip(*columns, strict=False))


def likeliest(senses: Sequence[str], glosses: Sequence[str | None], chances: Sequence[float]) -> list[dict[str, Any]]:
    ranked = sorted(zip(senses, glosses, chances, strict=True), key=lambda row: -row[2])[:ALTERNATIVES]
    return [{"sense": sense, "gloss": gloss, "confidence": round(chance, 4)} for sense, gloss, chance in ranked]


def strongest_words(words: Sequence[str], margins: Floats) -> dict[str, float]:
    """Those that speak most for the answer, given what each adds to its lead."""
    totals: dict[str, float] = {}
    for word, margin in zip(words, margins.tolist(), strict=True):
        if word and word != english.NUMBER:
            totals[word] = totals.get(word, 0) + margin
    top = sorted(totals, key=totals.__getitem__, reverse=True)[:_EVIDENCE]
    return {word: totals[word] for word in top if totals[word] > max(0, totals[top[0]] / 10)}


@lru_cache(maxsize=4096)
def _span(passage: str, translations: tuple[str, ...]) -> tuple[int, int] | None:
    """Of the longest translation in it, as a whole word if it is one there."""
    text = chinese.normalise(passage)
    bounds = {0, *accumulate(map(len, chinese.segment(text)))}
    terms = (spelling.text for term in translations for spelling in spellings(chinese.normalise(term)))
    spans = [found.span() for term in terms for found in re.finditer(re.escape(term), text)]
    return max(spans, key=lambda span: (bounds.issuperset(span), span[1] - span[0]), default=None)


def _passage(evidence: dict[str, float], signature: Signature) -> tuple[str | None, str | None]:
    """The sense's stored passage that shares most with the evidence, or else its most typical; and its source."""
    fits = [sum(evidence.get(lemma, 0) for lemma in lemmas.split()) for lemmas in signature.example_lemmas]
    if not fits:
        return None, None
    chosen = fits.index(max(fits))
    return signature.examples[chosen], signature.example_sources[chosen]
