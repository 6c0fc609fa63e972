"""What a corpus format yields, and how it is told to read."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

from topicsig.errors import InputError
from topicsig.files import limits
from topicsig.files.tables import column_name
from topicsig.language.chinese import HAN

PART_CHARACTERS = 500_000
_TEXT_FIELDS = {"text", "content", "contents", "body", "context", "passage", "sentence", "正文", "内容", "文本", "內容"}
_NAME_FIELDS = ("url", "id", "docid", "title", "标题")
_CHINESE = re.compile(f"[{HAN}]")


class Document(NamedTuple):
    text: str
    name: str = ""  # its address, id or line
    continued: bool = False  # a further part of a long document
    prose: Callable[[str], str] = str  # removes its markup: slow work, left to the workers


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


def from_records(records: Iterable[tuple[str, Any] | Unreadable], field: str | None) -> Iterator[Item]:
    """Documents from records, each with its place in the file. A record is a mapping, or the text itself."""
    records = iter(records)
    first = list(islice(records, 200))
    sample = [item[1] for item in first if not isinstance(item, Unreadable) and isinstance(item[1], Mapping)]
    field = _text_field(sample, field)
    columns = {column_name(key): key for record in sample for key in record}
    names = [columns[name] for name in _NAME_FIELDS if columns.get(name, field) != field]
    for item in chain(first, records):
        if isinstance(item, Unreadable):
            yield item
            continue
        place, record = item
        if not isinstance(record, Mapping):
            yield Document(_text(record), place)
        elif field in record or not _CHINESE.search("".join(map(_text, record.values()))):
            yield Document(_text(record.get(field)), next((str(record[n]) for n in names if record.get(n)), place))
        else:
            yield Unreadable(f"{place} has Chinese text, but no field {field!r}")


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "\n\n".join(part for part in value if isinstance(part, str))
    return value if isinstance(value, str) else ""


def _text_field(sample: list[Mapping[str, Any]], asked: str | None) -> str:
    chinese: dict[str, int] = {}
    for record in sample:
        for key, value in record.items():
            chinese[key] = chinese.get(key, 0) + len(_CHINESE.findall(_text(value)[:2000]))
    if asked is not None:
        for key in sorted(chinese, key=asked.__ne__):
            if column_name(key) == column_name(asked):
                return key
        if not sample:
            return asked
        raise InputError(f"has no field {asked!r}. Give --field one of: {', '.join(list(chinese)[:20])}.")
    usual = list(filter(is_text_field, chinese))
    ranked = sorted(filter(chinese.get, usual), key=chinese.__getitem__, reverse=True) or sorted(
        filter(chinese.get, chinese), key=chinese.__getitem__, reverse=True
    )
    if len(ranked) > 1 and chinese[ranked[0]] < 4 * chinese[ranked[1]]:
        raise InputError(f"has Chinese in several fields. Choose with --field: {', '.join(ranked[:20])}.")
    return next(iter(ranked + usual), "text")
