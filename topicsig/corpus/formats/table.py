"""CSV and TSV, with or without a header."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from topicsig.corpus.documents import Item, Unreadable, is_text_field
from topicsig.corpus.records import Records, from_records
from topicsig.files.tables import HEADER_ROWS, best_separator, first_rows, split_rows
from topicsig.files.text import TextFile

_NAME = re.compile(r" *(?!\d+$)(?:[\w#/()%.:-]{1,39}+ ?){0,3}(?<!\.)", re.ASCII)


def _header(rows: list[tuple[int, list[str]]], field: str | None = None) -> tuple[int, list[str]] | None:
    """The row that names a text column, or else a full first row that has only names in it."""
    for line, row in rows:
        if any(is_text_field(cell) or cell.strip() == field for cell in row):
            return line, row
    width = Counter(len(row) for _, row in rows).most_common(1)[0][0] if rows else 0
    full = ((line, row) for line, row in rows if len(row) == width and sum(map(bool, row)) >= min(2, width))
    line, row = next(full, (0, []))
    return (line, row) if row and all(map(_NAME.fullmatch, row)) else None


@dataclass(frozen=True)
class Table:
    separators: str
    suffix: str

    def recognise(self, file: TextFile) -> bool:
        if file.suffix in (".csv", ".tsv"):
            return file.suffix == self.suffix
        separator = self.separators[0]
        cells = file.first_lines[0][:1000].split(separator) if file.first_lines else []
        return len(cells) > 1 and any(map(is_text_field, cells))

    def read(self, file: TextFile, field: str | None) -> Iterator[Item]:
        return from_records(self.records(file, field), field)

    def records(self, file: TextFile, field: str | None) -> Records:
        separator = best_separator(file, self.separators, lambda row: any(map(is_text_field, row)))
        start, header = _header(first_rows(file, separator, HEADER_ROWS), field) or (0, [])
        names = [name.strip() for name in header]
        for line, row in split_rows(file.lines(newline=""), separator, f'{separator} "' in file.head):
            if line <= start or row == header:
                continue
            names = names or [str(number + 1) for number in range(len(row))]
            if not any(row[len(names) :]):
                yield f"line {line}", dict(zip(names, row, strict=False))
            elif is_text_field(names[-1]) or len(names) == 1:  # text with a separator in it, not quoted
                yield (
                    f"line {line}",
                    dict(zip(names, row, strict=False)) | {names[-1]: separator.join(row[len(names) - 1 :])},
                )
            else:
                yield Unreadable(f"line {line} has {len(row)} cells under {len(names)} columns")
