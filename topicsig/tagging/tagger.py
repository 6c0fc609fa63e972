"""Tagging text with trained models."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from topicsig.errors import InputError, NotFoundError, UsageError
from topicsig.files.folders import as_paths
from topicsig.files.text import Location, check_encoding
from topicsig.language import LANGUAGES, english
from topicsig.language.classes import NAME
from topicsig.language.tokens import Tokens, Vocabulary
from topicsig.lexicon.senses import headword
from topicsig.models.model import Model
from topicsig.support.arrays import Floats, Ints, runs
from topicsig.support.grouping import batches
from topicsig.table import domain
from topicsig.table.inventory import spelled
from topicsig.tagging import documents
from topicsig.tagging.all_words import AllWords
from topicsig.tagging.answers import Answer, Columns, Request
from topicsig.tagging.documents import Files, Part, Texts
from topicsig.tagging.trained import Loader, TrainedWords
from topicsig.text.occurrences import Instance, Occurrences

AllWordsMaker = Callable[[Vocabulary], AllWords]
_MOST_ADAPTED = 3_000_000  # occurrences
_MOST_TYPES = 500_000  # distinct tokens remembered
_STATED_OTHERWISE = 1e-30  # a guess at a part of speech is never this sure
_INSTANCES = 20_000  # answered at a time


class Tagger:
    """Tags every occurrence of its words. An answer depends on its own text alone. Threads may share a tagger."""

    def __init__(self, languages: Mapping[str, str], load: Loader, all_words: AllWordsMaker | None = None) -> None:
        """`languages` has the code of each word's language."""
        self.words = sorted(languages)
        self._languages, self._load, self._make_all_words = languages, load, all_words
        self._lock = threading.Lock()
        self._trained: dict[str, TrainedWords] = {}
        self._all_words: AllWords | None = None

    @classmethod
    def of(cls, models: Iterable[Model], all_words: AllWordsMaker | None = None) -> "Tagger":
        held = {model.word: model for model in models}
        return cls({word: model.language for word, model in held.items()}, lambda word, _: held[word], all_words)

    def _words_of(self, code: str) -> TrainedWords:
        if code not in self._trained or len(self._trained[code].vocabulary) > _MOST_TYPES:
            words = [word for word in self.words if self._languages[word] == code]
            self._trained[code] = TrainedWords(LANGUAGES[code], words, self._load)
        return self._trained[code]

    def _wordnet(self) -> AllWords:
        vocabulary = self._words_of(english.CODE).vocabulary
        if not self._make_all_words:
            raise NotFoundError("This has only trained words. For all words, make it with: topicsig export FILE --all")
        if self._all_words is None or self._all_words.vocabulary is not vocabulary:
            self._all_words = self._make_all_words(vocabulary)
        return self._all_words

    def tag(
        self,
        texts: Texts,
        *,
        all: bool = False,
        coarse: bool = False,
        explain: bool = False,
        min_confidence: float = 0,
        sentence: bool = False,
        alternatives: bool = False,
    ) -> Iterator[Answer]:
        """The answers in one text, or in each of many strings or `(id, string)` pairs, in order.

        With `all`, every other noun, verb, adjective, adverb and name is tagged too, with WordNet's senses, or with
        `coarse` groups of them. Below `min_confidence` there is no sense. `explain` adds the evidence, `sentence`
        the sentence, and `alternatives` the other senses and translations.
        """
        request = Request(explain, min_confidence, sentence, False, all, coarse, alternatives)
        return self.tag_parts(documents.from_texts(texts), request)

    def tag_file(
        self,
        path: Location | Iterable[Location],
        *,
        encoding: str | None = None,
        field: str | None = None,
        lines: bool = False,
        **options: Any,
    ) -> Iterator[Answer]:
        """The answers in files of any size, folders, or `-`. The `options` are those of `tag`.

        In JSON, CSV and Parquet, each record is a text, and `field` names the one that holds it. Otherwise offsets
        count the file's characters, with line ends as they are and without a byte order mark. With `lines`, each
        line is a context of its own. If some files or records cannot be read, the others are tagged, and then an
        error names them.
        """
        check_encoding(encoding)
        files = Files(as_paths(path), encoding, field, lines)
        return chain(self.tag_parts(files, Request(lines=lines, **options)), _then_raise(files))

    def tag_parts(self, parts: Iterable[Part], request: Request) -> Iterator[Answer]:
        """For the package's own readers of text."""
        request = request.checked()
        if request.all:
            with self._lock:
                self._wordnet()  # what it lacks is reported before any text is read
        elif not self.words:
            raise NotFoundError("No word has a model yet. Run `topicsig train WORD`, or tag every word with --all.")
        in_batches = documents.in_batches(parts, documents.BATCH_CHARACTERS)
        return chain.from_iterable(self._batch(batch, request).records() for batch in in_batches)

    def _batch(self, parts: list[Part], request: Request) -> Columns:
        texts, tables = [part.text for part in parts], list[Columns]()
        with self._lock:
            for code in {*self._languages.values(), *[english.CODE] * request.all}:
                if any(map(LANGUAGES[code].could_hold, texts)):
                    words = self._words_of(code)
                    tokens = _with_classes(words.language.read(texts, words.vocabulary, request.lines), parts)
                    all_words = self._wordnet() if request.all and code == english.CODE else None
                    tables += _answers(tokens, parts, request, words, all_words)
        return Columns.merged(tables)

    def answer_from_wordnet(self, instances: Sequence[Instance], *, coarse: bool = False) -> list[Answer]:
        """An answer with WordNet's senses for each given occurrence, which must state its part of speech."""
        with self._lock:
            all_words, answers = self._wordnet(), list[Answer]()
            for group in documents.instance_batches(instances):
                occurrences = Occurrences.of(group, english, all_words.vocabulary)
                numbers, sizes = all_words.table.headwords.numbers, all_words.table.sizes
                words = np.array([numbers.get(spelled(each.word), -1) for each in group])
                classes = np.minimum(occurrences.chances.argmax(axis=1), NAME - 1)
                columns = Columns.given(group, range(len(answers), len(answers) + len(group)))
                all_words.fill(
                    columns,
                    occurrences,
                    np.where(sizes[words, classes] > 0, words, -1),
                    Request(all=True, coarse=coarse),
                )
                answers += columns.records()
        return answers

    def prior_shifts(self, parts: Iterable[Part]) -> dict[str, float]:
        """What to add to the score of each of WordNet's senses, by its key, in texts like these."""
        found: list[tuple[Ints, Ints, Floats]] = []
        with self._lock:
            all_words, total = self._wordnet(), 0
            for batch in documents.in_batches(parts, documents.BATCH_CHARACTERS):
                reading = all_words.find(tokens := english.read([part.text for part in batch], all_words.vocabulary))
                reading = reading.take(np.flatnonzero((reading.words >= 0) & (reading.chances.argmax(axis=1) != NAME)))
                if len(reading.words):
                    found.append(all_words.score(Occurrences.found(english, tokens, reading), reading.words)[:3])
                if (total := total + len(reading.words)) > _MOST_ADAPTED:
                    break
        if not found:
            raise InputError("The text to adapt to has no word that WordNet knows.")
        (sizes, senses, scores), table = map(np.concatenate, zip(*found, strict=True)), all_words.table
        senses, shifts = domain.prior_shifts(
            sizes, senses, scores, np.log(table.arrays["frequencies"][senses].astype(float))
        )
        return {
            key: shift for key, shift in zip(table.keys.take(senses), shifts.round(3).tolist(), strict=True) if shift
        }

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


def _answers(
    tokens: Tokens, parts: Sequence[Part], request: Request, words: TrainedWords, all_words: AllWords | None
) -> Iterator[Columns]:
    """A trained word keeps its own senses, in those parts of speech in which it has any."""
    free = None
    if words.words:
        reading = words.find(tokens)
        occurrences = Occurrences.found(words.language, tokens, reading)
        columns = Columns.at(occurrences, parts, request)
        misfits = words.fill(columns, occurrences, reading.words, request)
        if all_words:
            columns, places = columns.take(kept := np.flatnonzero(~misfits)), occurrences.places
            free = np.delete(np.arange(len(tokens.types)), runs(places.first[kept], (places.last - places.first)[kept]))
        yield columns
    if all_words:
        reading = all_words.find(tokens, free)
        occurrences = Occurrences.found(english, tokens, reading)
        all_words.fill(columns := Columns.at(occurrences, parts, request), occurrences, reading.words, request)
        yield columns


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
    files.check()
    yield from ()
