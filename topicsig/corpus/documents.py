"""What a corpus format yields, and how it is told to read."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from topicsig.errors import InputError
from topicsig.files import limits
from topicsig.files.tables import column_name

PART_CHARACTERS = 500_000
_TEXT_FIELDS = {"text", "content", "contents", "body", "context", "passage", "sentence", "正文", "内容", "文本", "內容"}


class Document(NamedTuple):
    text: str
    name: str = ""  # its address, id or line
    continued: bool = False  # a further part of a long document
    prose: Callable[[str], str] = str  # removes its markup: slow work, left to the workers
    id: str | int | None = None  # a record's own, or else its place
    fields: Mapping[str, Any] | None = None  # such as its date, genre and title


class Unreadable(NamedTuple):
    """One bad record in a file whose others can be read."""

    cause: str


type Item = Document | Unreadable


class ReadOptions(NamedTuple):
    format: str | None = None
    encoding: str | None = None
    field: str | None = None
    skip_bad_bytes: bool = False


@lru_cache(maxsize=4096)
def is_text_field(name: str) -> bool:
    return len(name) < 20 and column_name(name) in _TEXT_FIELDS


def one_document(lines: Iterable[str], name: str = "", fields: Mapping[str, Any] | None = None) -> Iterator[Document]:
    """Lines as one document, in parts of bounded size that end with a sentence where they can."""
    part: list[str] = []
    size, continued = 0, False
    for line in lines:
        part.append(line)
        size += len(line)
        if size > PART_CHARACTERS and (line.rstrip()[-1:] in "。！？" or size > 2 * PART_CHARACTERS):
            yield Document("".join(part), name, continued, fields=fields)
            part, size, continued = [], 0, True
    if part or not continued:
        yield Document("".join(part), name, continued, fields=fields)


def joined(pieces: Iterable[str]) -> str:
    """A document's pieces, refused as soon as they pass the limit."""
    kept, size = [], 0
    for piece in pieces:
        kept.append(piece)
        check_size(size := size + len(piece))
    return "".join(kept)


def check_size(characters: int) -> None:
    if characters > limits.DOCUMENT_CHARACTERS:
        raise InputError(f"has a document of over {limits.DOCUMENT_CHARACTERS:,} characters. Split it.")
