"""Paths to inputs: the files, on disk or in archives, that an ingest reads."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, NamedTuple

from xxhash import xxh3_128

from topicsig.corpus.documents import Document, Item, ReadOptions, check_size
from topicsig.corpus.formats import read_documents
from topicsig.corpus.storage import File
from topicsig.errors import InputError
from topicsig.files.archives import members
from topicsig.files.folders import is_clutter, is_named_file, walk
from topicsig.files.streams import reading
from topicsig.files.text import Location, open_bytes
from topicsig.language.cleaning import printable

_WEB_PAGE = re.compile(rb"\W{0,50}<(?:.{0,1000}?<)??(?:!doctype html|html|head|body)\b", re.IGNORECASE | re.DOTALL)


class Input(NamedTuple):
    file: File
    read: Callable[[], Iterator[Item]]  # valid until the next input is asked for
    is_web_page: bool = False


class Unpacked(NamedTuple):
    """Every member of this file has been seen."""

    origin: str


class Clutter(NamedTuple):
    path: str


Found = Input | Unpacked | Clutter | InputError


def _digest(binary: IO[bytes], options: str) -> tuple[str, bool]:
    """A hash of the bytes and of how they are read, and whether they are a web page."""
    digest = xxh3_128(options.encode())
    binary.seek(0)
    is_web_page = bool(_WEB_PAGE.match(block := binary.read(1 << 18)))
    while block:
        digest.update(block)
        block = binary.read(1 << 18)
    return digest.hexdigest(), is_web_page


def find_inputs(paths: Iterable[Location], options: ReadOptions) -> Iterator[Found]:
    described = json.dumps(options._asdict())
    for path in paths:
        for name, clutter in walk(path):
            if clutter:
                yield Clutter(name)
                continue
            # A pipe's name says nothing about its content, so nothing that comes later replaces it.
            origin = printable(os.path.realpath(name)) if is_named_file(name) else ""
            try:
                with reading(name), open_bytes(name) as binary:
                    opened = os.fstat(binary.fileno()) if origin else None
                    for member, content in members(name, binary):
                        if member != name and is_clutter(member[len(name) + 1 :]):
                            yield Clutter(member)
                            continue
                        digest, is_web_page = _digest(content, described)
                        inner = printable(member[len(name) :])
                        file = File((origin or f"stdin:{digest[:12]}") + inner, origin, described, digest)
                        documents = partial(_documents, member, content, options, None if inner else opened)
                        yield Input(file, partial(_read, member, documents), is_web_page)
                yield Unpacked(origin)
            except InputError as error:
                yield error


def _documents(name: str, content: IO[bytes], options: ReadOptions, opened: os.stat_result | None) -> Iterator[Item]:
    yield from read_documents(name, content, options)
    # A file that only grows gives its start. One that is written over gives a mixture of two versions.
    now = opened and os.fstat(content.fileno())
    if opened and now and now.st_mtime_ns != opened.st_mtime_ns and now.st_size <= opened.st_size:
        raise InputError("was changed while it was being read. Run this again.")


def _read(name: str, items: Callable[[], Iterable[Item]]) -> Iterator[Item]:
    with reading(name):
        for item in items():
            if isinstance(item, Document):
                check_size(len(item.text))
            yield item


def text_input(text: str, name: str) -> Input:
    """A text held in memory. Under a name, such as its address, it replaces the earlier text of that name."""
    digest = xxh3_128(text.encode("utf-8", "surrogatepass")).hexdigest()
    file = File(printable(name) or f"text:{digest[:12]}", "", "{}", digest)
    return Input(file, partial(_read, file.path, lambda: [Document(text)]))
