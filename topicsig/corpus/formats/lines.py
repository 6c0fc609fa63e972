"""Plain text with a document on each line, perhaps after a label and a tab."""

import re
from collections.abc import Iterator

from topicsig.corpus.documents import Document, Item
from topicsig.corpus.formats import segmented
from topicsig.files.text import TextFile

_LABEL = re.compile(r"[^\t。，]{1,40}\t(?=\S)")
_MANY_LINES = 20
_LONG_LINE, _DOCUMENT_LINE = 200, 1000  # characters: too long to be wrapped, and too long to be a paragraph
_WHOLE_SHARE = 0.8  # of the lines
_SPACED_OUT = 1.5  # line ends for each line with text


def _labelled(lines: list[str]) -> bool:
    return len(lines) > 1 and all(_LABEL.match(line) for line in lines)


def recognise(file: TextFile) -> bool:
    """Paragraphs of one article are few, or indented, or set apart. Wrapped lines end in mid-sentence."""
    lines = file.first_lines
    if _labelled(lines):
        return True
    if len(lines) < _MANY_LINES:
        return len(lines) > 1 and min(map(len, lines)) > _DOCUMENT_LINE
    whole = sum(len(line) > _LONG_LINE or line.rstrip()[-1] in "。！？!?.”…" for line in lines if not line[0].isspace())
    line_ends = file.head.count("\n", 0, sum(map(len, lines)))
    return whole >= _WHOLE_SHARE * len(lines) and line_ends < _SPACED_OUT * len(lines)


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    labelled, spaced = _labelled(file.first_lines), segmented.recognise(file)
    for number, line in enumerate(file.lines(), 1):
        if not line.isspace():
            fields = None
            if labelled and (label := _LABEL.match(line)):
                line, fields = line[label.end() :], {"label": label[0]}
            yield Document(segmented.join_words(line.split()) if spaced else line, f"line {number}", fields=fields)
