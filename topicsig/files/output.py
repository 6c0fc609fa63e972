"""Writing files whole or not at all, with text kept as text."""

import csv
import io
import json
import os
import re
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import batched, chain, islice
from pathlib import Path
from types import NoneType
from typing import IO, Any, NamedTuple

from topicsig.errors import InputError, TopicsigError
from topicsig.files.text import Location

Row = Mapping[str, Any]
_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")


class Kind(NamedTuple):
    """A kind of file that topicsig writes."""

    name: str
    recognise: Callable[[Path], bool]


def check_replaceable(path: Location, kind: Kind) -> None:
    """Only a file of the kind being written may be replaced, so that a slip on the command line costs nothing."""
    target = Path(path)
    if target.is_file() and target.stat().st_size and not kind.recognise(target):
        raise InputError(f"{path}: exists, and is not {kind.name}, so it stays. Give another name, or delete it.")


@contextmanager
def replacing(path: Location, kind: Kind) -> Iterator[Path]:
    """A temporary path that takes the place of `path`, and its permissions, once the block has ended well."""
    target = Path(path)
    # Such as /dev/stdout, which may lead to a file that the shell has opened.
    special = target.exists() and (not target.is_file() or str(target.absolute()).startswith(("/dev/std", "/dev/fd/")))
    if not special:
        target = target.resolve()
    temporary = target if special else target.with_name(f".{secrets.token_hex(6)}{target.suffix}")
    try:
        if not special and target.exists():
            check_replaceable(path, kind)
            temporary.touch(0o600)
        yield temporary
        if not special:
            with temporary.open("rb") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
    except OSError as error:
        raise TopicsigError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if not special and temporary.exists():
            temporary.unlink()


class Column:
    """Turns one column of rows into what is written. A value that repeats is converted once."""

    def __init__(self, name: str, convert: Callable[[Any], Any], whole_number: str = "%d") -> None:
        self._name, self._convert, self._whole_number = name, convert, whole_number
        self._remembered = lru_cache(1 << 14, typed=True)(convert)

    def __call__(self, rows: Sequence[Row]) -> Iterator[Any]:
        cells = [row.get(self._name) for row in rows]
        kinds = set(map(type, cells))
        if kinds == {int}:
            return map(self._whole_number.__mod__, cells)
        return map(self._remembered if kinds <= {str, int, float, bool, NoneType} else self._convert, cells)


def converted(rows: Iterable[Row], columns: Sequence[Column]) -> Iterator[Iterable[tuple[Any, ...]]]:
    """The rows' cells, a block of rows at a time."""
    for block in batched(rows, 1000):
        yield zip(*(column(block) for column in columns), strict=True)


def write_csv(rows: Iterable[Row], stream: IO[str], separator: str = ",", clean: Callable[[str], str] = str) -> None:
    """Rows under a header. A cell that a spreadsheet would run as a formula gets an apostrophe."""

    def convert(cell: Any) -> str:
        if isinstance(cell, dict) or (isinstance(cell, list) and cell and isinstance(cell[0], dict)):
            cell = json.dumps(cell, ensure_ascii=False)
        if not isinstance(cell, str | list | tuple):
            return "" if cell is None else str(cell)
        text = clean(cell if isinstance(cell, str) else " ".join(map(str, cell)))
        return f"'{text}" if _FORMULA.match(text) else text

    rows = iter(rows)
    if first := list(islice(rows, 1)):
        header = list(first[0])
        for block in chain([[header]], converted(chain(first, rows), [Column(name, convert) for name in header])):
            csv.writer(lines := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(block)
            stream.write(lines.getvalue())
