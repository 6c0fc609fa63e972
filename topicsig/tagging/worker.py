"""What one thread needs to tag: its own vocabularies, and the models as it has prepared them."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from topicsig.language import LANGUAGES, english
from topicsig.language.classes import NAME
from topicsig.language.tokens import Tokens, Vocabulary
from topicsig.support.arrays import runs
from topicsig.table.inventory import spelled
from topicsig.table.senses import Candidates
from topicsig.tagging.all_words import AllWords
from topicsig.tagging.answers import Columns, Request
from topicsig.tagging.documents import Part
from topicsig.tagging.trained import Loader, TrainedWords
from topicsig.text.occurrences import Instance, Occurrences

AllWordsMaker = Callable[[Vocabulary], AllWords]
_MOST_TYPES = 500_000  # distinct tokens remembered
_STATED_OTHERWISE = 1e-30  # a guess at a part of speech is never this sure


class Worker:
    def __init__(self, languages: Mapping[str, str], load: Loader, all_words: AllWordsMaker) -> None:
        self._languages, self._load, self._make_all_words = languages, load, all_words
        self._codes = set(languages.values())
        self._trained: dict[str, TrainedWords] = {}
        self._all_words: AllWords | None = None

    def _words_of(self, code: str) -> TrainedWords:
        if code not in self._trained or len(self._trained[code].vocabulary) > _MOST_TYPES:
            words = sorted(word for word, own in self._languages.items() if own == code)
            self._trained[code] = TrainedWords(LANGUAGES[code], words, self._load)
        return self._trained[code]

    def all_words(self) -> AllWords:
        vocabulary = self._words_of(english.CODE).vocabulary
        if self._all_words is None or self._all_words.vocabulary is not vocabulary:
            self._all_words = self._make_all_words(vocabulary)
        return self._all_words

    def tag(self, parts: list[Part], request: Request) -> Columns:
        texts, tables = [part.text for part in parts], list[Columns]()
        for code in self._codes | {english.CODE} if request.all else self._codes:
            if any(map(LANGUAGES[code].could_hold, texts)):
                all_words = self.all_words() if request.all and code == english.CODE else None
                words = self._words_of(code)
                tokens = _with_classes(words.language.read(texts, words.vocabulary, request.lines), parts)
                tables += _answers(tokens, parts, request, words, all_words)
        return Columns.merged(tables)

    def answer(self, instances: Sequence[Instance], numbers: Sequence[int], code: str, request: Request) -> Columns:
        """Of trained words in one language."""
        words, columns = self._words_of(code), Columns.given(instances, numbers)
        occurrences = Occurrences.of(instances, words.language, words.vocabulary)
        which = np.array([words.numbers[each.word] for each in instances])
        words.fill(columns, occurrences, which, request, least_fit=_STATED_OTHERWISE)
        return columns

    def answer_from_wordnet(self, instances: Sequence[Instance], numbers: Sequence[int], request: Request) -> Columns:
        all_words, columns = self.all_words(), Columns.given(instances, numbers)
        occurrences, table = Occurrences.of(instances, english, all_words.vocabulary), all_words.table
        words = np.array([table.headwords.numbers.get(spelled(each.word), -1) for each in instances])
        classes = occurrences.chances.argmax(axis=1)
        sizes = np.column_stack([table.sizes[words], table.dictionary.usage[words, NAME:]])
        listed = sizes[np.arange(len(words)), classes] > 0
        all_words.fill(columns, occurrences, np.where(listed, words, -1), request)
        return columns

    def candidates(self, parts: Sequence[Part]) -> Candidates | None:
        """WordNet's senses, with their scores, for all words but names."""
        all_words = self.all_words()
        reading = all_words.find(tokens := english.read([part.text for part in parts], all_words.vocabulary))
        reading = reading.take(np.flatnonzero((reading.words >= 0) & (reading.chances.argmax(axis=1) != NAME)))
        return (
            all_words.score(Occurrences.found(english, tokens, reading), reading.words) if len(reading.words) else None
        )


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
            columns, extents = columns.take(kept := np.flatnonzero(~misfits)), occurrences.extents
            free = np.delete(
                np.arange(len(tokens.types)), runs(extents.first[kept], (extents.last - extents.first)[kept])
            )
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
