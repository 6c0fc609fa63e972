"""Dictionary entries, and the English in their glosses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_NOT_A_MEANING = re.compile(
    r"CL:|(\w+ )?(variant|equivalent) of |surname [A-Z]|see (also )?[^ -~]|used in [^ -~]|(\w+ ){1,2}pr\. |"
    r"also (written|called) [^ -~]|classifier|same as [^ -~]|abbr\. (for|to|of) [^ ]*$|Kangxi radical|radical in"
)
_REFERENCE = re.compile(r"\(CL:[^()]*\)|abbr\. (for|to|of) |\[[^\[\]]*\]|[^\x00-\u024f]+\|?")
_NOTE = re.compile(r"\(([^()]*)\)")
# What CC-CEDICT's notes say of a word that is not in everyday use by itself.
REGISTERS = {"old", "archaic", "dialect", "literary", "slang", "tw", "cantonese", "bound form", "onom.", "idiom"}


class Entry(NamedTuple):
    word: str
    glosses: list[str]
    traditional: str = ""
    pinyin: str = ""
    synset: str = ""  # a Princeton WordNet 3.0 offset and part of speech
    dictionary: str = ""


class Meaning(NamedTuple):
    text: str
    note: str  # what stood in parentheses


def meanings(entry: Entry) -> Iterator[Meaning]:
    """What the glosses say that the word means, without cross-references, classifiers and pronunciations."""
    for gloss in () if entry.synset else entry.glosses:  # a synset's gloss defines, and does not translate
        if not _NOT_A_MEANING.match(gloss):
            gloss = _REFERENCE.sub("", gloss)
            for part in re.split(r";(?![^(]{0,200}\))", gloss) if ";" in gloss else [gloss]:
                if text := " ".join(_NOTE.sub(" ", part).split()).strip(" ,"):
                    yield Meaning(text, ", ".join(_NOTE.findall(part)))


def split_list(cell: str) -> list[str]:
    """The items of a list as people type it, without repeats."""
    return list(dict.fromkeys(filter(None, re.split(r"[\s,;/|，、；／]+", cell))))
