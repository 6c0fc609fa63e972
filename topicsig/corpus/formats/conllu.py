"""CoNLL-U. A `# newdoc` comment starts a document; with none, each sentence is one."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from topicsig.corpus.documents import Item, joined, one_document
from topicsig.corpus.formats.segmented import join_words
from topicsig.files.text import TextFile


def recognise(file: TextFile) -> bool:
    first = next((line for line in file.first_lines if not line.startswith("#")), "")
    return first.count("\t") == 9 and bool(re.match(r"1(-\d+)?\t", first)) and "\t_" in first


def _sentences(lines: Iterable[str]) -> Iterator[tuple[tuple[int, str], str]]:
    """Each sentence, after the number and name of its document."""
    document, marked = (0, ""), False
    for blank, block in groupby(lines, str.isspace):
        if blank:
            continue
        text = joined(block)
        comments = dict(re.findall(r"^# ?(newdoc|sent_id|text)\b(?: id)?(?: ?= ?(.*))?$", text, re.MULTILINE))
        marked |= "newdoc" in comments
        if "newdoc" in comments or not marked:
            document = document[0] + 1, comments.get("newdoc") or comments.get("sent_id", "")
        words = re.findall(r"^\d+\t([^\t\n]*)", text, re.MULTILINE)
        yield document, (comments.get("text") or join_words(words)) + "\n\n"


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    for (_, name), sentences in groupby(_sentences(file.lines()), lambda pair: pair[0]):
        yield from one_document((sentence for _, sentence in sentences), name)
