"""Tagging text with trained models."""

import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

import numpy as np

from topicsig.errors import NotFoundError, OutdatedError, UsageError
from topicsig.files.text import Location, stream_text
from topicsig.language.chinese import has_chinese
from topicsig.lexicon.senses import headword
from topicsig.models import occurrences as places
from topicsig.models.answers import Answer, Asked, Names, Sheet
from topicsig.models.methods import scorer_for
from topicsig.models.model import Model
from topicsig.models.occurrences import Instance, Occurrences
from topicsig.models.scoring import Scorer, Scratch
from topicsig.models.windows import Tokens, Vocabulary
from topicsig.support.ahead import one_ahead
from topicsig.support.arrays import Ints
from topicsig.support.grouping import by_word

_GROUP = 4096  # occurrences scored at a time
_MOST_TOKENS = 1_000_000  # distinct ones remembered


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
        self._ready: dict[str, tuple[Scorer, Names]] = {}
        self._outdated: dict[str, str] = {}  # each such word's note

    def _prepare(self, words: Iterable[str], explain: bool) -> None:
        def load(word: str) -> Model | OutdatedError:
            try:
                return self._load(word, explain)
            except OutdatedError as error:
                return error

        ready, usable = self._ready, (word for word in words if word not in self._outdated)
        missing = [word for word in usable if word not in ready or (explain and ready[word][1].signatures is None)]
        models = map(load, missing)
        for word, model in zip(missing, one_ahead(models) if len(missing) > 1 else models, strict=True):
            if isinstance(model, Model):
                ready[word] = scorer_for(model, self._scratch), Names.of(model, explain)
            else:
                self._outdated[word] = str(model)

    def _fill(self, sheet: Sheet, rows: Ints, word: str, found: Occurrences) -> None:
        if word in self._outdated:
            sheet.refuse(rows, word, self._outdated[word])
        else:
            scorer, names = self._ready[word]
            sheet.fill(rows, scorer(found), names)

    def tag(self, texts: str | Iterable[str], *, explain: bool = False, min_confidence: float = 0) -> Iterator[Answer]:
        """The answers in one text, or in each of many, in order."""
        asked = Asked.checked(explain, min_confidence)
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
        return self._running(stream_text(path, encoding), 0, Asked.checked(explain, min_confidence), lines)

    def _running(self, chunks: Iterable[str], item: int, asked: Asked, lines: bool) -> Iterator[Answer]:
        offset = 0
        for block in places.blocks(chunks, lines):
            yield from self._batch([block], item, offset, asked, lines)
            offset += len(block)

    def _batch(self, texts: list[str], item: int, offset: int, asked: Asked, lines: bool = False) -> Sheet:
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
            shift = offset - origins[items]
            sheet, order = Sheet(starts + shift, ends + shift, items + item, asked), np.argsort(words, kind="stable")
            parts = np.split(order, np.flatnonzero(np.diff(words[order])) + 1) if len(order) else []
            groups = {self.words[words[same[0]]]: same for same in parts}
            self._prepare(groups, asked.explain)
            for word, same in groups.items():
                for at in range(0, len(same), _GROUP):
                    rows = same[at : at + _GROUP]
                    windows = None if has_chinese(word) else tokens.windows(counted.take(rows, axis=0))
                    self._fill(sheet, rows, word, Occurrences(text, spans.take(rows, axis=0), windows))
        return sheet

    def _find(self, text: str, tokens: Tokens) -> Ints:
        """Three rows: each occurrence's word, start and end, in the text's order."""
        hits = np.flatnonzero(tokens.targets >= 0)
        found = np.array([tokens.targets[hits], tokens.starts[hits], tokens.ends[hits]], np.int64)
        if self._chinese and has_chinese(text):
            rows = [
                (self.words.index(self._chinese[n]), *span) for n, *span in places.find_chinese(text, self._chinese)
            ]
            found = np.hstack([found, np.array(rows, np.int64).reshape(-1, 3).T])
            found = found[:, np.argsort(found[1], kind="stable")]
        return found

    def answer(
        self, instances: Iterable[Instance], *, explain: bool = False, min_confidence: float = 0
    ) -> list[Answer]:
        """An answer for each given occurrence, whose whole text is its context."""
        instances, asked = list(instances), Asked.checked(explain, min_confidence)
        for number, instance in enumerate(instances):
            if not 0 <= instance.start < instance.end <= len(instance.text):
                raise UsageError(f"Instance {number} has no text from {instance.start} to {instance.end}.")
        starts, ends = np.array([(instance.start, instance.end) for instance in instances], int).reshape(-1, 2).T
        sheet = Sheet(starts, ends, np.arange(len(instances)), asked)
        with self._lock:
            for name, same in by_word(range(len(instances)), lambda number: instances[number].word).items():
                if (word := headword(name)) not in self.words:
                    raise NotFoundError(f"There is no model for {word!r}. Run: topicsig train {word}")
                self._prepare([word], explain)
                for at in range(0, len(same), _GROUP):
                    rows = same[at : at + _GROUP]
                    found = Occurrences.of([instances[row] for row in rows], self._scratch.vocabulary)
                    self._fill(sheet, np.array(rows), word, found)
        return list(sheet)
