"""The Chinese Open Wordnet: Chinese lemmas by synset, with no English of its own."""

import re
from collections.abc import Iterator

from topicsig.files.text import TextFile
from topicsig.lexicon.entries import Entry

_LINE = re.compile(r"(\d{8}-[nvars])\t(?:(\w+):)?lemma\t([^\t\n]+)")


def recognise(file: TextFile) -> bool:
    return any(_LINE.match(line) for line in file.first_lines)


def read(file: TextFile) -> Iterator[Entry]:
    for line in file.rows():
        if (found := _LINE.match(line)) and found[2] != "eng":
            # A particle follows a plus sign, as in 可以+的.
            yield Entry(found[3].partition("+")[0], [], synset=found[1])
