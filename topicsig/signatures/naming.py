"""An English name and gloss for a group of translations."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from topicsig.language import english
from topicsig.lexicon.entries import REGISTERS, Entry, Meaning, meanings
from topicsig.signatures.candidates import Usage
from topicsig.signatures.settings import Proposing
from topicsig.signatures.translation import BilingualSpace
from topicsig.support.arrays import strongest, unit

Entries = Mapping[str, list[Entry]]  # by Chinese word
# What CC-CEDICT's notes say of a word's register or grammar, and not of its meaning.
_LABELS = {*english.tokens(" ".join(REGISTERS)), "loanword", "coll", "bind", "usu", "like"}


def _siblings(usage: Usage, entries: Entries) -> list[Meaning]:
    """The meanings of the entry that the usage comes from."""
    return next(found for entry in entries[usage.word] if usage.meaning in (found := list(meanings(entry))))


def gloss_words(usage: Usage, entries: Entries) -> Counter[str]:
    """The other English that the lexicon gives beside a meaning. What is said of the meaning itself counts most."""
    weights: Counter[str] = Counter()
    parts = [(meaning.text, 1 / (1 + abs(rank - usage.rank))) for rank, meaning in enumerate(_siblings(usage, entries))]
    for text, weight in [*parts, (usage.meaning.note, Proposing.NOTE)]:
        lemmas = [lemma for lemma in english.content_lemmas(text) if lemma != usage.target and lemma not in _LABELS]
        weights.update(dict.fromkeys(lemmas, weight / max(1, len(lemmas)) ** 0.5))
    return weights


def name(usages: Sequence[Usage], bilingual: BilingualSpace, entries: Entries, taken: Collection[str]) -> str:
    """A common English word that the glosses offer, or that lies near, and whose other translations fit the group."""
    space, shares = bilingual.space, 1 / (1 + np.arange(len(usages)))
    centre = unit(shares @ np.array([space.vector(usage.word) for usage in usages])).astype(np.float32)
    votes = np.zeros(len(bilingual.lemmas))
    for usage, share in zip(usages, shares / shares.sum(), strict=True):
        for lemma, weight in gloss_words(usage, entries).items():
            if lemma in bilingual.rows:
                votes[bilingual.rows[lemma]] += share * weight
    nearness = space.vectors @ centre
    nearness[[space.positions[usage.word] for usage in usages]] = Proposing.OWN_TRANSLATION
    is_common = np.diff(bilingual.mixture.indptr) >= Proposing.MANY_TRANSLATIONS
    fits = np.maximum(bilingual.mixture @ nearness, Proposing.LEAST_NEARNESS)
    worth = fits * (votes + Proposing.UNOFFERED * is_common) * bilingual.background_of_lemmas**Proposing.FREQUENCY_POWER
    found = (bilingual.lemmas[row] for row in strongest(worth, Proposing.NAMES_TRIED))
    return next((lemma for lemma in found if lemma not in taken and len(lemma) > 2), str(len(taken)))


def gloss(usages: Sequence[Usage], entries: Entries) -> str:
    def phrase(meaning: Meaning) -> str:
        notes = [note for note in meaning.note.split(", ") if set(english.content_lemmas(note)) - _LABELS]
        return f"{meaning.text} ({', '.join(notes)})" if notes else meaning.text

    beside = [
        meaning
        for usage in usages[:2]
        for meaning in _siblings(usage, entries)[max(0, usage.rank - 1) : usage.rank + 2]
    ]
    phrases = dict.fromkeys(map(phrase, [*(usage.meaning for usage in usages), *beside]))
    short = [text for text in phrases if text != usages[0].target and len(text) < Proposing.LONGEST_PHRASE]
    return "; ".join(short[: Proposing.PHRASES]) or usages[0].target
