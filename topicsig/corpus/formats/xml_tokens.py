"""The tags and text of XML that need not be well-formed.

An XML parser would refuse most corpora, for having no root, or a bare `&` in an address.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from topicsig.corpus.documents import check_size
from topicsig.errors import InputError

TAG = re.compile(
    r"""<(/?)([^\W\d][\w:.-]{0,100}+)((?:\s+[\w:.-]+\s*=\s*(?:"[^"]*+"|'[^']*+'|[^\s<>"']++))*+)\s*(/?)>"""
)
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_SECTION = re.compile(r"<(?:(!\[CDATA\[)|(!--)|(![A-Za-z]|\?[A-Za-z]))")
_ENDS = "", "]]>", "-->", ">"  # of each kind of section
_EMPTY = {"br", "hr", "img"}  # HTML's, which are never closed
_LONGEST_TAG = 200_000


class Tag(NamedTuple):
    name: str  # without its namespace
    opens: bool
    attributes: dict[str, str]


def _tags(found: re.Match[str]) -> Iterator[Tag]:
    name, given = found[2].rpartition(":")[2], _ATTRIBUTE.findall(found[3])
    yield Tag(name, not found[1], {key.rpartition(":")[2]: "".join(value) for key, *value in given})
    if found[4] or name.lower() in _EMPTY:
        yield Tag(name, False, {})


def tokens(chunks: Iterable[str]) -> Iterator[Tag | str]:
    """Entities stay as they are."""
    buffer, position = "", 0
    for chunk in chain(chunks, [""]):
        buffer, position = buffer[position:] + chunk, 0
        check_size(len(buffer))
        while (start := buffer.find("<", position)) >= 0:
            if start > position:
                yield buffer[position:start]
            position = start
            if found := TAG.match(buffer, start, start + _LONGEST_TAG):
                yield from _tags(found)
                position = found.end()
            elif found := _SECTION.match(buffer, start):
                if (end := buffer.find(ending := _ENDS[found.lastindex or 0], found.end())) < 0:
                    if chunk:
                        break
                    raise InputError("is cut short. Get a new copy.")
                if found[1]:
                    yield buffer[found.end() : end]
                elif found[3] and "<!ENTITY" in buffer[start:end]:
                    raise InputError("declares XML entities, which are not read. Expand them first.")
                position = end + len(ending)
            elif chunk and len(buffer) - start < _LONGEST_TAG:
                break  # the rest of it may be in the next chunk
            else:
                yield "<"
                position += 1
    yield buffer[position:]
