"""Tagging text with trained models."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, repeat
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from topicsig.arrays import Floats, Ints, softmax
from topicsig.errors import NotFoundError, UsageError
from topicsig.files.text import Location, stream_text
from topicsig.grouping import by_word
from topicsig.language import english
from topicsig.language.chinese import has_chinese
from topicsig.lexicon.senses import headword
from topicsig.models import occurrences as places
from topicsig.models.methods import scorer_for
from topicsig.models.model import Model
from topicsig.models.occurrences import Instance, Occurrences
from topicsig.models.scoring import Scorer, Scores, Scratch
from topicsig.models.windows import Tokens, Vocabulary
from topicsig.signatures.records import Signature

NO_CONTEXT = "no usable context"
UNSURE = "below the minimum confidence"
_GROUP = 4096  # occurrences scored at a time
_MOST_TOKENS = 1_000_000  # distinct ones remembered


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


class _Ready(NamedTuple):
    scorer: Scorer
    senses: list[str]
    synsets: list[str]
    signatures: Sequence[Signature] | None


class _Asked(NamedTuple):
    explain: bool
    min_confidence: float


class Tagger:
    """Tags every occurrence of its words. Each model is loaded when its word is first met.

    An answer depends on its own context alone. Threads may share a tagger.
    """

    def __init__(self, words: Iterable[str], load: Callable[[str, bool], Model]) -> None:
        """`load` gives a word's model, with its signatures if the second argument is true."""
        self.words = sorted(words)
        self._load = load
        self._chinese = [word for word in self.words if has_chinese(word)]
        self._lock = threading.Lock()
        self._reset()

    @classmethod
    def of(cls, models: Iterable[Model]) -> "Tagger":
        held = {model.word: model for model in models}
        return cls(held, lambda word, _: held[word])

    def _reset(self) -> None:
        self._scratch = Scratch(Vocabulary(self.words))
        self._ready: dict[str, _Ready] = {}

    def _model(self, word: str, explain: bool) -> _Ready:
        if word not in self._ready or (explain and self._ready[word].signatures is None):
            model = self._load(word, explain)
            signatures = model.signatures if explain else None
            self._ready[word] = _Ready(scorer_for(model, self._scratch), model.senses, list(model.synsets), signatures)
        return self._ready[word]

    def tag(self, texts: str | Iterable[str], *, explain: bool = False, min_confidence: float = 0) -> Iterator[Answer]:
        """The answers in one text, or in each of many, in order."""
        asked = _ask(explain, min_confidence)
        batch: list[str] = []
        size = done = 0
        for text in [texts] if isinstance(texts, str) else texts:
            if not isinstance(text, str):
                raise UsageError(f"Text {done + len(batch)} is a {type(text).__name__}, not a string.")
            if size + len(text) > places.BATCH_CHARACTERS:
                yield from self._batch(batch, done, 0, asked)
                batch, size, done = [], 0, done + len(batch)
            if len(text) > places.BATCH_CHARACTERS:
                pieces = (text[at : at + (1 << 20)] for at in range(0, len(text), 1 << 20))
                yield from self._running(pieces, done, asked, False)
                done += 1
            else:
                batch.append(text)
                size += len(text) + 1
        yield from self._batch(batch, done, 0, asked)

    def tag_file(
        self,
        path: Location,
        *,
        encoding: str | None = None,
        lines: bool = False,
        explain: bool = False,
        min_confidence: float = 0,
    ) -> Iterator[Answer]:
        """The answers in a text file of any size, or in `-`. With `lines`, each line is a context of its own.

        Offsets count the file's characters, with line ends as they are and without a byte order mark.
        """
        return self._running(stream_text(path, encoding), 0, _ask(explain, min_confidence), lines)

    def _running(self, chunks: Iterable[str], item: int, asked: _Asked, lines: bool) -> Iterator[Answer]:
        offset = 0
        for block in places.blocks(chunks, lines):
            yield from self._batch([block], item, offset, asked, lines)
            offset += len(block)

    def _batch(self, texts: list[str], item: int, offset: int, asked: _Asked, lines: bool = False) -> list[Answer]:
        text = " ".join(texts)
        origins = np.fromiter(accumulate((len(each) + 1 for each in texts), initial=0), np.int64)
        breaks = [
            origin + at
            for origin, each in zip(origins.tolist(), texts, strict=False)
            if "\n" in each
            for at in places.context_starts(each, lines)
            if at < len(each)
        ]
        bounds = np.union1d(origins, breaks).astype(np.int64)
        with self._lock:
            if len(self._scratch.vocabulary) > _MOST_TOKENS:
                self._reset()
            tokens = Tokens(text, self._scratch.vocabulary)
            words, starts, ends = self._find(text, tokens)
            spans, items = places.spans_of(starts, ends, bounds), origins.searchsorted(starts, "right") - 1
            counted = tokens.places(spans)
            shown = np.column_stack([spans[:, :2] - origins[items, None] + offset, items + item])
            order = np.argsort(words, kind="stable")
            answers: list[Answer] = []
            for same in np.split(order, np.flatnonzero(np.diff(words[order])) + 1) if len(order) else ():
                word = self.words[words[same[0]]]
                for at in range(0, len(same), _GROUP):
                    group = same[at : at + _GROUP]
                    windows = None if word in self._chinese else tokens.windows(counted[group])
                    answers += self._answer(word, Occurrences(text, spans[group], windows), shown[group], asked)
        return list(map(answers.__getitem__, np.argsort(starts[order], kind="stable").tolist()))

    def _find(self, text: str, tokens: Tokens) -> Ints:
        """Three rows: each occurrence's word, start and end."""
        hits = np.flatnonzero(tokens.targets >= 0)
        found = np.array([tokens.targets[hits], tokens.starts[hits], tokens.ends[hits]], np.int64)
        if self._chinese and has_chinese(text):
            rows = [
                (self.words.index(self._chinese[n]), *span) for n, *span in places.find_chinese(text, self._chinese)
            ]
            found = np.hstack([found, np.array(rows, np.int64).reshape(-1, 3).T])
        return found

    def answer(
        self, instances: Iterable[Instance], *, explain: bool = False, min_confidence: float = 0
    ) -> list[Answer]:
        """An answer for each given occurrence, whose whole text is its context."""
        instances, asked = list(instances), _ask(explain, min_confidence)
        for number, instance in enumerate(instances):
            if not 0 <= instance.start < instance.end <= len(instance.text):
                raise UsageError(f"Instance {number} has no text from {instance.start} to {instance.end}.")
        answers: list[Answer] = []
        with self._lock:
            for name, same in by_word(range(len(instances)), lambda number: instances[number].word).items():
                if (word := headword(name)) not in self.words:
                    raise NotFoundError(f"There is no model for {word!r}. Run: topicsig train {word}")
                for at in range(0, len(same), _GROUP):
                    group = same[at : at + _GROUP]
                    found = Occurrences.of([instances[number] for number in group], self._scratch.vocabulary)
                    shown = np.array([(instances[number].start, instances[number].end, number) for number in group])
                    answers += self._answer(word, found, shown, asked)
        return sorted(answers, key=attrgetter("item"))

    def _answer(self, word: str, found: Occurrences, shown: Ints, asked: _Asked) -> list[Answer]:
        model = self._model(word, asked.explain)
        scores = model.scorer(found)
        # Rounding keeps the last bit of a sum, which differs from one batch size to another, out of the answer.
        ranks = np.argsort(-scores.values.round(5), axis=1, kind="stable")
        confidence = softmax(scores.values).max(axis=1).round(4) * scores.usable
        answered = scores.usable & (confidence >= asked.min_confidence)
        best = np.where(answered, ranks[:, 0], -1)
        second = np.where(answered & (len(model.senses) > 1), ranks[:, min(1, len(model.senses) - 1)], -1)
        senses = np.array([*model.senses, None], object)
        synsets = np.array([*(synset or None for synset in model.synsets), None], object)
        notes = np.array([NO_CONTEXT, UNSURE, None], object)[scores.usable.astype(int) + answered]
        starts, ends, items = shown.T.tolist()
        columns = (senses[best].tolist(), confidence.tolist(), senses[second].tolist(), items, synsets[best].tolist())
        rows = zip(repeat(word), starts, ends, *columns, notes.tolist(), repeat(None), repeat(None), repeat(None))
        answers: list[Answer] = list(map(tuple.__new__, repeat(Answer), rows))
        for number in np.flatnonzero(answered).tolist() if asked.explain and model.signatures else ():
            assert model.signatures
            evidence = _evidence(scores, number, best[number], second[number])
            answers[number] = _with_passage(answers[number], evidence, model.signatures[best[number]])
        return answers


def _ask(explain: bool, min_confidence: float) -> _Asked:
    if not 0 <= min_confidence <= 1:
        raise UsageError("The minimum confidence must be from 0 to 1.")
    return _Asked(explain, min_confidence)


def _evidence(scores: Scores, number: int, best: int, second: int) -> dict[str, float]:
    words, parts = scores.terms(number)
    margins: Floats = parts[:, best] - parts[:, second]
    totals: dict[str, float] = {}
    for word, margin in zip(words, margins.tolist(), strict=True):
        if word and word != english.NUMBER:
            totals[word] = totals.get(word, 0) + margin
    top = sorted(totals, key=totals.__getitem__, reverse=True)[:5]
    return {word: totals[word] for word in top if totals[word] > max(0, totals[top[0]] / 10)}


def _with_passage(answer: Answer, evidence: dict[str, float], signature: Signature) -> Answer:
    """The sense's stored passage that shares most with the evidence; failing that, its most typical."""
    answer = answer._replace(evidence=list(evidence))
    fits = [sum(evidence.get(lemma, 0) for lemma in lemmas.split()) for lemmas in signature.example_lemmas]
    if not fits:
        return answer
    chosen = fits.index(max(fits))
    return answer._replace(passage=signature.examples[chosen], source=signature.example_sources[chosen])
