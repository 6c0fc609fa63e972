"""A JSON array of records or strings, read one at a time; or indented objects, one after another."""

import re
from collections.abc import Iterator
from itertools import chain, count, islice
from typing import Any

from topicsig.corpus.documents import Item, check_size, is_text_field
from topicsig.corpus.formats.json_lines import DECODER
from topicsig.corpus.records import Records, from_records
from topicsig.errors import InputError
from topicsig.files.text import TextFile

_DEEPEST_WRAPPER = 3
_BETWEEN = re.compile(r"[\s,]*")


def recognise(file: TextFile) -> bool:
    return bool(re.match(r'\[\s*(\{\s*"|"|\]\s*$)|\{\s*"', file.head))


def _values(file: TextFile) -> Iterator[Any]:
    chunks = file.chunks()
    buffer = next(chunks, "").lstrip()
    in_array = buffer.startswith("[")
    position = int(in_array)
    while True:
        position = _BETWEEN.match(buffer, position).end()  # type: ignore[union-attr]
        if in_array and buffer.startswith("]", position):
            in_array, position = False, position + 1
            continue
        try:
            value, position = DECODER.raw_decode(buffer, position)
        except RecursionError:
            raise InputError("is nested too deeply.") from None
        except ValueError as error:
            rest = buffer[position:]
            check_size(len(rest))
            # Doubling what is read keeps the retries linear.
            if more := "".join(islice(chunks, 1 + (len(rest) >> 18))):
                buffer, position = rest + more, 0
            elif rest or in_array:
                cause = getattr(error, "msg", error)
                raise InputError(f"is not valid JSON ({cause}) near {rest[:30]!r}. Mend it, or use --format.") from None
            else:
                return
        else:
            yield value


def _unwrapped(value: Any, depth: int = 0) -> Iterator[Any]:
    """An object such as `{"data": [{...}, ...]}` or `{"a1": {...}, "a2": {...}}` stands for the records in it."""
    if not isinstance(value, dict) or any(map(is_text_field, value)) or depth > _DEEPEST_WRAPPER:
        yield value
        return
    objects = [inner for inner in value.values() if isinstance(inner, dict)]
    lists = [inner for inner in value.values() if isinstance(inner, list) and inner and isinstance(inner[0], dict)]
    if any(isinstance(inner, str) and not inner.isascii() for inner in value.values()):
        yield value
    elif lists and all(own[0].keys() == lists[0][0].keys() for own in lists):  # such as "train" and "test"
        yield from chain.from_iterable(lists)
    elif len(objects) == len(value) > 1 and all(not own.keys().isdisjoint(objects[0]) for own in objects):
        yield from ({"id": key} | inner for key, inner in value.items())
    elif len(objects) == 1 and not lists and any(isinstance(inner, list) for inner in objects[0].values()):
        yield from _unwrapped(objects[0], depth + 1)
    else:
        yield value


def records(file: TextFile, field: str | None) -> Records:
    values = _values(file) if file.head.startswith("[") else chain.from_iterable(map(_unwrapped, _values(file)))
    return zip(map("record {}".format, count(1)), values, strict=False)


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    return from_records(records(file, field), field)
