"""The `<doc>` elements that WikiExtractor and the LDC write. Neither is well-formed XML."""

import re
from collections.abc import Iterator

from topicsig.corpus.documents import check_size
from topicsig.errors import InputError
from topicsig.files.text import TextFile

_BOUNDARY = re.compile(r"(<doc(?:\s[^<>]{0,2000})?>|</doc>)", re.IGNORECASE)
TAG = re.compile(r"</?[A-Za-z][^<>]{0,2000}>")


def elements(file: TextFile) -> Iterator[tuple[dict[str, str], str]]:
    """The attributes and the content of each element."""
    attributes: dict[str, str] | None = None
    content: list[str] = []
    size = 0
    for line in file.lines():
        for position, piece in enumerate(_BOUNDARY.split(line)):
            if position % 2 == 0:
                if attributes is not None:
                    content.append(piece)
                    check_size(size := size + len(piece))
                continue
            if attributes is not None:
                yield attributes, "".join(content)
            attributes = None if piece[1] == "/" else dict(re.findall(r'\b(\w+)="([^"]*)"', piece))
            content, size = [], 0
    if attributes is not None:
        raise InputError("is cut short: its last document has no </doc>. Get a new copy, or add that line.")
