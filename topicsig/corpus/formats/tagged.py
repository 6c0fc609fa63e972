"""`word/tag` text, as in the People's Daily corpus. A blank line ends a document."""

import re
from collections.abc import Iterator
from itertools import groupby

from topicsig.corpus.documents import Item, one_document
from topicsig.corpus.formats.segmented import join_words
from topicsig.files.text import TextFile

# Brackets mark a compound name, as in `[中央/n 电视台/n]nt`. A line may start with its id.
_TOKEN = re.compile(r"\[?(.+)[/_][A-Za-z][A-Za-z0-9]{0,5}(?:\][a-z]{1,4})?")
_LINE_ID = re.compile(r"^\d{8}-\d\d-\d{3}-\d{3}/m")


def recognise(file: TextFile) -> bool:
    tokens = file.head[:600].split()
    return len(tokens) >= 3 and sum(bool(_TOKEN.fullmatch(token)) for token in tokens) >= 0.8 * len(tokens)


def _untagged(line: str) -> str:
    tokens = _LINE_ID.sub("", line).split()
    return join_words(found[1] if (found := _TOKEN.fullmatch(token)) else token for token in tokens) + "\n\n"


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    for blank, lines in groupby(file.lines(), str.isspace):
        if not blank:
            yield from one_document(map(_untagged, lines))
