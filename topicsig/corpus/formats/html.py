"""A web page, without its scripts and navigation."""

import re
from collections.abc import Iterator

from topicsig.corpus.documents import Document, Item
from topicsig.errors import InputError
from topicsig.files import limits
from topicsig.files.text import TextFile

_NOT_PROSE = ["script", "style", "noscript", "template", "nav", "footer", "select", "svg", "rt", "rp"]
_BLOCKS = "p, div, br, li, tr, td, th, dt, dd, h1, h2, h3, h4, h5, h6, title, section, article, blockquote"
_MAX_OPEN = 20_000


def recognise(file: TextFile) -> bool:
    return file.suffix in (".html", ".htm", ".xhtml", ".shtml") or bool(re.match(r"<[!?]|<[A-Za-z]\w*[\s>]", file.head))


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    from selectolax.lexbor import LexborHTMLParser

    markup = file.read(limits.DOCUMENT_CHARACTERS)
    # Parsing takes time quadratic in the depth. These elements close by themselves.
    opened = re.findall(r"<(?!(?i:p|br|li|td|tr|th|dt|dd|hr|img|input|option|meta|link)\b)[A-Za-z]", markup)
    if len(opened) - markup.count("</") > _MAX_OPEN:
        raise InputError(f"leaves more than {_MAX_OPEN:,} elements open.")
    page = LexborHTMLParser(markup)
    page.strip_tags(_NOT_PROSE)
    for block in page.css(_BLOCKS):
        block.insert_before("\n\n")
        block.insert_after("\n\n")
    yield Document(page.root.text() if page.root else "")
