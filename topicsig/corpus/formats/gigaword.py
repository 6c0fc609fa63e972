"""The SGML of the LDC's Chinese Gigaword."""

import re
from collections.abc import Iterator

from topicsig.corpus.documents import Document, Item
from topicsig.corpus.formats import sgml
from topicsig.files.text import TextFile


def recognise(file: TextFile) -> bool:
    return bool(re.search(r"<DOC[\s>]", file.head[:300])) and file.head.startswith("<")


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    for attributes, content in sgml.elements(file):
        # Lines inside an element are wrapped, whatever their length.
        content = re.sub(r"<(DATELINE|DOCNO|DOCID|DOCTYPE|DATE_TIME)>[^<]*", "", content)
        content = re.sub(r"\n(?:(?![A-Za-z])|(?<![A-Za-z]\n))", "", content)
        yield Document(sgml.TAG.sub("\n\n", content), attributes.get("id", ""))
