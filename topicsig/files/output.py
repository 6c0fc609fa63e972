"""Writing files whole or not at all, with text kept as text."""

import csv
import re
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from topicsig.errors import TopicsigError
from topicsig.files.text import Location

_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")


@contextmanager
def replacing(path: Location) -> Iterator[Path]:
    """A temporary path that takes the place of `path` once the block has ended well."""
    target = Path(path)
    special = target.exists() and not target.is_file()  # such as /dev/stdout
    if not special:
        target = target.resolve()
    temporary = target if special else target.with_name(f".{secrets.token_hex(6)}{target.suffix}")
    try:
        yield temporary
        if not special:
            temporary.replace(target)
    except OSError as error:
        raise TopicsigError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if not special and temporary.exists():
            temporary.unlink()


def write_csv(rows: Iterable[Mapping[str, Any]], stream: IO[str], separator: str = ",") -> None:
    """Rows under a header. A cell that a spreadsheet would run as a formula gets an apostrophe."""
    writer = csv.writer(stream, delimiter=separator, lineterminator="\n")
    columns: list[str] = []
    for row in rows:
        if not columns:
            writer.writerow(columns := list(row))
        cells = (" ".join(map(str, cell)) if isinstance(cell, list | tuple) else cell for cell in map(row.get, columns))
        writer.writerow(f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in cells)
