"""A web page, without its scripts and navigation."""

import re
from collections.abc import Iterator

from topicsig.corpus import markup
from topicsig.corpus.documents import Document, Item
from topicsig.errors import InputError
from topicsig.files import limits
from topicsig.files.text import TextFile

_NOT_PROSE = ["script", "style", "noscript", "template", "nav", "footer", "select", "svg", "rt", "rp"]
_MAX_OPEN = 20_000


def recognise(file: TextFile) -> bool:
    if file.suffix in (".html", ".htm", ".xhtml", ".shtml"):
        return True
    names = [name.lower() for name in re.findall(r"<([^\s<>/!?]+)", file.head[:3000])] if file.head[:1] == "<" else []
    if names[:1] == ["html"] or file.head[:14].lower() == "<!doctype html":
        return True
    is_xml = file.suffix in (".xml", ".tmx") or file.head.startswith("<?xml")
    return bool(names) and not is_xml and set(names) <= markup.BLOCKS | markup.INLINE | set(_NOT_PROSE)


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    from selectolax.lexbor import LexborHTMLParser

    source = file.read(limits.DOCUMENT_CHARACTERS)
    # Parsing takes time quadratic in the depth. These elements close by themselves.
    opened = re.findall(r"<(?!(?i:p|br|li|td|tr|th|dt|dd|hr|img|input|option|meta|link)\b)[A-Za-z]", source)
    if len(opened) - source.count("</") > _MAX_OPEN:
        raise InputError(f"leaves more than {_MAX_OPEN:,} elements open.")
    page = LexborHTMLParser(source)
    fields = {"title": title.text()} if (title := page.css_first("title")) else None
    page.strip_tags(_NOT_PROSE)
    for block in page.css(", ".join(markup.BLOCKS - {"html"})):
        block.insert_before("\n\n")
        block.insert_after("\n\n")
    yield Document(page.root.text() if page.root else "", fields=fields)
