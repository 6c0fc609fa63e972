"""A document's fields as facets: strings whose order is that of the dates and numbers in them.

A facet is a field's name, a tab, a letter for the kind of value, and the value. So any filter is a range of strings.
"""

import re
import struct
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import orjson

from topicsig.files.tables import column_name

NUMBER, DATE, TEXT = "n", "d", "t"
DIGITS_AS_DATE = "c"  # 20200305 is a number, and this too
_NUMBER = re.compile(r"[+-]?(?:\d{1,15}(?:\.\d*)?|\.\d+)(?:e[+-]?\d\d?)?", re.ASCII)
_MONTH, _DAY = r"(1[0-2]|0?[1-9])", r"(3[01]|[12]\d|0?[1-9])"
_TIME = r"(?:(?:t|\s*)(\d\d?):(\d\d)(?::(\d\d))?(?:[.,]\d+)?\s?(?:z|utc|gmt)?(?:[+-][\d:]{2,5})?)?"
_DATE = re.compile(rf"(\d{{4}})(?:年|[-/.年] ?{_MONTH}(?:月|[-/.月] ?{_DAY}日?{_TIME})?)", re.ASCII)
_DIGITS = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
_EARLIEST = "0000-01-01 00:00:00"
_SIGN = 1 << 63


def prefix(name: str) -> str:
    return f"{column_name(name)}\t"


def kind_of(facet: str) -> str:
    """Its prefix and its letter."""
    return facet[: facet.index("\t") + 2]


def plain(value: Any) -> str:
    return " ".join(unicodedata.normalize("NFKC", str(value)).casefold().split())


def number(text: str) -> str | None:
    if not _NUMBER.fullmatch(text):
        return None
    [bits] = struct.unpack(">Q", struct.pack(">d", float(text) + 0.0))
    return f"{bits ^ (2 * _SIGN - 1 if bits & _SIGN else _SIGN):016x}"  # floats then sort as these digits do


def date(text: str) -> str | None:
    """As much of `2020-03-05 14:30:00` as the text gives. A time zone is ignored."""
    if not (found := _DATE.fullmatch(text) or _DIGITS.fullmatch(text)):
        return None
    return "".join(mark + part.zfill(2) for mark, part in zip(["", *"-- ::"], found.groups(), strict=False) if part)


def of_value(name: str, value: Any) -> Iterator[str]:
    text, start = plain(value), prefix(name)
    if code := number(text):
        yield start + NUMBER + code
    if moment := date(text) if not code or text.isdigit() else None:
        yield start + (DIGITS_AS_DATE if code else DATE) + moment + _EARLIEST[len(moment) :]
    elif not code:
        yield start + TEXT + text


@lru_cache(maxsize=1024)
def of_fields(fields: str | None) -> dict[str, Any]:
    """Each facet of a passage's fields, with the value that it stands for."""
    return {
        facet: value
        for name, values in orjson.loads(fields or "{}").items()
        for value in (values if isinstance(values, list) else [values])
        for facet in of_value(name, value)
    }
