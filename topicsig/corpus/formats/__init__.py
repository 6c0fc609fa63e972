"""Corpus formats. Each is a module with `recognise(file)` and `read(file, field)`."""

from collections.abc import Iterator
from typing import IO, Protocol, cast

from topicsig.corpus.documents import Item, ReadOptions
from topicsig.corpus.formats import (
    conllu,
    gigaword,
    html,
    json_array,
    json_lines,
    lines,
    mediawiki,
    parquet,
    segmented,
    subtitles,
    table,
    tagged,
    text,
    wikiextractor,
    xml,
)
from topicsig.corpus.records import Records
from topicsig.errors import UsageError
from topicsig.files.text import TextFile, check_encoding


class Format(Protocol):
    def recognise(self, file: TextFile) -> bool: ...

    def read(self, file: TextFile, field: str | None) -> Iterator[Item]: ...


# The first to recognise a file reads it.
FORMATS: dict[str, Format] = {
    "parquet": parquet,
    "subtitles": subtitles,
    "jsonl": json_lines,
    "json": json_array,
    "wikiextractor": wikiextractor,
    "gigaword": gigaword,
    "mediawiki": mediawiki,
    "html": html,
    "xml": xml,
    "conllu": conllu,
    "csv": table.Table(",;|\t", ".csv"),
    "tsv": table.Table("\t,;", ".tsv"),
    "tagged": tagged,
    "lines": lines,
    "segmented": segmented,
    "text": text,
}


class RecordFormat(Format, Protocol):
    def records(self, file: TextFile, field: str | None) -> Records: ...


RECORD_FORMATS = cast(list[RecordFormat], [format for format in FORMATS.values() if hasattr(format, "records")])


def check_options(options: ReadOptions) -> None:
    check_encoding(options.encoding)
    if options.format is not None and options.format not in FORMATS:
        raise UsageError(f"Unknown format {options.format!r}. Choose from: {', '.join(FORMATS)}.")


def read_documents(name: str, binary: IO[bytes], options: ReadOptions) -> Iterator[Item]:
    file = TextFile(name, binary, options.encoding, errors="replace" if options.skip_bad_bytes else "strict")
    chosen = FORMATS.get(options.format or "") or next(f for f in FORMATS.values() if f.recognise(file))
    return chosen.read(file, options.field)
