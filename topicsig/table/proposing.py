"""Senses proposed from WordNet: a word's coarse groups, as a lexicographer would list them."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from topicsig.language.classes import CLASSES, NAME, NOUN
from topicsig.lexicon.senses import Sense
from topicsig.support.arrays import Floats, Ints, unit
from topicsig.table.inventory import spelled
from topicsig.table.senses import SenseTable

MOST_SENSES = 6, 5, 4, 3  # in each part of speech
MOST_TRANSLATIONS = 4
_DICTIONARY_FIT = 0.45  # more than the Chinese wordnet alone gives a translation
_WEAK_TRANSLATION = 0.25  # against the group's best
_COMMON = 3000  # sentences: a translation is no better for being in more
_PRIOR_POWER = 0.5  # SemCor's counts are of one kind of text, so a prior follows them only half the way
_LEAST_SHARE, _MOST_LIKENESS = 0.15, 0.3  # of a second sense that competes with the first


class Group(NamedTuple):
    members: Ints  # senses, the commonest first
    pos: int
    frequency: float
    translations: dict[str, float]
    is_in_dictionary: bool


def groups_of(word: str, table: SenseTable, fine: bool = False) -> list[Group]:
    """By part of speech and rank. With `fine`, each synset is a group."""
    headword, groups = table.headwords.numbers.get(spelled(word)), []
    for pos in range(NAME) if headword is not None else ():
        senses = table.senses_of(headword or 0, pos)
        firsts = senses if fine else table.groups(senses)
        for members in (senses[firsts == first] for first in dict.fromkeys(firsts.tolist())):
            frequencies = table.arrays["frequencies"][members].astype(float)
            translations: dict[str, float] = {}
            for sense, share in zip(members.tolist(), np.sqrt(frequencies / frequencies.max()).tolist(), strict=True):
                translations |= {
                    t: translations.get(t, 0) + fit * share for t, fit in table.own_translations(sense).items()
                }
            groups.append(
                Group(
                    members,
                    pos,
                    float(frequencies.sum()),
                    translations,
                    max(translations.values(), default=0) > _DICTIONARY_FIT,
                )
            )
    return groups


def centre(group: Group, table: SenseTable) -> Floats:
    return unit(
        np.sqrt(table.arrays["frequencies"][group.members].astype(np.float32))
        @ table.vectors(table.synsets[group.members])
    )


def as_sense(word: str, group: Group, table: SenseTable, name: str = "") -> Sense:
    synsets = table.synsets[group.members]
    translations = sorted(group.translations, key=lambda term: -group.translations[term])[:MOST_TRANSLATIONS]
    pos = "name" if table.arrays["names"][group.members].all() else CLASSES[group.pos]
    name = name or f"{word.replace(' ', '_')}%{table.labels[group.members[0]] or CLASSES[group.pos]}"
    return Sense(
        word,
        name,
        translations,
        table.glosses[synsets[0]],
        synset=" ".join(table.ids.take(synsets)),
        proposed=True,
        pos=pos,
    )


def _with_own_translations(groups: Sequence[Group], frequency: Callable[[str], int]) -> list[Group]:
    """Each translation stays only with the group that it fits best, and counts for more where the corpus has it."""
    best = {term: group for group in groups for term in group.translations}
    for group in groups:
        best |= {term: group for term, fit in group.translations.items() if fit > best[term].translations[term]}
    kept = []
    for group in groups:
        own = {
            term: math.sqrt(fit) * math.log(2 + min(frequency(term), _COMMON)) * (0.4 if len(term) == 1 else 1)
            for term, fit in group.translations.items()
            if best[term] is group
        }
        kept.append(
            group._replace(translations={t: v for t, v in own.items() if v > _WEAK_TRANSLATION * max(own.values())})
        )
    return kept


def everyday_groups(word: str, table: SenseTable, frequency: Callable[[str], int]) -> list[Group]:
    """Without names that SemCor never uses, rare parts of speech, and senses past the limit."""
    groups = groups_of(word, table)
    common = [
        g for g in groups if not table.arrays["capitals"][g.members].all() or table.arrays["counts"][g.members].any()
    ]
    groups = _with_own_translations(common or groups, frequency)
    any_attested = any(table.arrays["counts"][g.members].any() or g.is_in_dictionary for g in groups)
    kept = []
    for pos, most in enumerate(MOST_SENSES):
        own = sorted(
            (g for g in groups if g.pos == pos),
            key=lambda g: -g.frequency * (1 + max(g.translations.values(), default=0)),
        )
        attested = [g for g in own if table.arrays["counts"][g.members].any() or g.is_in_dictionary]
        if own and (attested or not any_attested or pos == NOUN):
            kept += (attested + [g for g in own if pos == NOUN and not any(g is each for each in attested)] or own[:1])[
                :most
            ]
    return kept


def with_priors(senses: Sequence[Sense], frequencies: Sequence[float]) -> list[Sense]:
    shares = np.array(frequencies) ** _PRIOR_POWER
    return [
        sense._replace(prior=max(round(float(share), 2), 0.01))
        for sense, share in zip(senses, shares / shares.sum(), strict=True)
    ]


def competing_nouns(table: SenseTable) -> Iterator[str]:
    """Nouns, the commonest first, whose two commonest groups are both well used and far apart."""
    usage = table.dictionary.usage
    mostly_nouns = np.flatnonzero((table.sizes[:, NOUN] > 1) & (usage[:, NOUN] > 0.4 * usage.sum(axis=1)))
    for headword in mostly_nouns[np.argsort(-usage[mostly_nouns, NOUN], kind="stable")].tolist():
        word = table.headwords[headword]
        nouns = [
            g
            for g in groups_of(word, table)
            if g.pos == NOUN and g.translations and not table.arrays["capitals"][g.members].all()
        ]
        if len(nouns) > 1 and len(word) > 2:
            first, *others = sorted(nouns, key=lambda group: -group.frequency)
            rivals = sum(g.frequency for g in others if centre(g, table) @ centre(first, table) < _MOST_LIKENESS)
            if rivals > _LEAST_SHARE * sum(group.frequency for group in nouns):
                yield word
