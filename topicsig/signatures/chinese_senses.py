"""Senses proposed for a Chinese word: its English meanings, with those that are used alike as one."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from topicsig.corpus.terms import LONGEST_TERM
from topicsig.language import english
from topicsig.lexicon.entries import Entry, Meaning, meanings
from topicsig.lexicon.senses import Sense
from topicsig.support.arrays import Floats

MOST_SENSES = 6
_MOST_MEANINGS = 30
_SAME = 0.3  # the mean cosine at which meanings are one sense


def propose(
    word: str, entries: Sequence[Entry], names: Sequence[Entry], vector: Callable[[str], Floats]
) -> list[Sense]:
    """`names` has the entries of longer names that the word is short for, as 苹果 is for 苹果公司."""
    found: dict[str, Meaning] = {}
    for entry in [*sorted(entries, key=lambda entry: entry.pinyin[:1].isupper()), *names]:
        for meaning in meanings(entry):
            text = meaning.text.partition(",")[0].removeprefix("to ").replace("/", " ").strip()
            if english.tokens(text) and text.isascii() and len(text) <= LONGEST_TERM:
                found.setdefault(text, meaning)
    groups = [[text] for text in list(found)[:_MOST_MEANINGS]]
    vectors = {text: vector(f"{found[text].text} {found[text].note}") for [text] in groups}

    def likeness(pair: tuple[int, int]) -> float:
        one, other = (groups[number] for number in pair)
        return float(np.mean([vectors[a] @ vectors[b] for a in one for b in other])) - (
            one[0].islower() != other[0].islower()
        )

    while len(groups) > 1:
        pair = max(combinations(range(len(groups)), 2), key=likeness)
        if likeness(pair) < _SAME and len(groups) <= MOST_SENSES:
            break
        groups[pair[0]] += groups.pop(pair[1])
    senses: dict[str, Sense] = {}
    for group in groups:
        name = f"{word}%{'_'.join(english.tokens(group[0])[:3])}"
        name += "_name" * (name in senses)
        notes = "; ".join(dict.fromkeys(filter(None, (found[text].note for text in group))))
        senses.setdefault(name, Sense(word, name, group, notes, proposed=True))
    return list(senses.values())
