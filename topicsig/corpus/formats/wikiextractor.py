"""WikiExtractor's `<doc>` form."""

import re
from collections.abc import Iterator

from topicsig.corpus.documents import Document, Item
from topicsig.corpus.formats import sgml
from topicsig.files.text import TextFile

_VARIANTS = re.compile(r"-\{([^{}]{0,1000})\}-")
_EMPTY_BRACKETS = re.compile("（[，；、 ]*）")


def without_variants(text: str) -> str:
    """Chinese Wikipedia writes `-{zh-cn:软件;zh-tw:軟體}-`. Keep the mainland form, or else the first."""

    def choose(found: re.Match[str]) -> str:
        flags, _, rule = found[1].rpartition("|")
        forms = dict(re.findall(r"(zh[a-z-]{0,6})\s?:\s?([^;]*)", rule))
        if flags.strip() in ("H", "T", "-"):  # a rule for the page, which shows nothing here
            return ""
        return str(forms.get("zh-cn") or forms.get("zh-hans") or next(iter(forms.values()), rule))

    return _EMPTY_BRACKETS.sub("", _VARIANTS.sub(choose, text))


def recognise(file: TextFile) -> bool:
    return file.head.startswith("<doc id=")


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    for attributes, content in sgml.elements(file):
        text = without_variants(sgml.TAG.sub("", content)).replace("\n", "\n\n")
        yield Document(text, attributes.get("url") or attributes.get("id", ""))
