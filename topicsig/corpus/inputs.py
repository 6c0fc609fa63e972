"""Paths to inputs: the files, on disk or in archives, that an ingest reads."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, NamedTuple

from xxhash import xxh3_128

from topicsig.corpus.documents import Document, Item, ReadOptions, check_size
from topicsig.corpus.formats import read_documents
from topicsig.corpus.storage import File
from topicsig.errors import InputError
from topicsig.files.archives import members
from topicsig.files.folders import is_clutter, walk
from topicsig.files.streams import reading
from topicsig.files.text import Location, open_bytes
from topicsig.language.cleaning import printable


class Input(NamedTuple):
    file: File
    digest: str
    read: Callable[[], Iterator[Item]]  # valid until the next input is asked for


class Unpacked(NamedTuple):
    """Every member of this file has been seen."""

    origin: str


class Clutter(NamedTuple):
    path: str


Found = Input | Unpacked | Clutter | InputError


def _digest(binary: IO[bytes], options: str) -> str:
    digest = xxh3_128(options.encode())
    binary.seek(0)
    while block := binary.read(1 << 18):
        digest.update(block)
    return digest.hexdigest()


def find_inputs(paths: Iterable[Location], options: ReadOptions) -> Iterator[Found]:
    described = json.dumps(options._asdict())
    for path in paths:
        for name, clutter in walk(path):
            if clutter:
                yield Clutter(name)
                continue
            # A pipe's name says nothing about its content, so nothing that comes later replaces it.
            origin = printable(os.path.realpath(name)) if name != "-" and os.path.isfile(name) else ""  # noqa: PTH113
            try:
                with reading(name), open_bytes(name) as binary:
                    for member, content in members(name, binary):
                        if member != name and is_clutter(member[len(name) + 1 :]):
                            yield Clutter(member)
                            continue
                        digest = _digest(content, described)
                        inner = printable(member[len(name) :])
                        file = File((origin or f"stdin:{digest[:12]}") + inner, origin, described)
                        yield Input(
                            file, digest, partial(_read, member, partial(read_documents, member, content, options))
                        )
                yield Unpacked(origin)
            except InputError as error:
                yield error


def _read(name: str, items: Callable[[], Iterable[Item]]) -> Iterator[Item]:
    with reading(name):
        for item in items():
            if isinstance(item, Document):
                check_size(len(item.text))
            yield item


def text_input(text: str, name: str) -> Input:
    """A text held in memory. Under a name, such as its address, it replaces the earlier text of that name."""
    digest = xxh3_128(text.encode("utf-8", "surrogatepass")).hexdigest()
    file = File(printable(name) or f"text:{digest[:12]}", "", "{}")
    return Input(file, digest, partial(_read, file.path, lambda: [Document(text)]))
