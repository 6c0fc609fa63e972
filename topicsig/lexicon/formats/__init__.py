"""Dictionary formats. Each is a module with `recognise(file)` and `read(file)`."""

from collections.abc import Iterator
from typing import Protocol

from topicsig.errors import InputError
from topicsig.files.text import CHINESE, Location, TextFile, open_text
from topicsig.language.chinese.words import has_chinese, normalise
from topicsig.language.cleaning import visible
from topicsig.lexicon.entries import Entry
from topicsig.lexicon.formats import cedict, ecdict, princeton, two_columns, wordnet


class Format(Protocol):
    def recognise(self, file: TextFile) -> bool: ...

    def read(self, file: TextFile) -> Iterator[Entry]: ...


# The first to recognise a file reads it.
FORMATS: dict[str, Format] = {
    "princeton": princeton,
    "cc-cedict": cedict,
    "wordnet": wordnet,
    "ecdict": ecdict,
    "table": two_columns,
}
_LONGEST_WORD = 100


def read_dictionary(path: Location, encoding: str | None = None) -> tuple[str, list[Entry]]:
    """The file's format, and its entries with their words normalised."""
    with open_text(path, encoding, CHINESE) as file:
        name = next(name for name, format in FORMATS.items() if format.recognise(file))
        entries = []
        for entry in FORMATS[name].read(file):
            word = normalise(visible(entry.word)).replace(" ", "")
            glosses = list(filter(None, map(visible, entry.glosses)))
            if (glosses or entry.synset) and 0 < len(word) <= _LONGEST_WORD:
                entries.append(Entry(word, glosses, visible(entry.traditional), visible(entry.pinyin), entry.synset))
        if not any(entry.synset or has_chinese(entry.word) for entry in entries):
            raise InputError("has no Chinese word with an English translation. Check it, or give --encoding.")
        return name, entries
