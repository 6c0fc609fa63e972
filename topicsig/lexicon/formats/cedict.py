"""CC-CEDICT: `traditional simplified [pinyin] /gloss/gloss/`."""

import re
from collections.abc import Iterator

from topicsig.errors import InputError
from topicsig.files.text import TextFile
from topicsig.lexicon.entries import Entry

_LINE = re.compile(r"(\S+)\s+(\S+)\s+\[\[?([^\]]*)\]\]?\s*/(.*)/")


def recognise(file: TextFile) -> bool:
    return file.head.startswith("# CC-CEDICT") or any(_LINE.match(line) for line in file.first_lines)


def read(file: TextFile) -> Iterator[Entry]:
    for number, line in enumerate(file.rows(), 1):
        if (line := line.strip()) and not line.startswith("#"):
            if not (found := _LINE.fullmatch(line)):
                raise InputError(f"line {number} is not like `鶴 鹤 [he4] /crane/`. Mend or remove it.")
            yield Entry(found[2], found[4].split("/"), found[1], found[3])
