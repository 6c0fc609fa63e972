"""Any XML: records such as Sogou's and TMX's, or running text such as TEI.

All Chinese in it is text. Short elements and attributes are a record's fields too.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from topicsig.corpus.documents import PART_CHARACTERS, Document, Item, check_size, is_text_field
from topicsig.corpus.formats.xml_tokens import TAG, Tag, tokens
from topicsig.corpus.markup import BLOCKS
from topicsig.corpus.records import naming_fields
from topicsig.errors import InputError
from topicsig.files import limits
from topicsig.files.tables import column_name
from topicsig.files.text import TextFile
from topicsig.index import facets
from topicsig.language.chinese.words import has_chinese
from topicsig.language.cleaning import decode_entities

_MAX_DEPTH = 100
_CODES = {"bpt", "ept", "ph", "it", "ut"}  # TMX's, which hold formatting
# The words of a tagged corpus, and styles. Any other element is within a sentence only if text stands beside it.
_INLINE = _CODES | set("w c pc tok token word hi g b i u em strong span font lb pb".split())
_PROSE = {"p", "s", "l", "u", "seg", "para", "sent", "line", "li"}  # never a record or a field
_OTHER_HAN = re.compile("(?i)(ja|ko)(?![a-z])")
_SENTENCE_MARK = re.compile("[，。！？]")
_LONGEST_DATE = 40


def recognise(file: TextFile) -> bool:
    return file.head.startswith(("<?xml", "<!")) or bool(TAG.match(file.head) and re.search("</|/>", file.head))


def _record_name(head: str) -> str | None:
    """The outermost element that repeats, and has attributes or parts of its own."""
    path, seen, structured = list[str](), Counter[tuple[int, str]](), set[str]()
    with suppress(InputError):  # the head may end anywhere
        for tag in (token for token in tokens([head]) if isinstance(token, Tag)):
            if not tag.opens:
                del path[path.index(tag.name) if tag.name in path else len(path) :]
            elif tag.name.lower() in _PROSE:
                structured.update(path[-1:])
            elif tag.name.lower() not in _INLINE and len(path) < _MAX_DEPTH:
                seen[len(path), tag.name] += 1
                structured.update(path[-1:], [tag.name] if tag.attributes or not path else [])
                path.append(tag.name)
    repeated = [(depth, -count, name) for (depth, name), count in seen.items() if count > 1 and name in structured]
    # A TMX file of one unit repeats its languages.
    return "tu" if "<tmx" in head[:1000] else min(repeated)[2] if repeated else None


class _Record:
    def __init__(self, place: str, field: str | None) -> None:
        self._place, self._wanted = place, field and f" {column_name(field)} "
        self._texts: list[str] = []
        self._fields: dict[str, list[str]] = {}
        self._size, self._continued = 0, False

    def add(self, path: list[str], text: str, is_attribute: bool = False) -> None:
        """`path` ends with the name of the element or attribute."""
        name, value = path[-1] if path else "", decode_entities(text.strip())
        is_prose = is_text_field(name) or name.lower() in _PROSE or bool(_SENTENCE_MARK.search(value))
        if self._wanted:
            is_text = self._wanted in f" {column_name(' '.join(path))} "
        else:
            is_date = len(value) < _LONGEST_DATE and facets.date(value)
            is_text = bool(has_chinese(value)) and not is_date and (is_prose or not is_attribute)
        if is_text:
            self._texts.append(text)
            self._size += len(text)
        is_field = "title" in name.lower() or not (is_prose and (is_text or name.lower() in _PROSE))
        if is_field and 0 < len(value) <= limits.FIELD_CHARACTERS and len(self._fields) < limits.FIELDS:
            values = self._fields.setdefault(name, [])
            if len(values) < limits.FIELDS and value not in values:
                values.append(value)

    def documents(self, ended: bool = True) -> Iterator[Document]:
        """Itself; or, before its end, the next part if it is long."""
        if self._texts and (ended or self._size > PART_CHARACTERS):
            fields: dict[str, Any] = {name: own if len(own) > 1 else own[0] for name, own in self._fields.items()}
            names = naming_fields(name for name, own in self._fields.items() if len(own) == 1)
            name = fields[names[0]] if names else self._place
            yield Document("\n\n".join(self._texts), name, self._continued, fields=fields)
            self._texts, self._size, self._continued = [], 0, True


@dataclass
class _Element:
    name: str
    is_inline: bool = False
    is_silent: bool = False  # its text is not wanted
    has_text: bool = False  # of its own
    record: _Record | None = None  # if it is one


class _Reader:
    def __init__(self, record_name: str | None, field: str | None) -> None:
        self._record_name, self._field, self._count = record_name, field, 0
        self._record = self._outside = _Record("", field)
        self._open = [_Element("")]
        self._pieces: list[str] = []  # of the text that is being read
        self._size = 0
        self._ended: list[str] | None = None  # the path of its element, if that has just closed

    @property
    def _path(self) -> list[str]:
        return [element.name for element in self._open[1:] if not element.is_inline]

    def _flush(self) -> Iterator[Document]:
        if self._pieces:
            self._record.add(self._ended or self._path, "".join(self._pieces))
        self._pieces, self._size, self._ended = [], 0, None
        return self._record.documents(ended=False)

    def text(self, text: str) -> None:
        # Between the words of a tagged corpus, a space is only layout.
        is_layout = not text.strip() and not (self._pieces and self._pieces[-1][-1:].isascii() and not self._ended)
        if not (is_layout or self._open[-1].is_silent):
            self._pieces.append(text)
            check_size(size := self._size + len(text))
            self._size, self._ended = size, None
            self._open[-1].has_text |= not text.isspace()

    def open(self, tag: Tag) -> Iterator[Document]:
        name = tag.name.lower()
        if name in ("p", "li") and self._open[-1].name == tag.name:
            yield from self.close(tag.name)
        parent, is_record = self._open[-1], tag.name == self._record_name and self._record is self._outside
        is_inline = name in _INLINE or (parent.has_text and name not in BLOCKS | _PROSE and not is_record)
        if self._ended or not is_inline:
            yield from self._flush()
        is_silent = parent.is_silent or name in _CODES or bool(_OTHER_HAN.match(tag.attributes.get("lang", "")))
        self._open.append(element := _Element(tag.name, is_inline, is_silent))
        if len(self._open) > _MAX_DEPTH:
            raise InputError(f"is nested more than {_MAX_DEPTH} deep.")
        if is_record:
            yield from self._outside.documents()
            self._count += 1
            self._record = element.record = _Record(f"record {self._count}", self._field)
        for key, value in () if is_inline or is_silent else tag.attributes.items():
            self._record.add([*self._path, key], value, is_attribute=True)

    def close(self, name: str) -> Iterator[Document]:
        while any(element.name == name for element in self._open):
            element = self._open[-1]
            if self._ended or element.record or element.name.lower() in BLOCKS:
                yield from self._flush()
            elif not element.is_inline and self._pieces:
                self._ended = self._path  # unless text follows, which makes it a part of a sentence
            if self._open.pop().record:
                yield from self._record.documents()
                self._record = self._outside
            if element.name == name:
                return

    def finish(self) -> Iterator[Document]:
        if len(self._open) > 1:
            raise InputError(f"is cut short: its <{self._open[1].name}> is never closed. Get a new copy, or close it.")
        yield from self._flush()
        yield from self._outside.documents()


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    reader = _Reader(_record_name(file.head), field)
    for token in tokens(file.chunks()):
        if isinstance(token, str):
            reader.text(token)
        else:
            yield from reader.open(token) if token.opens else reader.close(token.name)
    yield from reader.finish()
