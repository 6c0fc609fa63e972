"""MediaWiki XML dumps: the last revision of each article, without its markup."""

import re
from collections.abc import Iterator
from typing import Any, cast
from xml.etree import ElementTree

from topicsig.corpus.documents import Document, Item, Unreadable, check_size
from topicsig.corpus.formats.wikiextractor import without_variants
from topicsig.errors import InputError
from topicsig.files.text import TextFile

_MAX_DEPTH = 100
_MAX_OPEN = 2000  # the parser goes back over the page for each bracket that is not closed
_NOT_PROSE = {"ref", "table", "gallery", "math", "references", "syntaxhighlight", "timeline"}
_SIDE_LINK = re.compile(r"\s*(file|image|category|文件|档案|檔案|图像|圖像|分类|分類|[a-z-]{2,12}):", re.IGNORECASE)


def recognise(file: TextFile) -> bool:
    return file.head.startswith("<") and "<mediawiki" in file.head[:2000]


def _prose(markup: str) -> str:
    import mwparserfromhell
    from mwparserfromhell.nodes import Tag, Wikilink

    def is_prose(node: Any) -> bool:
        if isinstance(node, Wikilink):
            return not _SIDE_LINK.match(str(node.title))
        return not (isinstance(node, Tag) and str(node.tag).lower() in _NOT_PROSE)

    code = mwparserfromhell.parse(without_variants(markup), skip_style_tags=True)
    code.nodes = list(filter(is_prose, code.nodes))
    return re.sub("'{2,}", "", code.strip_code()).replace("\n", "\n\n")


def _pages(file: TextFile) -> Iterator[dict[str, str]]:
    if "<!ENTITY" in file.head:
        raise InputError("declares XML entities, which no dump does. Remove its DOCTYPE.")
    parser: ElementTree.XMLPullParser[ElementTree.Element] = ElementTree.XMLPullParser(["start", "end"])
    ancestors: list[ElementTree.Element] = []
    page: dict[str, str] = {}
    pending = 0
    try:
        for chunk in file.chunks():
            check_size(pending := pending + len(chunk))
            parser.feed(chunk)
            for event, element in cast(Iterator[tuple[str, ElementTree.Element]], parser.read_events()):
                pending = 0
                if event == "start":
                    ancestors.append(element)
                    if len(ancestors) > _MAX_DEPTH:
                        raise InputError(f"is nested more than {_MAX_DEPTH} deep.")
                    continue
                ancestors.pop()
                if ancestors:
                    ancestors[-1].remove(element)
                name = element.tag.rpartition("}")[2]
                if name == "page":
                    yield page
                    page = {}
                elif name in ("title", "ns", "redirect", "text"):
                    page[name] = element.text or ""
        parser.close()
    except ElementTree.ParseError as error:
        raise InputError(f"is damaged or cut short ({error}). Get a new copy.") from error


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    for page in _pages(file):
        if page.get("ns", "0") == "0" and "redirect" not in page:
            markup, title = page.get("text", ""), page.get("title", "")
            if sum(max(0, markup.count(a) - markup.count(b)) for a, b in ("{}", "[]", "<>")) > _MAX_OPEN:
                yield Unreadable(f"the page {title!r} leaves more than {_MAX_OPEN:,} brackets open")
            else:
                yield Document(markup, title, prose=_prose)
