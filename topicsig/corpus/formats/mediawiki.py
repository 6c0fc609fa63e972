"""MediaWiki XML dumps: the last revision of each article, without its markup."""

from collections.abc import Iterator
from typing import cast
from xml.etree import ElementTree

from topicsig.corpus import wikitext
from topicsig.corpus.documents import Document, Item, check_size
from topicsig.errors import InputError
from topicsig.files.text import TextFile

_MAX_DEPTH = 100
_WANTED = {"title", "ns", "redirect", "text", "timestamp"}


def recognise(file: TextFile) -> bool:
    return file.head.startswith("<") and "<mediawiki" in file.head[:2000]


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
                elif name in _WANTED:
                    page[name] = element.text or ""
        parser.close()
    except ElementTree.ParseError as error:
        raise InputError(f"is damaged or cut short ({error}). Get a new copy.") from error


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    for page in _pages(file):
        if page.get("ns", "0") == "0" and "redirect" not in page:
            markup, title = page.get("text", ""), page.get("title", "")
            yield Document(markup, title, prose=wikitext.prose, fields={"title": title, "date": page.get("timestamp")})
