"""Words whose traditional form does not normalise to their simplified one: 著陸 gives 著陆, and not 着陆.

scripts/variants.py makes the list from CC-CEDICT.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

_MOST_SPELLINGS = 16


class Spelling(NamedTuple):
    text: str
    traditional_only: bool = False  # in simplified text it is another word


@cache
def _variants() -> dict[str, list[Spelling]]:
    found: dict[str, list[Spelling]] = {}
    for line in files(__package__).joinpath("variants.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            word, variant, *ambiguous = line.split()
            found.setdefault(word, []).append(Spelling(variant, bool(ambiguous)))
            if not ambiguous:
                found.setdefault(variant, []).append(Spelling(word))
    return found


def spellings(normalised: str) -> list[Spelling]:
    """The term itself, and what it is with one word in it spelled another way."""
    variants, size = _variants(), len(normalised)
    found = {normalised: Spelling(normalised)}
    for start, end in [(0, size), *((a, b) for a in range(size) for b in range(a + 2, min(a + 8, size) + 1))]:
        for variant in variants.get(normalised[start:end], ()):
            text = normalised[:start] + variant.text + normalised[end:]
            found.setdefault(text, variant._replace(text=text))
    return list(found.values())[:_MOST_SPELLINGS]
