"""WordNet's senses in the order that the table keeps: by headword, part of speech and rank."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from topicsig.language.classes import CLASSES, NAME, NOUN, VERB, class_of
from topicsig.language.english.morphology import lemmas
from topicsig.lexicon.wordnet.records import WordNet, WordSense
from topicsig.support.arrays import Floats, Ints

_PERSON = re.compile(r"%1:18:")  # in a sense key
_COMMONEST = frozenset("the a it to in into on at of for with by".split())
_UNCOUNTED = 0.1  # added to each sense's count
_LEAST_SHARE = 0.01  # of its main word's uses, that such a phrase must have


def spelled(lemma: str) -> str:
    """One spelling for `sea bass`, `sea_bass` and `sea-bass`, which text does not tell apart."""
    return lemma if lemma.isalnum() else " ".join(re.findall(r"'?[a-z0-9]+", lemma)) or lemma


@dataclass(frozen=True)
class Inventory:
    headwords: list[str]
    sizes: Ints  # headwords by the four parts of speech: how many senses
    senses: list[WordSense]
    synsets: Ints  # each sense's place in the wordnet's list
    classes: Ints  # each sense's part of speech
    lemma_ranks: Ints  # among its synset's lemmas, from 0
    capitals: Ints  # whether it is written with one

    @classmethod
    def of(cls, wordnet: WordNet) -> Self:
        classes = {name: class_of(name) for name in CLASSES}
        order = sorted((spelled(s.lemma), classes[s.pos], s.rank, s.lemma, n) for n, s in enumerate(wordnet.senses))
        senses, numbers = [wordnet.senses[row[-1]] for row in order], dict[str, int]()
        cells = [(numbers.setdefault(headword, len(numbers)), pos) for headword, pos, *_ in order]
        sizes = np.zeros((len(numbers), NAME), np.int32)
        np.add.at(sizes, tuple(np.array(cells).T), 1)
        synset_numbers, rows = {synset.id: number for number, synset in enumerate(wordnet.synsets)}, []
        for sense, (_, pos) in zip(senses, cells, strict=True):
            names = wordnet.synsets[number := synset_numbers[sense.synset]].lemmas
            place = next((n for n, name in enumerate(names) if name.lower() == sense.lemma), 0)
            rows.append((number, pos, place, names[place][:1].isupper() and sense.lemma not in names))
        return cls(list(numbers), sizes, senses, *np.array(rows, np.int32).T)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {headword: number for number, headword in enumerate(self.headwords)}

    @cached_property
    def starts(self) -> Ints:
        starts: Ints = np.cumsum(self.sizes) - self.sizes.ravel()
        return starts.reshape(self.sizes.shape)

    @cached_property
    def owners(self) -> Ints:
        """Each sense's headword."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes.sum(axis=1))

    @cached_property
    def entries(self) -> Ints:
        """A number for each sense's headword in its part of speech."""
        return self.owners * NAME + self.classes

    @cached_property
    def counts(self) -> Floats:
        return np.array([sense.count for sense in self.senses], np.float32)

    @cached_property
    def log_counts(self) -> Floats:
        return np.log(self.counts + 1 / np.array([sense.rank for sense in self.senses], np.float32))

    @cached_property
    def names(self) -> Ints:
        """Whether each sense may be what a name in a text means. A surname alone is usually someone else's."""
        names = (self.capitals > 0) & (self.classes == NOUN)
        for number in np.flatnonzero(names).tolist():
            key, lemma, *_ = self.senses[number]
            if _PERSON.search(key) and lemma.isalpha() and not self.counts[number]:
                ordinary = any(base != lemma and base in self.numbers for base, _ in lemmas(lemma))
                names[number] = self.sizes[self.owners[number]].sum() == 1 and not ordinary
        return np.asarray(names.astype(np.int8))

    def usage(self) -> Floats:
        """How common each headword is in each class of word, with 0 where it is not looked for."""
        usage = np.zeros((len(self.sizes), len(CLASSES)), np.float32)
        np.add.at(usage, (self.owners, self.classes), self.counts + _UNCOUNTED)
        np.add.at(usage[:, NAME], self.owners, (self.counts + _UNCOUNTED) * self.names)
        return usage * ~self._accidental(usage)

    def _accidental(self, usage: Floats) -> NDArray[np.bool]:
        """Phrases such as "live in" and "the city", whose words meet by accident far more often than as the phrase.

        They have one common word, with none but the commonest function words, and are rare in WordNet's counts.
        """
        least, totals = np.zeros(usage.shape), usage.sum(axis=1)
        for number, headword in enumerate(self.headwords):
            words = headword.split()
            if len(words) > 1 and len(others := [word for word in words if word not in _COMMONEST]) < 2:
                total = totals[self.numbers[others[0]]] if others and others[0] in self.numbers else 0
                least[number, [NOUN, VERB, NAME]] = _LEAST_SHARE * total
        return np.asarray(usage < least)
