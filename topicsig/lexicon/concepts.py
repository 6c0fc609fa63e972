"""Concepts: each Chinese word as a weighted set of English lemmas."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from topicsig.language import chinese
from topicsig.language.english.words import content_lemmas
from topicsig.lexicon.entries import Entry, meanings
from topicsig.support.arrays import Floats

RANK_DECAY = 0.3
NOTE_WEIGHT = 0.3
_CORE = 0.3


class Concept(NamedTuple):
    word: str
    tag: str
    label: str  # for people: its translations as the dictionary words them
    english: list[str]  # heaviest first
    weights: Floats

    @property
    def core(self) -> list[str]:
        """The paper's set of translations: without the words that only occur in long explanations."""
        weights = self.weights.tolist()
        return [lemma for lemma, weight in zip(self.english, weights, strict=True) if weight >= _CORE * weights[0]]


Concepts = Callable[[Iterable[str]], dict[str, Concept]]
"""The concepts of those of the words that have one, in the words' order."""


def _label(entries: Sequence[Entry]) -> str:
    """The first few short meanings. A word's use as a name comes last."""
    entries = sorted(entries, key=lambda entry: entry.pinyin[:1].isupper())
    texts = [meaning.text.partition(",")[0].removeprefix("to ") for entry in entries for meaning in meanings(entry)]
    short = [text for text in texts if 0 < len(text.split()) <= 3] or [" ".join(texts[0].split()[:5])]
    return ", ".join(list(dict.fromkeys(short))[:3])


def make_concept(word: str, entries: Sequence[Entry]) -> Concept | None:
    """A meaning of k content words at rank r gives each 1 / k² / (1 + 0.3 r). The weights sum to at most 1."""
    weights: dict[str, float] = {}
    for entry in entries:
        for rank, meaning in enumerate(meanings(entry)):
            # "Paris, capital of France" means Paris above all.
            parts = (meaning.text, 1), (meaning.text.partition(",")[0], 1), (meaning.note, NOTE_WEIGHT)
            for text, share in dict.fromkeys(parts):
                lemmas = content_lemmas(text)
                for lemma in lemmas:
                    weight = share / len(lemmas) ** 2 / (1 + RANK_DECAY * rank)
                    weights[lemma] = max(weight, weights.get(lemma, 0))
    if not weights:
        return None
    english = sorted(weights, key=weights.__getitem__, reverse=True)
    values = np.array([weights[lemma] for lemma in english], np.float32)
    return Concept(
        word, chinese.tag(word), _label(entries), english, values / np.float32(max(1, sum(weights.values())))
    )
