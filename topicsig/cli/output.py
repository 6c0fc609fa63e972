"""Printing. No text from a file reaches the terminal as markup or as an escape sequence."""

import json
import re
import sys
import time
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import accumulate, batched, chain, islice, repeat
from typing import Any

from topicsig.errors import TopicsigError, UsageError
from topicsig.files.output import Column, Row, converted, write_csv
from topicsig.progress import Progress

_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSAFE_IN_JSON = re.compile(b"\x7f|\xc2[\x80-\x9f]|\xe2\x80[\xa8-\xae]")
_ALIGNED_ROWS = 1000


def safe(text: str) -> str:
    return _UNSAFE.sub(" ", text)


def complain(kind: str, message: str) -> None:
    clear = "\r\x1b[K" * sys.stderr.isatty()
    print(f"{clear}{kind}: {safe(message)}", file=sys.stderr)


def or_note(records: Iterable[Any], note: str) -> Iterable[Any]:
    """The records, so that an empty result is never silent."""
    records = iter(records)
    if not (first := list(islice(records, 1))):
        complain("Note", note)
    TerminalProgress().clear()
    return chain(first, records)


@cache
def _character_width(character: str) -> int:
    from wcwidth import wcwidth

    return max(wcwidth(character), 0)


def width(text: str) -> int:
    """In terminal columns: a Chinese character takes two."""
    return len(text) if text.isascii() else sum(map(_character_width, text))


def pad(text: str, columns: int, right: bool = False) -> str:
    gap = " " * (columns - width(text))
    return gap + text if right else text + gap


def clip(text: str, columns: int, keep_end: bool = False) -> str:
    step = -1 if keep_end else 1
    head = text[::step][:columns]
    return head[: bisect(list(accumulate(map(_character_width, head))), columns)][::step]


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple):
        return safe(" ".join(map(str, value)))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else f"{value:.3f}" if isinstance(value, float) else safe(str(value))


def _padded(size: int, right: bool, value: Any) -> str:
    return pad(_cell(value), size, right)


def print_table(rows: Iterable[Row], columns: Sequence[str] = ()) -> None:
    """The first rows settle the widths, and which columns are empty and left out. The rest stream."""
    rows = iter(rows)
    if not (first := list(islice(rows, _ALIGNED_ROWS))):
        return
    names = [
        name
        for name in columns or first[0]
        if len(first) == _ALIGNED_ROWS or any(_cell(row.get(name)) for row in first)
    ]
    header, cells = [], []
    for name in names:
        size = max(width(name), *(width(_cell(row.get(name))) for row in first))
        numeric = any(type(row.get(name)) in (int, float) for row in first)
        header.append(pad(name, size, numeric))
        cells.append(Column(name, partial(_padded, size, numeric), f"%{size}d"))
    for block in chain([[header]], converted(chain(first, rows), cells)):
        print("\n".join(map(str.rstrip, map("  ".join, block))))


def print_json(rows: Iterable[Row]) -> None:
    import orjson

    rows = iter(rows)
    sys.stdout.flush()
    for some in batched(rows, 2000):
        try:
            block = b"\n".join(map(orjson.dumps, some))
        except orjson.JSONEncodeError:  # half a surrogate pair, which JSON may hold and UTF-8 may not
            block = "\n".join(map(json.dumps, some)).encode()
        if any(first in block for first in b"\x7f\xc2\xe2"):  # many times quicker than the pattern
            block = _UNSAFE_IN_JSON.sub(lambda found: b"\\u%04x" % ord(found[0].decode()), block)
        sys.stdout.buffer.write(block + b"\n")
    sys.stdout.flush()


def _as_rows(records: Iterable[Any]) -> Iterable[Row]:
    records = iter(records)
    first = list(islice(records, 1))
    if not first or isinstance(first[0], dict):
        return chain(first, records)
    return map(dict, map(zip, repeat(first[0]._fields), chain(first, records)))


def show(
    records: Iterable[Any], json: bool, csv: bool = False, table: Callable[[Iterable[Row]], None] = print_table
) -> None:
    """Named tuples of one kind, or dicts, in the form that the flags ask for."""
    if json and csv:
        raise UsageError("Choose one of --json and --csv.")
    failures: list[TopicsigError] = []

    def until_failure() -> Iterator[Any]:
        """Rows are printed in blocks, and those before an error must not go down with it."""
        try:
            yield from records
        except TopicsigError as error:
            failures.append(error)

    rows = _as_rows(until_failure())
    if json:
        print_json(rows)
    elif csv:
        write_csv(rows, sys.stdout, clean=safe)
    else:
        table(rows)
    sys.stdout.flush()
    if failures:
        raise failures[0]


class TerminalProgress(Progress):
    """One line, rewritten, on a terminal. In a log, a line every ten seconds."""

    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._pause = 0.1 if self._terminal else 10
        self._shown = time.monotonic()

    def advance(self, task: str, done: int, total: int | None = None) -> None:
        if self._terminal and done == total:
            self.clear()
        elif time.monotonic() - self._shown > self._pause or (self._terminal and done == 0):
            self._shown = time.monotonic()
            line = f"{task}: {done:,}" + (f" of {total:,}" if total else "")
            print(
                f"\r\x1b[K{line}" if self._terminal else line,
                end="" if self._terminal else "\n",
                file=sys.stderr,
                flush=True,
            )

    def warn(self, message: str) -> None:
        complain("Warning", message)

    def clear(self) -> None:
        if self._terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
