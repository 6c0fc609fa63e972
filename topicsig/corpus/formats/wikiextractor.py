"""WikiExtractor's `<doc>` form."""

import re
from collections.abc import Iterator

from topicsig.corpus import wikitext
from topicsig.corpus.documents import Document, Item
from topicsig.corpus.formats import sgml
from topicsig.files.text import TextFile
from topicsig.language.cleaning import decode_entities


def recognise(file: TextFile) -> bool:
    return bool(re.match(r'<doc id=(?:"[^"]*+"|[^">])*+>\s*[^<\s]', file.head))


def _prose(content: str) -> str:
    """It escapes the tags that it leaves."""
    return wikitext.prose(decode_entities(content))


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    for attributes, content in sgml.elements(file):
        name = attributes.get("url") or attributes.get("id", "")
        yield Document(content, name, prose=_prose, fields={"title": attributes.get("title")})
