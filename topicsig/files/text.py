"""A file as text."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO

from topicsig.errors import InputError, UsageError
from topicsig.files import limits
from topicsig.files.streams import expand, reading, spooled

type Location = str | os.PathLike[str]

CHINESE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs")
CHINESE_OR_ENGLISH = (*CHINESE, "cp1252")
_SAMPLE_BYTES, _ENGLISH_SAMPLE_BYTES = 200_000, 16_000_000


def check_encoding(encoding: str | None) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding or "utf-8")
    except LookupError:
        raise UsageError(f"Unknown encoding {encoding!r}. Try utf-8, gb18030, big5 or utf-16.") from None


class TextFile:
    """Seekable bytes, perhaps compressed, that can be read as text any number of times."""

    def __init__(
        self,
        name: str,
        file: IO[bytes],
        encoding: str | None = None,
        candidates: tuple[str, ...] = CHINESE,
        errors: str = "strict",
    ) -> None:
        self.name, self._file, self._errors = name, file, errors
        self._given, self._candidates = encoding, candidates
        self.sample = self.binary().read(_SAMPLE_BYTES)

    def binary(self) -> IO[bytes]:
        return expand(self._file)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The decompressed bytes, for formats that are not read from start to end."""
        self._file.seek(0)
        if self._file.read(8) == self.sample[:8]:
            yield self._file
        else:
            with spooled(self.binary()) as copy:
                yield copy

    @property
    def is_workbook(self) -> bool:
        return self.sample.startswith(b"PK\x03\x04")

    @cached_property
    def suffix(self) -> str:
        """Such as `.csv`, under any compression."""
        return os.path.splitext(re.sub(r"\.(gz|bz2|xz|zstd?)$", "", self.name.lower()))[1]  # noqa: PTH122

    @cached_property
    def encoding(self) -> str:
        import chardet

        # English can go on for long before its first accent. The Sogou corpus is padded with NULs, as a binary file is.
        size = _SAMPLE_BYTES if self._candidates == CHINESE else _ENGLISH_SAMPLE_BYTES
        encoding = (
            self._given
            or chardet.detect(
                self.binary().read(size).replace(b"\0\0", b""),
                max_bytes=size,
                include_encodings=self._candidates,
                no_match_encoding="utf-8",
                compat_names=False,
            )["encoding"]
        )
        if encoding is None:
            raise InputError("is not plain text. Save it as text, or name its encoding with --encoding.")
        return "utf-8-sig" if codecs.lookup(encoding).name in ("ascii", "utf-8") else encoding

    @cached_property
    def head(self) -> str:
        """The start of the text, for recognising its format. A workbook has none."""
        return "" if self.is_workbook else self.sample.decode(self.encoding, "ignore").lstrip()

    @cached_property
    def first_lines(self) -> list[str]:
        """Up to 100 lines of `head` that are not blank."""
        return [line for line in re.split("\r\n?|\n", self.head, maxsplit=100)[:100] if line.strip()]

    @contextmanager
    def _decoded(self, newline: str | None) -> Iterator[IO[str]]:
        encoding = self.encoding  # finding it may move through the file
        try:
            yield io.TextIOWrapper(self.binary(), encoding, self._errors, newline)
        except UnicodeError as error:
            raise InputError(
                f"holds bytes that are not {self.encoding.removesuffix('-sig')}. Name its encoding with "
                "--encoding (such as gb18030 or big5). If it is damaged, `ingest` of this file alone, with that and "
                "--skip-bad-bytes, takes its sound passages."
            ) from error

    def lines(self, newline: str | None = None) -> Iterator[str]:
        with self._decoded(newline) as text:
            while line := text.readline(limits.DOCUMENT_CHARACTERS + 1):
                if len(line) > limits.DOCUMENT_CHARACTERS:
                    raise InputError(f"has a line of over {limits.DOCUMENT_CHARACTERS:,} characters. Split it.")
                yield line

    def chunks(self, newline: str | None = None) -> Iterator[str]:
        with self._decoded(newline) as text:
            while chunk := text.read(1 << 18):
                yield chunk

    def read(self, limit: int = limits.WHOLE_FILE_CHARACTERS) -> str:
        chunks, size = [], 0
        for chunk in self.chunks():
            chunks.append(chunk)
            if (size := size + len(chunk)) > limit:
                raise InputError(f"has over {limit:,} characters. Split it.")
        return "".join(chunks)

    def rows(self) -> Iterator[str]:
        """The lines of a file that has a record on each, and whose records are all kept in memory."""
        characters = lines = 0
        for chunk in self.chunks():  # counted first, since that is far quicker than parsing
            characters, lines = characters + len(chunk), lines + chunk.count("\n")
            if characters > limits.WHOLE_FILE_CHARACTERS or lines > limits.ROWS:
                raise InputError(
                    f"has over {limits.ROWS:,} lines or {limits.WHOLE_FILE_CHARACTERS:,} characters. Split it."
                )
        return self.lines()


@contextmanager
def open_bytes(path: Location) -> Iterator[IO[bytes]]:
    """A seekable view of a file, a pipe or, for `-`, standard input."""
    with ExitStack() as stack:
        if str(path) == "-":
            yield stack.enter_context(spooled(sys.stdin.buffer))
        else:
            file = stack.enter_context(Path(path).open("rb"))
            yield file if file.seekable() else stack.enter_context(spooled(file))


@contextmanager
def open_text(
    path: Location, encoding: str | None = None, candidates: tuple[str, ...] = CHINESE_OR_ENGLISH
) -> Iterator[TextFile]:
    """Open a file. Any `InputError` raised while it is open gains the file's name."""
    check_encoding(encoding)
    with reading(str(path)), open_bytes(path) as file:
        yield TextFile(str(path), file, encoding, candidates)


def stream_text(path: Location, encoding: str | None = None) -> Iterator[str]:
    """A file's text in pieces, with its line ends as they are."""
    with open_text(path, encoding) as file:
        yield from file.chunks(newline="")


def read_bytes(path: Location) -> bytes:
    with reading(str(path)), open_bytes(path) as file:
        return file.read()
