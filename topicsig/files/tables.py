"""Spreadsheets as people save them: any separator, any letter case, titles, empty rows."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from topicsig.errors import InputError
from topicsig.files import limits
from topicsig.files.streams import Allowance
from topicsig.files.text import TextFile
from topicsig.support.characters import INVISIBLE

SEPARATORS = "\t,;|"
HEADER_ROWS = 30
# `output.write_csv` puts an apostrophe before these, and Excel's users do too.
_GUARD = re.compile("^'(?=[=+@-])")


class Row(NamedTuple):
    line: int
    cells: dict[str, str]


def column_name(cell: str) -> str:
    return re.sub(r"[\W_]+", " ", unicodedata.normalize("NFKC", cell).casefold()).strip()


def split_rows(lines: Iterable[str], separator: str, padded: bool = True) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, with their line numbers. `padded` drops the spaces before a cell."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_CHARACTERS))
    if separator == "\t":
        lines = map(_quote_stray_quotes, lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True)
    try:
        for row in reader:
            if any(cell.strip() for cell in row):
                yield reader.line_num, row
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}. Look for an unmatched quotation mark.") from error


def _quote_stray_quotes(line: str) -> str:
    """Most TSV files do not quote, so a cell such as `"Hello," he said` is text."""
    return re.sub(r'(?<![^\t])"(?:[^"\t]|"")*+"[^\t\r\n]+', lambda cell: '"' + cell[0].replace('"', '""') + '"', line)


def first_rows(file: TextFile, separator: str, count: int) -> list[tuple[int, list[str]]]:
    """As many of the first `count` rows as this separator can parse."""
    rows = []
    try:
        for row in islice(split_rows(io.StringIO(file.head, newline=""), separator), count):
            rows.append(row)
    except InputError:
        pass  # the wrong separator, or the head ends inside a cell
    return rows


def best_separator(
    file: TextFile, separators: str, is_header: Callable[[list[str]], object], least_cells: int = 2
) -> str:
    """The one that gives a header, or else most rows of one width."""

    def fit(separator: str) -> tuple[bool, int]:
        rows = [row for _, row in first_rows(file, separator, HEADER_ROWS)]
        widths = Counter(len(row) for row in rows if len(row) >= least_cells)
        return any(map(is_header, rows)), max(widths.values(), default=0)

    return max(separators, key=fit)


def read_table(
    file: TextFile, columns: Mapping[str, Sequence[str]], required: Sequence[str], *, spill: str = ""
) -> Iterator[Row]:
    """The rows below the header. `columns` maps each column to the other names that it goes by.

    A table with no header is read as just the `required` columns, in that order. Where the column
    named by `spill` is the last, it takes any cells beyond it: a list typed without quotation marks.
    """
    names = {alias: column for column, aliases in columns.items() for alias in (column, *aliases)}

    def header(row: list[str]) -> list[str] | None:
        found = [names.get(column_name(cell), cell.strip()) for cell in row]
        return found if set(required) <= set(found) else None

    rows = _rows(file, len(required), header)
    first = list(islice(rows, HEADER_ROWS))
    start = next((index for index, (_, row) in enumerate(first) if header(row)), None)
    order = list(required) if start is None else header(first[start][1]) or []
    while order[-1] == "":
        order.pop()
    if twice := [column for column in columns if order.count(column) > 1]:
        raise InputError(f"has two columns for {twice[0]!r}. Remove one.")
    for line, row in chain(first[0 if start is None else start + 1 :], rows):
        if header(row) or (row[0].startswith("#") and not any(row[1:])):
            continue
        if any(extra := row[len(order) :]):
            if order[-1] != spill:
                raise InputError(
                    f"line {line} has more cells than the columns ({', '.join(order)}). "
                    f"Start the file with a header that has {', '.join(required)}, and quote any cell "
                    "that holds the separator."
                )
            row[len(order) - 1] = ",".join([row[len(order) - 1], *extra])
        yield Row(line, dict.fromkeys(columns, "") | dict(zip(order, row, strict=False)))


def _rows(file: TextFile, width: int, header: Callable[[list[str]], object]) -> Iterator[tuple[int, list[str]]]:
    if file.is_workbook:
        rows = _workbook_rows(file)
    else:
        rows = split_rows(file.rows(), best_separator(file, SEPARATORS, header, width))
    return ((line, [_GUARD.sub("", INVISIBLE.sub("", cell).strip()) for cell in row]) for line, row in rows)


def _workbook_rows(file: TextFile) -> Iterator[tuple[int, list[str]]]:
    import zipfile

    import openpyxl

    data = io.BytesIO(file.binary().read())
    try:
        Allowance(len(data.getbuffer())).spend(sum(entry.file_size for entry in zipfile.ZipFile(data).infolist()))
        sheet = openpyxl.load_workbook(data, read_only=True, data_only=True).worksheets[0]
        for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if any(row := ["" if value is None else str(value) for value in values]):
                yield line, row
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise InputError("is not a workbook that can be read. Save it as .xlsx or .csv.") from error
