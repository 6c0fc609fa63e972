"""JSON Lines, which WikiExtractor's `--json` writes too."""

import json
import re
from collections.abc import Iterator

from topicsig.corpus.documents import Item, Unreadable
from topicsig.corpus.records import Records, from_records
from topicsig.files.text import TextFile

# Not orjson, which refuses lone surrogates. Not strict, since people's files hold raw tabs.
DECODER = json.JSONDecoder(strict=False)


def recognise(file: TextFile) -> bool:
    lines = file.first_lines
    one_object = len(lines) == 1 and file.suffix == ".json"
    whole = lines and re.match(r'\{\s*["}]', lines[0]) and (len(lines) == 1 or lines[0].rstrip().endswith("}"))
    return (file.suffix in (".jsonl", ".ndjson") and not file.head.startswith("[")) or (bool(whole) and not one_object)


def records(file: TextFile, field: str | None) -> Records:
    for number, line in enumerate(file.lines(), 1):
        # Files joined with `cat` keep their byte order marks.
        if line := line.strip("\ufeff \t\n\0\x1a"):
            try:
                yield f"line {number}", DECODER.decode(line)
            except RecursionError:
                yield Unreadable(f"line {number} is nested too deeply")
            except ValueError as error:
                yield Unreadable(f"line {number} is not JSON ({getattr(error, 'msg', error)})")


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    return from_records(records(file, field), field)
