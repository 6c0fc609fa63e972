"""Senses proposed from WordNet: a word's coarse groups, as a lexicographer would list them."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from topicsig.language.classes import CLASSES, NAME, NOUN
from topicsig.lexicon.senses import Sense
from topicsig.support.arrays import Floats, Ints, unit
from topicsig.table.inventory import spelled
from topicsig.table.senses import SenseTable

MOST_SENSES = 6, 5, 4, 3  # in each part of speech
MOST_TRANSLATIONS = 4
_GLOSSED = 2  # members of a group
_DICTIONARY_FIT = 0.45  # more than the Chinese wordnet alone gives a translation
_BY_FIT, _ONE_CHARACTER = 0.8, 0.45  # in a translation's worth: the power of its fit, and a factor
_WEAK_TRANSLATION = 0.3  # against the group's best
_COMMON = 3000  # sentences: a translation is no better for being in more
_PRIOR_POWER = 0.5  # SemCor's counts are of one kind of text, so a prior follows them only half the way
_LEAST_LIKENESS = 0.42  # the cosine of a member that stays in its group
_USED, _LEAST_LIKENESS_IF_USED = 2, 0.5  # uses in WordNet's counts; and that cosine for a member with so many
_MEMBER_POWER = 0.25  # of a member's frequency, in the weight of its translations
_MOSTLY = 0.4  # the share of its uses from which a word counts as a noun
_ATTESTED = 3  # uses in WordNet's counts
_LEAST_SHARE, _MOST_LIKENESS = 0.15, 0.3  # of a second sense that competes with the first


class Group(NamedTuple):
    members: Ints  # senses, starting with the one that stands for them
    pos: int
    frequency: float
    translations: dict[str, float]
    is_in_dictionary: bool


def _group(members: Ints, pos: int, table: SenseTable) -> Group:
    frequencies, translations = table.arrays["frequencies"][members].astype(float), dict[str, float]()
    shares = np.minimum(frequencies / frequencies[0], 1) ** _MEMBER_POWER
    for sense, share in zip(members.tolist(), shares.tolist(), strict=True):
        translations |= {t: translations.get(t, 0) + fit * share for t, fit in table.own_translations(sense).items()}
    is_in_dictionary = max(translations.values(), default=0) > _DICTIONARY_FIT
    return Group(members, pos, float(frequencies.sum()), translations, is_in_dictionary)


def _split(members: Ints, table: SenseTable) -> Iterator[Ints]:
    """A coarse group also takes in senses that are unlike it. Two kinds come out again.

    One has a translation of its own. The other shares none with the group, but is in use, by WordNet's counts.
    """
    while len(members) > 1:
        vectors = unit(table.vectors(table.synsets[members]))
        likeness = vectors @ vectors[0]
        translations = [table.own_translations(sense) for sense in members]
        known = translations[0].keys()
        has_own = [bool(own) and next(iter(own)) not in known for own in translations]
        shares_none = [bool(known) and known.isdisjoint(own) for own in translations]
        in_use = (likeness < _LEAST_LIKENESS_IF_USED) & (table.arrays["counts"][members] >= _USED) & shares_none
        nearer_to_those = ((vectors @ vectors[in_use].T).max(axis=1, initial=-1) > likeness) & shares_none
        apart = ((likeness < _LEAST_LIKENESS) & has_own) | nearer_to_those
        apart[0] = False
        yield members[~apart]
        members = members[apart]
    if len(members):
        yield members


def groups_of(word: str, table: SenseTable, fine: bool = False, classes: Iterable[int] = range(NAME)) -> list[Group]:
    """By part of speech and rank. With `fine`, each synset is a group."""
    headword, groups = table.headwords.numbers.get(spelled(word)), list[Group]()
    for pos in classes if headword is not None else ():
        senses = table.senses_of(headword or 0, pos)
        coarse = map(table.members, dict.fromkeys(table.groups(senses).tolist()))
        parts = senses[:, None] if fine else (part for members in coarse for part in _split(members, table))
        groups += (_group(members, pos, table) for members in parts)
    return groups


def centre(group: Group, table: SenseTable) -> Floats:
    return unit(
        np.sqrt(table.arrays["frequencies"][group.members].astype(np.float32))
        @ table.vectors(table.synsets[group.members])
    )


def _gloss(group: Group, translations: Sequence[str], table: SenseTable) -> str:
    """Of the members that its first translations fit best, and of the one that stands for it."""
    fits = {sense: table.own_translations(sense) for sense in group.members.tolist()}
    meant = [max(fits, key=lambda sense: fits[sense].get(term, 0)) for term in translations[:_GLOSSED]]
    glosses = table.glosses.take(table.synsets[[*meant[:1], group.members[0], *meant[1:]]])
    return " / ".join(list(dict.fromkeys(glosses))[:_GLOSSED])


def as_sense(word: str, group: Group, table: SenseTable, name: str = "") -> Sense:
    synsets = table.synsets[group.members]
    translations = sorted(group.translations, key=lambda term: -group.translations[term])[:MOST_TRANSLATIONS]
    pos = "name" if table.arrays["names"][group.members].all() else CLASSES[group.pos]
    name = name or f"{word.replace(' ', '_')}%{table.labels[group.members[0]] or CLASSES[group.pos]}"
    return Sense(
        word,
        name,
        translations,
        _gloss(group, translations, table),
        synset=" ".join(table.ids.take(synsets)),
        proposed=True,
        pos=pos,
    )


def _with_own_translations(groups: Sequence[Group], frequency: Callable[[str], int]) -> list[Group]:
    """Each translation stays only with the group that it fits best, and counts for more where the corpus has it."""
    best = {term: group for group in groups for term in group.translations}
    for group in groups:
        best |= {term: group for term, fit in group.translations.items() if fit > best[term].translations[term]}
    rare_characters = (
        {term for term in best if len(term) == 1 and not frequency(term)} if any(map(frequency, best)) else ()
    )
    kept = []
    for group in groups:
        own = {
            term: fit**_BY_FIT * math.log(2 + min(frequency(term), _COMMON)) * (_ONE_CHARACTER if len(term) == 1 else 1)
            for term, fit in group.translations.items()
            if best[term] is group and term not in rare_characters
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
    nouns, others = ([g for g in groups if (g.pos == NOUN) == wanted] for wanted in (True, False))

    def is_attested(group: Group) -> bool:
        count = table.arrays["counts"][group.members].sum()
        leads = group is next(each for each in groups if each.pos == group.pos)
        return bool(count >= (1 if leads else _ATTESTED) or (group.translations and (count or group.is_in_dictionary)))

    others = list(filter(is_attested, others)) or (others[:1] if not nouns else [])
    ranked = sorted(
        nouns + others, key=lambda g: (not is_attested(g), -g.frequency * (1 + max(g.translations.values(), default=0)))
    )
    return [group for pos, most in enumerate(MOST_SENSES) for group in [g for g in ranked if g.pos == pos][:most]]


def with_priors(senses: Sequence[Sense], frequencies: Sequence[float]) -> list[Sense]:
    shares = np.array(frequencies) ** _PRIOR_POWER
    return [
        sense._replace(prior=max(round(float(share), 2), 0.01))
        for sense, share in zip(senses, shares / shares.sum(), strict=True)
    ]


def competing_nouns(table: SenseTable) -> Iterator[str]:
    """Nouns, the commonest first, whose two commonest groups are both well used and far apart."""
    usage = table.dictionary.usage
    mostly_nouns = np.flatnonzero((table.sizes[:, NOUN] > 1) & (usage[:, NOUN] > _MOSTLY * usage.sum(axis=1)))
    for headword in mostly_nouns[np.argsort(-usage[mostly_nouns, NOUN], kind="stable")].tolist():
        word = table.headwords[headword]
        nouns = [
            g
            for g in groups_of(word, table, classes=[NOUN])
            if g.translations and not table.arrays["capitals"][g.members].all()
        ]
        if len(nouns) > 1 and len(word) > 2:
            first, *others = sorted(nouns, key=lambda group: -group.frequency)
            rivals = sum(g.frequency for g in others if centre(g, table) @ centre(first, table) < _MOST_LIKENESS)
            if rivals > _LEAST_SHARE * sum(group.frequency for group in nouns):
                yield word
