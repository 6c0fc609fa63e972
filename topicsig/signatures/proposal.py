"""Senses proposed from the lexicon: a word's translations, grouped by their vectors."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from topicsig.arrays import strongest, unit
from topicsig.language import english
from topicsig.lexicon.entries import Entry, meanings
from topicsig.lexicon.senses import Sense
from topicsig.signatures.candidates import Usage
from topicsig.signatures.translation import Bridge

MOST_SENSES = 6
MOST_TRANSLATIONS = 4
MERGE_DISTANCE = 0.78
_CANDIDATES = 40
_NOISE = 0.2  # of the strongest group's score
_MARKED = ("old", "archaic", "dialect", "literary", "slang", "tw", "cantonese", "bound form", "classical")


class Candidate(NamedTuple):
    usage: Usage
    score: float

    @property
    def exact(self) -> bool:
        return not self.usage.others


def _fit(word: str, usage: Usage) -> float:
    """How surely the meaning is a use of the word: "tank" is, "fuel tank" may be, and "tank top" is not."""
    if usage.is_name or len(usage.others) > 1:
        return 0
    lemmas = [lemma for lemma in usage.lemmas if lemma not in ("a", "an", "the")][usage.is_verb :]
    if lemmas == [word]:
        inflected = word not in english.tokens(usage.meaning.text) and not usage.meaning.text.endswith("s")
        fit = 0.0 if inflected else 1.0
    else:
        is_head = (len(lemmas) == 2 and lemmas[1] == word) or (len(lemmas) == 3 and lemmas[:2] == [word, "of"])
        fit = 0.4 * (is_head and bool(usage.others) and not usage.is_verb)
    marked = any(mark in usage.meaning.note.lower().split(", ") for mark in _MARKED)
    return fit * (0.4 if marked else 1) / (1 + 0.25 * usage.rank)


def candidates(word: str, usages: Sequence[Usage], bridge: Bridge, verbs: bool) -> list[Candidate]:
    """The best translations. One that is frequent and means little else makes the better query."""
    best: dict[str, Candidate] = {}
    for usage in usages:
        frequency, concept = bridge.frequency(usage.word), bridge.concepts.get(usage.word)
        if frequency and concept and (verbs or not usage.is_verb):
            # A single character is more often part of a word or a name than a word itself.
            plainness = (0.45 if len(usage.word) == 1 else 1) / max(1, len(concept.core) - 1) ** 0.35
            score = _fit(word, usage) * plainness * math.log(1 + min(frequency, 3000))
            if score > (best[usage.word].score if usage.word in best else 0):
                best[usage.word] = Candidate(usage, score)
    return sorted(best.values(), key=lambda candidate: -candidate.score)[:_CANDIDATES]


def _strength(group: Sequence[Candidate]) -> float:
    return sum(candidate.score / (1 + rank) for rank, candidate in enumerate(group))


def _groups(found: Sequence[Candidate], bridge: Bridge, entries: Mapping[str, list[Entry]]) -> list[list[Candidate]]:
    """Average-link clusters of translations that are used alike or glossed alike, strongest first, less the noise."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(found) < 2:
        return [list(found)] if found else []
    vectors = unit(np.array([bridge.space.vector(candidate.usage.word) for candidate in found]))
    glossed = unit(np.array([bridge.vectors(list(_gloss_words(c.usage, entries))).sum(axis=0) for c in found]))
    similarity = vectors @ vectors.T + 0.25 * np.maximum(glossed @ glossed.T, 0)
    distances = np.maximum(1 - similarity, 0)[np.triu_indices(len(found), 1)]
    numbers = fcluster(linkage(distances, "average"), MERGE_DISTANCE, "distance")
    groups = [[c for c, number in zip(found, numbers, strict=True) if number == own] for own in dict.fromkeys(numbers)]
    groups.sort(key=_strength, reverse=True)
    # A lone "think tank" is a phrase. "Water tank" and "fuel tank" together are a sense.
    sound = [g for g in groups if any(c.exact for c in g) or len({c.usage.others[0] for c in g}) > 1]
    return [group for group in sound if _strength(group) >= _NOISE * _strength(sound[0])][:MOST_SENSES]


def _gloss_words(usage: Usage, entries: Mapping[str, list[Entry]]) -> Counter[str]:
    """The other English that the lexicon gives beside this meaning. What is said of the meaning itself counts most."""
    weights: Counter[str] = Counter()
    for entry in entries[usage.word]:
        if usage.meaning in (found := list(meanings(entry))):
            for rank, meaning in enumerate(found):
                for lemma in (lemmas := english.content_lemmas(meaning.text)):
                    weights[lemma] += 1 / len(lemmas) / (1 + 0.3 * abs(rank - usage.rank))
    for lemma in (lemmas := english.content_lemmas(usage.meaning.note)):
        weights[lemma] += 1.5 / len(lemmas) ** 0.5
    return Counter({lemma: weight for lemma, weight in weights.items() if lemma not in (usage.target, *_LABELS)})


_LABELS = ("loanword", "coll", "dialect", "old", "archaic", "literary", "slang", "tw", "bound", "form", "usu")


def _name(
    word: str, group: Sequence[Candidate], bridge: Bridge, entries: Mapping[str, list[Entry]], taken: set[str]
) -> str:
    """The gloss word that best fits the whole group; with none, the English word nearest to it."""
    centre = unit(np.sum([c.score * bridge.space.vector(c.usage.word) for c in group], axis=0))
    votes: Counter[str] = Counter()
    for candidate in group:
        votes.update(
            {lemma: weight * candidate.score for lemma, weight in _gloss_words(candidate.usage, entries).items()}
        )
    lemmas = [lemma for lemma in votes if lemma not in taken]
    fits = np.maximum(bridge.vectors(lemmas) @ centre, 0.05) * [votes[lemma] for lemma in lemmas]
    if not lemmas:
        lemmas, fits = bridge.lemmas, bridge.project(centre[:, None])[:, 0] * bridge.english_background**0.1
    return next((lemmas[n] for n in strongest(fits, 10) if lemmas[n] not in taken), str(len(taken)))


def _gloss(word: str, group: Sequence[Candidate], entries: Mapping[str, list[Entry]]) -> str:
    own = [
        f"{c.usage.meaning.text} ({note})"
        if (note := c.usage.meaning.note.partition(", loan")[0]) and note not in _LABELS
        else c.usage.meaning.text
        for c in group
    ]
    beside = [
        m.text
        for c in group[:2]
        for e in entries[c.usage.word]
        for found in [list(meanings(e))]
        if c.usage.meaning in found
        for m in found[:3]
    ]
    texts = [text for text in dict.fromkeys([*own[:MOST_TRANSLATIONS], *beside]) if text != word and len(text) < 60]
    return "; ".join(texts[:4]) or word


def propose(word: str, usages: Sequence[Usage], bridge: Bridge, entries: Mapping[str, list[Entry]]) -> list[Sense]:
    """Up to six senses. `entries` holds those of every Chinese word in `usages`.

    Verb meanings come in only where there are not two others.
    """
    for verbs in False, True:
        if len(groups := _groups(candidates(word, usages, bridge, verbs), bridge, entries)) > 1:
            break
    senses, taken = [], {word}
    for group in groups:
        taken.add(name := _name(word, group, bridge, entries, taken))
        kept = [c.usage.word for c in group[:MOST_TRANSLATIONS] if c.score >= 0.25 * group[0].score]
        senses.append(Sense(word, f"{word}%{name}", kept, _gloss(word, group, entries), proposed=True))
    return senses


def frequent_nouns(bridge: Bridge) -> list[str]:
    """English nouns with several translations, by how frequent those are in the corpus."""
    weights: Counter[str] = Counter()
    translations: Counter[str] = Counter()
    for word, frequency in zip(bridge.space.words[: bridge.known], bridge.space.frequencies.tolist(), strict=False):
        if (concept := bridge.concepts.get(word)) and concept.tag == "n" and len(word) > 1:
            for lemma, weight in zip(concept.english[:3], concept.weights.tolist(), strict=False):
                weights[lemma] += weight * frequency
                translations[lemma] += 1
    return [lemma for lemma, _ in weights.most_common() if translations[lemma] > 1 and lemma.isalpha()]
