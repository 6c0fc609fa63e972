"""Tagging text with trained models."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import batched, chain, repeat
from typing import Any

import numpy as np

from topicsig.errors import InputError, NotFoundError, UsageError
from topicsig.files.folders import as_paths
from topicsig.files.text import Location, check_encoding
from topicsig.language.tokens import Vocabulary
from topicsig.lexicon.senses import headword
from topicsig.models.model import Model
from topicsig.support.ahead import MOST_THREADS, in_threads, raising_last
from topicsig.support.arrays import Floats, Ints
from topicsig.support.grouping import grouped_by
from topicsig.support.processes import enough_workers, in_order
from topicsig.table import domain
from topicsig.tagging import documents
from topicsig.tagging.all_words import AllWords
from topicsig.tagging.answers import Answer, Columns, Request
from topicsig.tagging.documents import Files, Part, Texts
from topicsig.tagging.trained import Loader
from topicsig.tagging.worker import AllWordsMaker, Worker
from topicsig.text.occurrences import Instance

_MOST_ADAPTED = 3_000_000  # occurrences
_INSTANCES = 20_000  # answered at a time
_SHARED_MODELS = 2000  # kept for other threads to prepare
_MANY_WORDS = 100
_LONG_BATCH = 4 * documents.BATCH_CHARACTERS
_LARGE_JOB = 20_000_000  # bytes: enough to repay starting a process for each core
_MOST_WORKERS = 6  # each takes up to 0.6 GB
_DENSER = 4  # with every word a target, text is so many times as much work


class Tagger:
    """Tags every occurrence of its words. An answer depends on its own text alone. Threads may share a tagger."""

    def __init__(
        self,
        languages: Mapping[str, str],
        load: Loader,
        all_words: AllWordsMaker | None = None,
        remake: Callable[[], Tagger] | None = None,
    ) -> None:
        """`languages` has the code of each word's language. `remake` makes the same tagger in another process."""
        self.words, self._remake = sorted(languages), remake
        self._languages, self._all_words = languages, all_words or _no_wordnet
        self._load = lru_cache(_SHARED_MODELS)(load)
        self._idle: list[Worker] = []

    @classmethod
    def of(cls, models: Iterable[Model], all_words: AllWordsMaker | None = None) -> Tagger:
        held = {model.word: model for model in models}
        return cls({word: model.language for word, model in held.items()}, lambda word, _: held[word], all_words)

    @contextmanager
    def _worker(self) -> Iterator[Worker]:
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = Worker(self._languages, self._load, self._all_words)
        yield worker
        if len(self._idle) < MOST_THREADS:
            self._idle.append(worker)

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
        return self.tag_parts(_then_check(files), Request(lines=lines, **options), files.size)

    def tag_parts(self, parts: Iterable[Part], request: Request, size: int = 0) -> Iterator[Answer]:
        """For the package's own readers of text, which may know its `size` in bytes."""
        request = request.checked()
        if request.all:
            with self._worker() as worker:
                worker.all_words()  # what it lacks is reported before any text is read
        elif not self.words:
            raise NotFoundError("No word has a model yet. Run `topicsig train WORD`, or tag every word with --all.")

        tables = raising_last(partial(self._tag_batches, request, size), parts)
        return chain.from_iterable(map(Columns.records, tables))

    def _tag_batches(self, request: Request, size: int, parts: Iterable[Part]) -> Iterator[Columns]:
        density = _DENSER if request.all else 1
        # Each word of a batch has a cost of its own, which a second thread would pay again.
        has_many_words = not request.all and len(self.words) > _MANY_WORDS
        batched = documents.in_batches(parts, _LONG_BATCH if has_many_words else documents.BATCH_CHARACTERS // density)
        if size * density > _LARGE_JOB and self._remake and (workers := min(enough_workers(), _MOST_WORKERS)) > 1:
            done = in_order(zip(repeat(None), batched), partial(_in_worker, self._remake, request), workers)
            return (columns for _, columns in done)
        return in_threads(partial(self._tag_batch, request), batched, 1 if has_many_words else MOST_THREADS)

    def _tag_batch(self, request: Request, batch: list[Part]) -> Columns:
        with self._worker() as worker:
            return worker.tag(batch, request)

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
        by_language = grouped_by(
            range(len(instances)), lambda number: self._languages[headwords[instances[number].word]]
        )
        with self._worker() as worker:
            for code, own in by_language.items():
                for numbers in batched(own, _INSTANCES):
                    group = [instances[number]._replace(word=headwords[instances[number].word]) for number in numbers]
                    answers.update(zip(numbers, worker.answer(group, numbers, code, request).records(), strict=True))
        return [answers[number] for number in range(len(instances))]

    def answer_from_wordnet(self, instances: Iterable[Instance], *, coarse: bool = False) -> list[Answer]:
        """An answer with WordNet's senses for each given occurrence, which should state its part of speech."""
        answers: list[Answer] = []
        with self._worker() as worker:
            for group in documents.instance_batches(instances):
                numbers = range(len(answers), len(answers) + len(group))
                answers += worker.answer_from_wordnet(group, numbers, Request(all=True, coarse=coarse)).records()
        return answers

    def prior_shifts(self, parts: Iterable[Part]) -> dict[str, float]:
        """For the package's own use: what to add to the score of each of WordNet's senses in texts like these."""
        found: list[tuple[Ints, Ints, Floats]] = []
        with self._worker() as worker:
            table = worker.all_words().table
            for candidates in filter(
                None, map(worker.candidates, documents.in_batches(parts, documents.BATCH_CHARACTERS))
            ):
                found.append(candidates[:3])
                if sum(len(sizes) for sizes, _, _ in found) > _MOST_ADAPTED:
                    break
        if not found:
            raise InputError("The text to adapt to has no word that WordNet knows.")
        sizes, senses, scores = map(np.concatenate, zip(*found, strict=True))
        senses, shifts = domain.prior_shifts(
            sizes, senses, scores, np.log(table.arrays["frequencies"][senses].astype(float))
        )
        return {
            key: shift for key, shift in zip(table.keys.take(senses), shifts.round(3).tolist(), strict=True) if shift
        }


def _in_worker(remake: Callable[[], Tagger], request: Request) -> Callable[[list[Part]], Columns]:
    return partial(remake()._tag_batch, request)


def _no_wordnet(vocabulary: Vocabulary) -> AllWords:
    raise NotFoundError("This has only trained words. For all words, make it with: topicsig export FILE --all")


def _then_check(files: Files) -> Iterator[Part]:
    yield from files
    files.check()
