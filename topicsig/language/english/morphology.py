"""The lemmas that a word can be a form of, in each part of speech."""

import gzip
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from topicsig.language.classes import ADJECTIVE, CLASSES, NOUN, VERB, class_of
from topicsig.language.english.words import american, lemma

# For words that the table lacks: an ending, what it stands for, and in which part of speech.
_REGULAR = [
    *((ending, stem, pos) for ending, stem in [("s", ""), ("es", ""), ("ies", "y")] for pos in (NOUN, VERB)),
    *((ending, stem, VERB) for ending in ("ed", "ing") for stem in ("e", "")),
    *((ending, stem, ADJECTIVE) for ending in ("er", "est") for stem in ("e", "")),
    ("men", "man", NOUN),
]


@cache
def _table() -> dict[str, str]:
    """LemmInflect's table from forms to lemmas. Importing that package would load spaCy."""
    package = find_spec("lemminflect")
    assert package and package.origin
    table: dict[str, str] = {}
    for line in gzip.decompress(
        Path(package.origin).with_name("resources").joinpath("lemma_lu.csv.gz").read_bytes()
    ).split():
        form, _, rest = line.decode().partition(",")
        table[form] = f"{table[form]} {rest}" if form in table else rest
    return table


def listed(form: str) -> list[tuple[str, int]]:
    """The lemmas and parts of speech that the table gives a form. Names have their capital."""
    entries = (entry.split(",") for entry in _table().get(form, "").split())
    return [(base, class_of(tag)) for tag, bases in entries for base in bases.split("/")]


def is_word(form: str) -> bool:
    from simplemma import is_known

    return form in _table() or is_known(form, "en")


@lru_cache(maxsize=1 << 17)
def lemmas(form: str) -> list[tuple[str, int]]:
    """Each headword that a lower-case form may stand for, with a part of speech. The form itself is one in all."""
    from breame.spelling import get_american_spelling

    found = listed(form)
    classes = {pos for _, pos in found}
    for ending, stem, pos in _REGULAR:
        # A listed word is trusted: "news" is no form of "new". But the table may know a lemma in one class only.
        base = form.removesuffix(ending) + stem
        possible = not classes or (pos not in classes and any(base == known for known, _ in found))
        if form.endswith(ending) and len(base) > 2 and possible:
            found = [*found, (base, pos)]
    if not classes and (guess := lemma(form)) != form and guess.isalpha():
        found += [(guess, VERB if form.endswith(("ed", "ing")) else NOUN)]
    found += [(form, pos) for pos in range(len(CLASSES))]
    found += [(spelled, pos) for base, pos in found for spelled in (american(base), get_american_spelling(base))]
    return list(dict.fromkeys(found))


def is_form(form: str, headword: str) -> bool:
    """Word for word, in any part of speech."""
    forms, words = form.lower().replace("-", " ").split(), headword.replace("-", " ").split()
    return len(forms) == len(words) and all(american(w) in dict(lemmas(f)) for f, w in zip(forms, words, strict=True))
