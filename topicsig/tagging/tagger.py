"""Tagging text with trained models."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

import numpy as np

from topicsig.errors import InputError, NotFoundError, PartialError, UsageError
from topicsig.files.folders import as_paths
from topicsig.files.text import Location, check_encoding
from topicsig.language import LANGUAGES
from topicsig.language.tokens import Tokens
from topicsig.lexicon.senses import headword
from topicsig.models.model import Model
from topicsig.support.grouping import batches
from topicsig.tagging import documents
from topicsig.tagging.answers import Answer, Columns, Request
from topicsig.tagging.documents import Files, Part, Texts
from topicsig.tagging.trained import Loader, TrainedWords
from topicsig.text.occurrences import Instance, Occurrences

_MOST_TYPES = 500_000  # distinct tokens remembered
_STATED_OTHERWISE = 1e-30  # a guess at a part of speech is never this sure
_INSTANCES = 20_000  # answered at a time


class Tagger:
    """Tags every occurrence of its words. An answer depends on its own text alone. Threads may share a tagger."""

    def __init__(self, languages: Mapping[str, str], load: Loader) -> None:
        """`languages` has the code of each word's language."""
        self.words = sorted(languages)
        self._languages, self._load = languages, load
        self._lock = threading.Lock()
        self._trained: dict[str, TrainedWords] = {}

    @classmethod
    def of(cls, models: Iterable[Model]) -> "Tagger":
        held = {model.word: model for model in models}
        return cls({word: model.language for word, model in held.items()}, lambda word, _: held[word])

    def _words_of(self, code: str) -> TrainedWords:
        if code not in self._trained or len(self._trained[code].vocabulary) > _MOST_TYPES:
            words = [word for word in self.words if self._languages[word] == code]
            self._trained[code] = TrainedWords(LANGUAGES[code], words, self._load)
        return self._trained[code]

    def tag(
        self, texts: Texts, *, explain: bool = False, min_confidence: float = 0, sentence: bool = False
    ) -> Iterator[Answer]:
        """The answers in one text, or in each of many strings or `(id, string)` pairs, in order.

        `explain` adds the evidence to each, and `sentence` its sentence. Below `min_confidence` there is no sense.
        """
        return self.tag_parts(documents.from_texts(texts), Request(explain, min_confidence, sentence))

    def tag_file(
        self,
        path: Location | Iterable[Location],
        *,
        encoding: str | None = None,
        field: str | None = None,
        lines: bool = False,
        explain: bool = False,
        min_confidence: float = 0,
        sentence: bool = False,
    ) -> Iterator[Answer]:
        """The answers in files of any size, folders, or `-`. With `lines`, each line is a context of its own.

        In JSON, CSV and Parquet, each record is a text, and `field` names the one that holds it. Otherwise offsets
        count the file's characters, with line ends as they are and without a byte order mark.
        If some files or records cannot be read, the others are tagged, and then an error names them.
        """
        check_encoding(encoding)
        files = Files(as_paths(path), encoding, field, lines)
        return chain(self.tag_parts(files, Request(explain, min_confidence, sentence, lines)), _then_raise(files))

    def tag_parts(self, parts: Iterable[Part], request: Request) -> Iterator[Answer]:
        """For the package's own readers of text."""
        request = request.checked()
        in_batches = documents.in_batches(parts, documents.BATCH_CHARACTERS)
        return chain.from_iterable(self._batch(batch, request).records() for batch in in_batches)

    def _batch(self, parts: list[Part], request: Request) -> Columns:
        texts, tables = [part.text for part in parts], []
        with self._lock:
            for code in set(self._languages.values()):
                if any(map(LANGUAGES[code].could_hold, texts)):
                    words = self._words_of(code)
                    tokens = _with_classes(words.language.read(texts, words.vocabulary, request.lines), parts)
                    reading = words.find(tokens)
                    occurrences = Occurrences.found(words.language, tokens, reading)
                    tables.append(Columns.at(occurrences, parts, request))
                    words.fill(tables[-1], occurrences, reading.words, request)
        return Columns.merged(tables)

    def answer(
        self, instances: Iterable[Instance], *, explain: bool = False, min_confidence: float = 0
    ) -> list[Answer]:
        """An answer for each given occurrence, whose whole text is its context.

        It is taken to have one of the word's senses, unless it states a part of speech that none has.
        """
        request, instances = Request(explain, min_confidence).checked(), list(instances)
        headwords = {word: headword(word) for word in {instance.word for instance in instances}}
        for number, (word, text, start, end, *_) in enumerate(instances):
            if not 0 <= start < end <= len(text):
                raise UsageError(f"Instance {number} has no text from {start} to {end}.")
            if headwords[word] not in self._languages:
                raise NotFoundError(f"There is no model for {word!r}. Run: topicsig train {word}")
        answers: dict[int, Answer] = {}
        with self._lock:
            for code in set(self._languages.values()):
                own = (n for n, each in enumerate(instances) if self._languages[headwords[each.word]] == code)
                for numbers in batches(own, _INSTANCES):
                    words, group = self._words_of(code), [instances[number] for number in numbers]
                    occurrences = Occurrences.of(group, words.language, words.vocabulary)
                    columns = Columns.given(group, numbers)
                    which = np.array([words.numbers[headwords[each.word]] for each in group])
                    words.fill(columns, occurrences, which, request, least_fit=_STATED_OTHERWISE)
                    answers.update(zip(numbers, columns.records(), strict=True))
        return [answers[number] for number in range(len(instances))]


def _with_classes(tokens: Tokens, parts: Sequence[Part]) -> Tokens:
    known = [
        (origin + at, pos)
        for origin, part in zip(tokens.origins.tolist(), parts, strict=False)
        for at, pos in part.classes
    ]
    if known and len(tokens.starts):
        offsets, classes = np.array(known).T
        numbers = np.minimum(tokens.starts.searchsorted(offsets), len(tokens.starts) - 1)
        aligned = tokens.starts[numbers] == offsets
        tokens.stated = np.full(len(tokens.starts), -1)
        tokens.stated[numbers[aligned]] = classes[aligned]
    return tokens


def _then_raise(files: Files) -> Iterator[Answer]:
    if files.problems:
        raise InputError(files.problems[0]) if len(files.problems) == 1 else PartialError(files.problems, None)
    yield from ()
