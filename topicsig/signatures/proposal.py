"""Senses proposed from the lexicon: a word's translations, grouped by their vectors."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from topicsig.language import english
from topicsig.lexicon.concepts import Concepts
from topicsig.lexicon.entries import REGISTERS
from topicsig.lexicon.senses import Sense
from topicsig.signatures import naming
from topicsig.signatures.candidates import Usage
from topicsig.signatures.naming import Entries
from topicsig.signatures.settings import Proposing
from topicsig.signatures.translation import BilingualSpace
from topicsig.support.arrays import Floats, unit

MOST_TRANSLATIONS = 4
WELL_ATTESTED = 150  # sentences
_LEGAL_FORMS = {"inc", "ltd", "corp", "corporation", "company", "brand"}


class Candidate(NamedTuple):
    usage: Usage
    score: float


Group = list[Candidate]  # best first


def _fit(usage: Usage) -> float:
    """How surely the meaning is a use of the word: "horse" is, "race horse" may be, and "horse race" is not."""
    word = usage.target
    lemmas = [lemma for lemma in usage.lemmas if lemma not in ("a", "an", "the")][usage.is_verb :]
    if usage.is_name:
        return 0
    if lemmas == [word]:
        fit = 1.0 if word in english.tokens(usage.meaning.text) else Proposing.PLURAL * usage.meaning.text.endswith("s")
    else:
        is_head = lemmas[1:] == [word] or (len(lemmas) == 3 and lemmas[:2] == [word, "of"])
        fit = Proposing.HEAD_OF_A_PHRASE * (is_head and len(usage.others) == 1 and not usage.is_verb)
    marked = REGISTERS & set(usage.meaning.note.lower().split(", "))
    return fit * (Proposing.MARKED_REGISTER if marked else 1) / (1 + Proposing.LATER_MEANING * usage.rank)


def candidates(usages: Sequence[Usage], bilingual: BilingualSpace, verbs: bool) -> list[Candidate]:
    """The best translations. One that is frequent and means little else makes the better query."""
    best: dict[str, Candidate] = {}
    for usage in usages:
        frequency, concept = bilingual.frequency(usage.word), usage.concept
        if frequency and concept and (verbs or not usage.is_verb):
            breadth = max(1, len(concept.core) - 1) ** Proposing.BREADTH_POWER
            plainness = (Proposing.ONE_CHARACTER if len(usage.word) == 1 else 1) / breadth
            score = _fit(usage) * plainness * math.log(1 + min(frequency, Proposing.COMMON))
            if score > (best[usage.word].score if usage.word in best else 0):
                best[usage.word] = Candidate(usage, score)
    return sorted(best.values(), key=lambda candidate: -candidate.score)[: Proposing.CANDIDATES]


def _strength(group: Group) -> float:
    """A group in which the lexicon never gives the word alone, or only in passing, counts for less."""
    plain = any(not usage.others and (usage.rank == 0 or usage.meaning.note) for usage, _ in group)
    return (1 if plain else Proposing.IN_PASSING) * sum(
        candidate.score / (1 + rank) for rank, candidate in enumerate(group)
    )


def _vector(usage: Usage, bilingual: BilingualSpace) -> Floats:
    """Characters help to place a rare word, but must not pull 马路 (a road) towards 马 (a horse)."""
    trust = bilingual.frequency(usage.word) / Proposing.TRUSTED
    return unit(trust * bilingual.observed[bilingual.space.positions[usage.word]] + bilingual.space.vector(usage.word))


def _centre(group: Group, bilingual: BilingualSpace) -> Floats:
    return unit(np.sum([score * _vector(usage, bilingual) for usage, score in group], axis=0))


def _clusters(found: Group, bilingual: BilingualSpace, entries: Entries) -> list[Group]:
    """Average-link clusters of translations that are used alike or glossed alike."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(found) < 2:
        return [found] if found else []
    used = np.array([_vector(usage, bilingual) for usage, _ in found])
    glosses = [naming.gloss_words(usage, entries) for usage, _ in found]
    glossed = unit(np.array([np.array(list(words.values())) @ bilingual.vectors(list(words)) for words in glosses]))
    similarity = used @ used.T + Proposing.BY_GLOSSES * np.maximum(glossed @ glossed.T, 0)
    distances = np.maximum(1 - similarity, 0)[np.triu_indices(len(found), 1)]
    numbers = fcluster(linkage(distances, "average"), 1 - Proposing.LINK, "distance").tolist()
    groups = [[c for c, number in zip(found, numbers, strict=True) if number == own] for own in dict.fromkeys(numbers)]
    # Weak members drag a mean down, so the groups are compared once more by their strong ones.
    while len(groups) > 1:
        centres = [_centre(group, bilingual) for group in groups]
        cosine, a, b = max((centres[a] @ centres[b], a, b) for a, b in combinations(range(len(groups)), 2))
        if cosine < Proposing.SAME:
            break
        groups[a] = sorted(groups[a] + groups.pop(b), key=lambda candidate: -candidate.score)
    return groups


def _is_minor(usage: Usage) -> bool:
    """Whether the translation's passages will mostly be about its other meanings."""
    assert usage.concept
    others = len(usage.concept.english) - len(usage.others) - 1
    if len(usage.word) == 1:
        return usage.rank > 0 or others > Proposing.MOST_OF_A_CHARACTER
    return usage.rank > 1 and others > Proposing.MOST_OTHER_MEANINGS


def _is_sense(group: Group, usages: Sequence[Usage]) -> bool:
    if all(_is_minor(usage) for usage, _ in group):
        return False
    if any(not usage.others for usage, _ in group) or len({usage.others[0] for usage, _ in group}) > 1:
        return True
    # One phrase alone is a sense if its last character means the word too: 赛马 "race horse",
    # but not 衣架 "clothes horse".
    heads = {usage.word for usage in usages if usage.target in english.tokens(usage.meaning.text)}
    return any(len(usage.word) > 1 and usage.word[-1] in heads for usage, _ in group)


def propose(usages: Sequence[Usage], bilingual: BilingualSpace, entries: Entries) -> list[Sense]:
    """Up to six senses of the usages' English word. Lone phrases, and then verbs, come in only to make up two."""
    for doubtful, verbs in (False, False), (True, False), (False, True):
        clusters = _clusters(candidates(usages, bilingual, verbs), bilingual, entries)
        groups = sorted((g for g in clusters if doubtful or _is_sense(g, usages)), key=_strength, reverse=True)
        ranked = zip(groups, Proposing.LEAST_STRENGTHS, strict=False)
        groups = [g for g, least in ranked if _strength(g) >= least * _strength(groups[0])]
        if len(groups) > 1:
            break
    word = usages[0].target
    senses, taken = [], {word}
    for group in groups:
        centre = _centre(group, bilingual)
        typical = sorted(
            ((score * (_vector(u, bilingual) @ centre), u) for u, score in group), key=lambda pair: -pair[0]
        )
        listed = [usage for fit, usage in typical[:MOST_TRANSLATIONS] if fit >= Proposing.LEAST_TYPICAL * typical[0][0]]
        taken.add(name := naming.name(listed, bilingual, entries, taken))
        senses.append(
            Sense(
                word, f"{word}%{name}", [usage.word for usage in listed], naming.gloss(listed, entries), proposed=True
            )
        )
    return senses


def frequent_nouns(bilingual: BilingualSpace, concepts: Concepts) -> list[str]:
    """English nouns with several translations, by how frequent those are in the corpus."""
    weights: Counter[str] = Counter()
    translations: Counter[str] = Counter()
    for word, concept in concepts(bilingual.space.words[: len(bilingual.observed)]).items():
        if concept.tag in ("n", "ns"):
            frequency = bilingual.frequency(word)
            for lemma, weight in zip(concept.core, concept.weights.tolist(), strict=False):
                weights[lemma] += weight * frequency
                translations[lemma] += 1
    return [lemma for lemma, _ in weights.most_common() if translations[lemma] > 1 and lemma.isalpha()]


def names_of(usages: Sequence[Usage], bilingual: BilingualSpace) -> list[Usage]:
    """The meanings in which the word by itself names a company that the corpus often speaks of."""

    def is_company(usage: Usage) -> bool:
        text, note = usage.meaning
        name, _, rest = text.partition(",")
        others = set(english.tokens(name)) - set(usage.target.split())
        return (
            name.istitle()
            and others <= _LEGAL_FORMS
            and not _LEGAL_FORMS.isdisjoint([*others, *english.tokens(f"{rest} {note}")])
        )

    return [usage for usage in usages if bilingual.frequency(usage.word) >= WELL_ATTESTED and is_company(usage)]
