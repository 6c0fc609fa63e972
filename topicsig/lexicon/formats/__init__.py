"""Dictionary formats. Each is a module with `recognise(file)` and `read(file)`."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol

from topicsig.errors import InputError
from topicsig.files.archives import is_zip_of_office_files, members
from topicsig.files.folders import is_clutter
from topicsig.files.streams import reading
from topicsig.files.text import CHINESE, Location, TextFile, check_encoding, open_bytes
from topicsig.language.chinese.words import has_chinese, normalise
from topicsig.language.cleaning import visible
from topicsig.lexicon.entries import Entry
from topicsig.lexicon.formats import cedict, ecdict, two_columns, wordnet
from topicsig.lexicon.wordnet import files as wordnet_files
from topicsig.lexicon.wordnet.records import PRINCETON_3_0, WordNet


class Format(Protocol):
    def recognise(self, file: TextFile) -> bool: ...

    def read(self, file: TextFile) -> Iterator[Entry]: ...


# The first to recognise a file reads it.
FORMATS: dict[str, Format] = {"cc-cedict": cedict, "wordnet": wordnet, "ecdict": ecdict, "table": two_columns}
_LONGEST_WORD = 100
_ABOUT = re.compile(r"(?i)/(readme|licen[cs]e|copying|citation)[^/]*$")


def normalised(entries: Iterable[Entry]) -> list[Entry]:
    kept = []
    for entry in entries:
        word = normalise(visible(entry.word)).replace(" ", "")
        glosses = list(filter(None, map(visible, entry.glosses)))
        if (glosses or entry.synset) and 0 < len(word) <= _LONGEST_WORD:
            kept.append(Entry(word, glosses, visible(entry.traditional), visible(entry.pinyin), entry.synset))
    if not any(has_chinese(entry.word) for entry in kept):
        raise InputError("has no Chinese word with an English translation. Check it, or give --encoding.")
    return kept


def read_dictionary(path: Location, encoding: str | None = None) -> tuple[str, list[Entry]] | WordNet:
    """The file's format and its entries, with their words normalised; or an English wordnet."""
    check_encoding(encoding)
    with reading(str(path)):
        if str(path) != "-" and Path(path).is_dir():
            return wordnet_files.in_folder(Path(path))
        with open_bytes(path) as binary:
            is_workbook = is_zip_of_office_files(binary)
            if found := not is_workbook and wordnet_files.in_file(str(path), binary):
                return _if_chinese(found) or found
            # A dictionary's publisher may ship it in an archive, with a licence beside it.
            files = [(str(path), binary)] if is_workbook else members(str(path), binary)
            for member, content in files:
                file = TextFile(member, content, encoding, CHINESE)
                if member == str(path) or not (is_clutter(member[len(str(path)) + 1 :]) or _ABOUT.search(member)):
                    name = next(name for name, format in FORMATS.items() if format.recognise(file))
                    return name, normalised(FORMATS[name].read(file))
        raise InputError("holds no dictionary.")


def _if_chinese(found: WordNet) -> tuple[str, list[Entry]] | None:
    if sum(bool(has_chinese(sense.lemma)) for sense in found.senses) <= len(found.senses) / 2:
        return None
    if found.version != PRINCETON_3_0:
        raise InputError(f"is {found.version}, and only the Chinese Open Wordnet's synsets are known.")
    return "wordnet", normalised(Entry(s.lemma.partition("+")[0], [], synset=s.synset) for s in found.senses)
