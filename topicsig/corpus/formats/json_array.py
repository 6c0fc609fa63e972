"""A JSON array of records or strings, read one at a time; or indented objects, one after another."""

import re
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

from topicsig.corpus.documents import Item, Records, check_size, from_records, is_text_field
from topicsig.corpus.formats.json_lines import DECODER
from topicsig.errors import InputError
from topicsig.files.text import TextFile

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


def _unwrapped(file: TextFile) -> Iterator[Any]:
    """An object such as `{"data": [{...}, ...]}` stands for the records in it."""
    for value in _values(file):
        fields = value.values() if isinstance(value, dict) and not file.head.startswith("[") else ()
        lists = [field for field in fields if isinstance(field, list) and field and isinstance(field[0], dict)]
        bare = not any(isinstance(field, str) and not field.isascii() for field in fields) and not any(
            map(is_text_field, value if fields else ())
        )
        yield from lists[0] if len(lists) == 1 and bare else [value]


def records(file: TextFile, field: str | None) -> Records:
    return zip(map("record {}".format, count(1)), _unwrapped(file), strict=False)


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    return from_records(records(file, field), field)
