"""Senses proposed for a Chinese word: its English meanings, with those that are used alike as one."""

from collections.abc import Callable, Sequence

import numpy as np

from topicsig.corpus.contexts import LONGEST_TERM
from topicsig.language import english
from topicsig.lexicon.entries import Entry, Meaning, meanings
from topicsig.lexicon.senses import Sense
from topicsig.support.arrays import Floats

MOST_SENSES = 6
_SAME = 0.45  # the mean cosine at which meanings are one sense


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
    groups: list[list[str]] = []
    vectors = {text: vector(f"{meaning.text} {meaning.note}") for text, meaning in found.items()}
    for text in found:
        likeness = [
            np.mean([vectors[text] @ vectors[t] for t in group]) * (group[0].islower() == text.islower())
            for group in groups
        ]
        if likeness and max(likeness) > _SAME:
            groups[int(np.argmax(likeness))].append(text)
        else:
            groups.append([text])
    senses: dict[str, Sense] = {}
    for group in groups[:MOST_SENSES]:
        name = f"{word}%{'_'.join(english.tokens(group[0])[:3])}"
        name += "_name" * (name in senses)
        notes = "; ".join(dict.fromkeys(filter(None, (found[text].note for text in group))))
        senses.setdefault(name, Sense(word, name, group, notes, proposed=True))
    return list(senses.values())
