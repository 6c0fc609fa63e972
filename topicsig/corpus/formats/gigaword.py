"""The SGML of the LDC's Chinese Gigaword."""

import re
from collections.abc import Iterator

from topicsig.corpus.documents import Document, Item
from topicsig.corpus.formats import sgml
from topicsig.files.text import TextFile

_TAGS = {"DOC", "DOCNO", "DOCID", "DOCTYPE", "DATE_TIME", "DATELINE", "BODY", "HEADLINE", "TEXT", "P"}


def recognise(file: TextFile) -> bool:
    head = file.head[:5000]
    tags = set(re.findall(r"<([^\s<>/]+)", head))
    return head.startswith("<DOC") and {"DOC", "TEXT"} <= tags <= _TAGS


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    for attributes, content in sgml.elements(file):
        name, title = attributes.get("id", ""), re.search("<HEADLINE>([^<]*)", content)
        date, dateline = re.search(r"(?:19|20)\d{6}", name), re.search("<DATELINE>([^<]*)", content)
        fields = {"type": attributes.get("type"), "date": date and date[0]}
        fields |= {"title": title and title[1].replace("\n", ""), "dateline": dateline and dateline[1]}
        # Lines inside an element are wrapped, whatever their length.
        content = re.sub(r"<(DATELINE|DOCNO|DOCID|DOCTYPE|DATE_TIME)>[^<]*", "", content)
        content = re.sub(r"\n(?:(?![A-Za-z])|(?<![A-Za-z]\n))", "", content)
        yield Document(sgml.TAG.sub("\n\n", content), name, fields=fields)
