"""What a corpus format yields, and how it is told to read."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

from topicsig.errors import InputError
from topicsig.files import limits
from topicsig.files.tables import column_name
from topicsig.language.chinese.words import HAN

PART_CHARACTERS = 500_000
_TEXT_FIELDS = {"text", "content", "contents", "body", "context", "passage", "sentence", "正文", "内容", "文本", "內容"}
_NAME_FIELDS = ("url", "id", "docid", "title", "标题")
_ID_FIELDS = ("id", "uu?id|guid|doc(ument)? ?(id|no)", ".* id", "url")  # the likeliest first


class Document(NamedTuple):
    text: str
    name: str = ""  # its address, id or line
    continued: bool = False  # a further part of a long document
    prose: Callable[[str], str] = str  # removes its markup: slow work, left to the workers
    id: str | int | None = None  # a record's own, or else its place


class Unreadable(NamedTuple):
    """One bad record in a file whose others can be read."""

    cause: str


Item: TypeAlias = Document | Unreadable


class ReadOptions(NamedTuple):
    format: str | None = None
    encoding: str | None = None
    field: str | None = None
    skip_bad_bytes: bool = False


def is_text_field(name: str) -> bool:
    return len(name) < 20 and column_name(name) in _TEXT_FIELDS


def one_document(lines: Iterable[str], name: str = "") -> Iterator[Document]:
    """Lines as one document, in parts of bounded size that end with a sentence where they can."""
    part: list[str] = []
    size, continued = 0, False
    for line in lines:
        part.append(line)
        size += len(line)
        if size > PART_CHARACTERS and (line.rstrip()[-1:] in "。！？" or size > 2 * PART_CHARACTERS):
            yield Document("".join(part), name, continued)
            part, size, continued = [], 0, True
    if part or not continued:
        yield Document("".join(part), name, continued)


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


Records: TypeAlias = Iterator[tuple[str, Any] | Unreadable]
"""Each record after its place in its file. A record is a mapping, or the text itself."""


class Wanted(NamedTuple):
    """The kind of text to look for in records."""

    name: str
    pieces: re.Pattern[str]  # the more of these a field has, the more of that text it holds


CHINESE_TEXT = Wanted("Chinese text", re.compile(f"[{HAN}]"))
PROSE = Wanted("text", re.compile(f"[{HAN}]|[A-Za-z],? +[A-Za-z]"))


def from_records(records: Records, field: str | None, wanted: Wanted = CHINESE_TEXT) -> Iterator[Item]:
    first = list(islice(records, 200))
    sample = [item[1] for item in first if not isinstance(item, Unreadable) and isinstance(item[1], Mapping)]
    field = _text_field(sample, field, wanted)
    columns = {column_name(key): key for record in sample for key in record if key != field}
    names = [columns[name] for name in _NAME_FIELDS if name in columns]
    ids = [key for pattern in _ID_FIELDS for name, key in columns.items() if re.fullmatch(pattern, name)]
    for item in chain(first, records):
        if isinstance(item, Unreadable):
            yield item
            continue
        place, record = item
        if not isinstance(record, Mapping):
            yield Document(_text(record), place, id=place)
        elif field in record or not wanted.pieces.search("".join(map(_text, record.values()))):
            name = next((str(record[key]) for key in names if record.get(key)), place)
            own = next((record[key] for key in ids if record.get(key) not in (None, "")), place)
            yield Document(
                _text(record.get(field)), name, id=own if type(own) is int and abs(own) < 2**63 else str(own)
            )
        else:
            yield Unreadable(f"{place} has {wanted.name}, but no field {field!r}")


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "\n\n".join(part for part in value if isinstance(part, str))
    return value if isinstance(value, str) else ""


def _text_field(sample: list[Mapping[str, Any]], asked: str | None, wanted: Wanted) -> str:
    amounts: dict[str, int] = {}
    for record in sample:
        for key, value in record.items():
            amounts[key] = amounts.get(key, 0) + len(wanted.pieces.findall(_text(value)[:2000]))
    if asked is not None:
        for key in sorted(amounts, key=asked.__ne__):
            if column_name(key) == column_name(asked):
                return key
        if not sample:
            return asked
        raise InputError(f"has no field {asked!r}. Give --field one of: {', '.join(list(amounts)[:20])}.")
    usual = list(filter(is_text_field, amounts))
    filled = list(filter(amounts.get, usual)) or list(filter(amounts.get, amounts))
    ranked = sorted(filled, key=amounts.__getitem__, reverse=True)
    if len(ranked) > 1 and amounts[ranked[0]] < 4 * amounts[ranked[1]]:
        raise InputError(f"has {wanted.name} in several fields. Choose with --field: {', '.join(ranked[:20])}.")
    return next(iter(ranked + usual), "text")
