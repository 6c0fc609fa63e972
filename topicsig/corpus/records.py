"""Records to documents: which field is the text, at any depth, and which others describe it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

from topicsig.corpus.documents import Document, Item, Unreadable, is_text_field
from topicsig.errors import InputError
from topicsig.files import limits
from topicsig.files.tables import column_name
from topicsig.language.chinese.words import HAN

SAMPLE = 200  # records
_NAME_FIELDS = ("url", "id", "docid", "docno", "title", "标题", "文件名")
_ID_FIELDS = ("id", "uu?id|guid|doc(ument)? ?(id|no)", ".* id", "url")  # the likeliest first
_CLEARLY_MORE = 4  # times as much text as any other field
_NESTED = (dict, list, tuple)

type Records = Iterator[tuple[str, Any] | Unreadable]
"""Each record after its place in its file. A record is a dict, or the text itself."""


class Wanted(NamedTuple):
    """The kind of text to look for in records."""

    name: str
    pieces: re.Pattern[str]  # the more of these a field has, the more of that text it holds


CHINESE_TEXT = Wanted("Chinese text", re.compile(f"[{HAN}]"))
PROSE = Wanted("text", re.compile(f"[{HAN}]|[A-Za-z],? +[A-Za-z]"))


def flattened(record: dict[Any, Any]) -> dict[str, Any]:
    """Each value under its path, such as `段落.内容`. A path that leads through a list has a list of values."""
    if not any(isinstance(value, _NESTED) for value in record.values()):
        return record
    flat: dict[str, Any] = {}
    pending = [(str(key), value, False) for key, value in reversed(record.items())]
    while pending:
        path, value, listed = pending.pop()
        if isinstance(value, dict):
            pending += ((f"{path}.{key}", inner, listed) for key, inner in reversed(value.items()))
        elif isinstance(value, _NESTED):
            if value and type(value[0]) is float:  # a vector
                continue
            if not value:
                flat.setdefault(path, [])
            pending += ((path, inner, True) for inner in reversed(value))
        elif listed and isinstance(flat.setdefault(path, []), list):
            flat[path].append(value)
        else:
            flat.setdefault(path, value)
    return flat


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "\n\n".join(part for part in value if isinstance(part, str))
    return value if isinstance(value, str) else ""


def fields_named(asked: str, paths: Iterable[str]) -> list[str]:
    """That very path; or else those that are the same but for punctuation; or else that end or start with it."""
    wanted, names = column_name(asked), {path: column_name(path) for path in paths}
    for fits in (
        lambda path: path == asked,
        lambda path: names[path] == wanted,
        lambda path: "." in path and (names[path].endswith(f" {wanted}") or names[path].startswith(f"{wanted} ")),
    ):
        if found := list(filter(fits, names)):
            return found
    return []


def text_field(sample: Iterable[Mapping[str, Any]], asked: str | None, wanted: Wanted) -> str:
    """Of flattened records."""
    amounts: dict[str, int] = {}
    for record in sample:
        for path, value in record.items():
            amounts[path] = amounts.get(path, 0) + len(wanted.pieces.findall(_text(value)[:2000]))
    paths = list(amounts) if asked is None else fields_named(asked, amounts)
    if asked is not None and amounts and not paths:
        raise InputError(f"has no field {asked!r}. Give --field one of: {', '.join(list(amounts)[:20])}.")
    usual = [path for path in paths if is_text_field(path.rpartition(".")[2])]
    # A record's own text comes before that of its comments or questions.
    filled = list(filter(amounts.get, usual))
    filled = [path for path in filled if path.count(".") == min(each.count(".") for each in filled)]
    ranked = sorted(filled or filter(amounts.get, paths), key=amounts.__getitem__, reverse=True)
    if len(ranked) > 1 and amounts[ranked[0]] < _CLEARLY_MORE * amounts[ranked[1]]:
        raise InputError(f"has {wanted.name} in several fields. Choose with --field: {', '.join(ranked[:20])}.")
    return next(iter(ranked + usual + (paths if asked else [])), asked or "text")


def naming_fields(paths: Iterable[str]) -> list[str]:
    """Those that could name a document, the best first."""
    columns = {column_name(path.rpartition(".")[2]): path for path in sorted(paths, key=lambda p: -p.count("."))}
    return [columns[name] for name in _NAME_FIELDS if name in columns]


def _is_short(value: Any) -> bool:
    return not isinstance(value, str | bytes | list) or len(value) <= limits.FIELD_CHARACTERS


def from_records(records: Records, field: str | None, wanted: Wanted = CHINESE_TEXT) -> Iterator[Item]:
    flat = (
        (item[0], flattened(item[1])) if not isinstance(item, Unreadable) and isinstance(item[1], dict) else item
        for item in records
    )
    first = list(islice(flat, SAMPLE))
    sample = [item[1] for item in first if not isinstance(item, Unreadable) and isinstance(item[1], dict)]
    field = text_field(sample, field, wanted)
    single = {path: column_name(path) for r in sample for path in r if path != field and not isinstance(r[path], list)}
    names = naming_fields(single)
    ids = [path for pattern in _ID_FIELDS for path, name in single.items() if re.fullmatch(pattern, name)]
    # A text and its id alone make no fields. Nor does what stands in a list beside the text, for each paragraph.
    bare, beside = {field, *ids[:1]}, f"{field.rpartition('.')[0]}."
    for item in chain(first, flat):
        if isinstance(item, Unreadable):
            yield item
            continue
        place, record = item
        if not isinstance(record, dict):
            yield Document(_text(record), place, id=place)
        elif field in record or not wanted.pieces.search("".join(map(_text, record.values()))):
            name = next((str(record[key]) for key in names if record.get(key)), place)
            own = next((record[key] for key in ids if record.get(key) not in (None, "")), place)
            fields = {
                path: value
                for path, value in (() if record.keys() <= bare else record.items())
                if path != field and _is_short(value) and not (isinstance(value, list) and path.startswith(beside))
            }
            own = own if type(own) is int and abs(own) < 2**63 else str(own)
            yield Document(_text(record.get(field)), name, id=own, fields=fields or None)
        else:
            yield Unreadable(f"{place} has {wanted.name}, but no field {field!r}")
