"""The lemmas that a word can be a form of, in each part of speech."""

import gzip
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import repeat
from operator import methodcaller
from pathlib import Path

from breame.data.spelling_constants import BRITISH_ENGLISH_SPELLINGS

from topicsig.language.classes import ADJECTIVE, CLASSES, NOUN, VERB, class_of
from topicsig.language.english.words import american, is_known, lemma
from topicsig.support.grouping import grouped_by

# For words that the table lacks: an ending, what it stands for, and in which part of speech.
_REGULAR = [
    *((ending, stem, pos) for ending, stem in [("s", ""), ("es", ""), ("ies", "y")] for pos in (NOUN, VERB)),
    *((ending, stem, VERB) for ending in ("ed", "ing") for stem in ("e", "")),
    *((ending, stem, ADJECTIVE) for ending in ("er", "est") for stem in ("e", "")),
    ("men", "man", NOUN),
]
_BY_LAST_LETTER = grouped_by(_REGULAR, lambda rule: rule[0][-1])


@cache
def _table() -> dict[str, str]:
    """LemmInflect's table from forms to lemmas. Importing that package would load spaCy."""
    package = find_spec("lemminflect")
    assert package and package.origin
    data = Path(package.origin).with_name("resources").joinpath("lemma_lu.csv.gz").read_bytes()
    table: dict[str, str] = {}
    for form, _, rest in map(methodcaller("partition", ","), gzip.decompress(data).decode().split()):
        table[form] = f"{table[form]} {rest}" if form in table else rest
    return table


def listed(form: str) -> list[tuple[str, int]]:
    """The lemmas and parts of speech that the table gives a form. Names have their capital."""
    if form not in _table():
        return []
    entries = (entry.split(",") for entry in _table()[form].split())
    return [(base, class_of(tag)) for tag, bases in entries for base in bases.split("/")]


def is_word(form: str) -> bool:
    return form in _table() or is_known(form)


def _other_spellings(word: str) -> list[str]:
    """The American ones."""
    by_rule, by_list = american(word), BRITISH_ENGLISH_SPELLINGS.get(word, word)
    return [] if by_rule == by_list == word else sorted({by_rule, by_list} - {word})


@lru_cache(maxsize=1 << 17)
def lemmas(form: str) -> list[tuple[str, int]]:
    """Each headword that a lower-case form may stand for, with a part of speech. The form itself is one in all."""
    found = listed(form)
    classes = {pos for _, pos in found}
    for ending, stem, pos in _BY_LAST_LETTER.get(form[-1:], ()):
        if not form.endswith(ending):
            continue
        # A listed word is trusted: "news" is no form of "new". But the table may know a lemma in one class only.
        base = form.removesuffix(ending) + stem
        possible = not classes or (pos not in classes and any(base == known for known, _ in found))
        if len(base) > 2 and possible:
            found.append((base, pos))
    if not classes and (guess := lemma(form)) != form and guess.isalpha():
        found += [(guess, VERB if form.endswith(("ed", "ing")) else NOUN)]
    found += zip(repeat(form), range(len(CLASSES)))
    spellings = {base: _other_spellings(base) for base in dict(found)}
    found += [(spelled, pos) for base, pos in found for spelled in spellings[base]]
    return list(dict.fromkeys(found))


@lru_cache(maxsize=1 << 12)
def is_form(form: str, headword: str) -> bool:
    """Word for word, in any part of speech."""
    forms, words = form.lower().replace("-", " ").split(), headword.replace("-", " ").split()
    return len(forms) == len(words) and all(american(w) in dict(lemmas(f)) for f, w in zip(forms, words, strict=True))
