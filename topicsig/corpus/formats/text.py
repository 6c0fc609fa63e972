"""Plain text: the file is one document."""

from collections.abc import Iterator

from topicsig.corpus.documents import Item, one_document
from topicsig.files.text import TextFile


def recognise(file: TextFile) -> bool:
    return True


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    return one_document(file.lines())
