"""Compressed bytes, read within the limit on expansion."""

import bz2
import gzip
import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import contextmanager
from typing import IO, Any

from topicsig.errors import InputError
from topicsig.files import limits

_CODECS: dict[tuple[bytes, ...], Callable[[IO[bytes]], Any]] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ\x00",): lzma.open,
    (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"): zstd.open,
}
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile, tarfile.TarError)


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn whatever stops a file from being read into an error that names the file."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    except FileNotFoundError as error:
        raise InputError(f"{name}: no such file or folder. Check the path.") from error
    except (OSError, *_DAMAGE) as error:
        cause = getattr(error, "strerror", None) or f"damaged or cut short ({error}). Get a new copy"
        raise InputError(f"{name}: {cause}.") from error


class Allowance:
    """The bytes that one file on disk may still expand to, through all its layers."""

    def __init__(self, size: int) -> None:
        self.left = max(limits.FREE_EXPANSION_BYTES, size * limits.EXPANSION)

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise InputError(
                f"expands to more than {limits.EXPANSION} times its size. If you trust it, unpack it first."
            )


class Metered(io.RawIOBase):
    """A stream whose reads are charged to an allowance. Closing it leaves the stream open."""

    def __init__(self, stream: IO[bytes], allowance: Allowance) -> None:
        self._stream, self._allowance = stream, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        self._allowance.spend(len(data))
        buffer[: len(data)] = data
        return len(data)


def expand(file: IO[bytes], allowance: Allowance | None = None) -> IO[bytes]:
    """The content of a seekable file from its start, decompressed if it is compressed."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    magic = file.read(6)
    file.seek(0)
    stream = next((codec(file) for starts, codec in _CODECS.items() if magic.startswith(starts)), file)
    return io.BufferedReader(Metered(stream, allowance or Allowance(size)), min(size + 4096, 1 << 20))


@contextmanager
def spooled(stream: IO[bytes] | io.RawIOBase) -> Iterator[IO[bytes]]:
    """A seekable copy of a stream: in memory when it is small, else on disk."""
    with tempfile.SpooledTemporaryFile(1 << 24) as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy
