"""The texts to tag: strings, pairs with ids, files, folders and the records in files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from topicsig.errors import InputError, PartialError, UsageError
from topicsig.files.folders import is_clutter, is_named_file, walk
from topicsig.files.streams import reading
from topicsig.files.text import CHINESE_OR_ENGLISH, Location, TextFile, open_bytes
from topicsig.language.cleaning import printable
from topicsig.text import parts
from topicsig.text.occurrences import Instance

Texts = str | Iterable[str | tuple[Any, str]]
BATCH_CHARACTERS = 1_000_000
_PROBLEMS_PER_FILE = 5


class Part(NamedTuple):
    """A document, or a stretch of a long one."""

    text: str
    item: int  # the document's number
    offset: int = 0  # in the document
    id: Any = None
    file: str | None = None
    classes: Sequence[tuple[int, int]] = ()  # the offset and the class of each word whose class is known


def _cut(chunks: Iterable[str], document: Part, lines: bool = False) -> Iterator[Part]:
    offset = 0
    for text in parts.parts(chunks, lines):
        yield document._replace(text=text, offset=offset)
        offset += len(text)


def from_texts(texts: Texts) -> Iterator[Part]:
    """Going through a table or a dictionary would give its keys, so they are refused at once."""
    if isinstance(texts, Mapping):
        raise UsageError("Give a dictionary's texts as `.values()`, or with their ids as `.items()`.")
    if hasattr(texts, "columns"):
        raise UsageError('Give a table\'s texts as `table["text"]`, or with ids as `zip(table["id"], table["text"])`.')
    if not isinstance(texts, Iterable) or isinstance(texts, bytes):
        raise UsageError(f"Give a string, or strings, and not a {type(texts).__name__}. For a file, use `tag_file`.")
    return _from_texts([texts] if isinstance(texts, str) else texts)


def _from_texts(texts: Iterable[Any]) -> Iterator[Part]:
    make = tuple.__new__
    for item, text in enumerate(texts):
        own = None
        if not isinstance(text, str):
            if isinstance(text, tuple | list) and len(text) == 2:
                own, text = text
            if not isinstance(text, str):
                raise UsageError(f"Text {item} is a {type(text).__name__}, not a string or an (id, string) pair.")
        part = make(Part, (text, item, 0, own, None, ()))
        if len(text) > parts.PART_CHARACTERS:
            yield from _cut([text], part)
        else:
            yield part


class Files:
    """The documents in files. A record is one, and so is a file of any other text, whatever its size."""

    def __init__(self, paths: Sequence[Location], encoding: str | None, field: str | None, lines: bool) -> None:
        self._paths, self._encoding, self._field, self._lines = paths, encoding, field, lines
        self._count = 0
        self.problems: list[str] = []  # what could not be read

    @property
    def size(self) -> int:
        """In bytes on disk, as far as that is known."""
        names = (name for path in self._paths for name, clutter in walk(path) if not clutter)
        return sum(Path(name).stat().st_size for name in names if is_named_file(name))

    def __iter__(self) -> Iterator[Part]:
        from topicsig.files.archives import members

        for name in (name for path in self._paths for name, clutter in walk(path) if not clutter):
            try:
                with reading(name), open_bytes(name) as binary:
                    for member, content in members(name, binary):
                        if member == name or not is_clutter(member[len(name) + 1 :]):
                            yield from self._read(TextFile(member, content, self._encoding, CHINESE_OR_ENGLISH))
            except InputError as error:
                self.problems.append(str(error))

    def check(self) -> None:
        """After reading."""
        if self.problems:
            raise InputError(self.problems[0]) if len(self.problems) == 1 else PartialError(self.problems, None)

    def _next(self, file: TextFile, own: Any = None) -> Part:
        self._count += 1
        return Part("", self._count - 1, 0, printable(own) if isinstance(own, str) else own, printable(file.name))

    def _read(self, file: TextFile) -> Iterator[Part]:
        from topicsig.corpus.documents import Unreadable
        from topicsig.corpus.formats import RECORD_FORMATS
        from topicsig.corpus.records import PROSE, from_records

        if file.is_workbook:
            raise InputError("is an office document. Save it as text or CSV.")
        if not (format := next((each for each in RECORD_FORMATS if each.recognise(file)), None)):
            yield from _cut(file.chunks(newline=""), self._next(file), self._lines)
            return
        known = len(self.problems)
        for record in from_records(format.records(file, self._field), self._field, PROSE):
            if not isinstance(record, Unreadable):
                yield from _cut([record.text], self._next(file, record.id), self._lines)
            elif len(self.problems) < known + _PROBLEMS_PER_FILE:
                self.problems.append(f"{file.name}: {record.cause}, and was skipped. Mend it, or check --field.")


def in_batches(documents: Iterable[Part], characters: int) -> Iterator[list[Part]]:
    batch: list[Part] = []
    size = 0
    for part in documents:
        batch.append(part)
        if (size := size + len(part[0]) + 1) >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def instance_batches(instances: Iterable[Instance]) -> Iterator[list[Instance]]:
    """In order. Neighbours that share a text stay together, since an answer may depend on all of its document."""
    batch: list[Instance] = []
    size = 0
    for text, same in groupby(instances, attrgetter("text")):
        batch += same
        if (size := size + len(text)) >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
