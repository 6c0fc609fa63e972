"""The files inside zip and tar archives."""

import io
import tarfile
import zipfile
from collections.abc import Iterator
from typing import IO, Self

from topicsig.errors import InputError
from topicsig.files import limits
from topicsig.files.streams import Allowance, Metered, expand, spooled


def members(name: str, file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """Each file in an archive, named `archive/member`; or the file itself, if it is no archive.

    Nothing is written under a member's own name, so a name such as `../x` is only text.
    """
    for count, member in enumerate(_members(name, file, Allowance(file.seek(0, io.SEEK_END)), 0)):
        if count == limits.ARCHIVE_MEMBERS:
            raise InputError(f"holds more than {limits.ARCHIVE_MEMBERS:,} files. Unpack it first.")
        yield member


def is_zip_of_office_files(file: IO[bytes]) -> bool:
    """Whether it is a workbook or another office document, whatever its name."""
    try:
        with zipfile.ZipFile(file) as archive:
            return not {"[Content_Types].xml", "META-INF/manifest.xml"}.isdisjoint(archive.namelist())
    except zipfile.BadZipFile, ValueError, NotImplementedError:
        return False


def _members(name: str, file: IO[bytes], allowance: Allowance, depth: int) -> Iterator[tuple[str, IO[bytes]]]:
    head = expand(file).read(262)
    if head.startswith(b"PK\x03\x04") and not is_zip_of_office_files(file):
        entries = _zip(file)
    elif head[257:] == b"ustar":
        entries = _tar(expand(file, allowance))
    else:
        yield name, file
        return
    if depth == limits.ARCHIVE_DEPTH:
        raise InputError(f"archives are nested more than {limits.ARCHIVE_DEPTH} deep. Unpack it first.")
    for member, stream in entries:
        with spooled(Metered(stream, allowance)) as copy:
            yield from _members(f"{name}/{member}", copy, allowance, depth + 1)


def _zip(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    try:
        with zipfile.ZipFile(file) as archive:
            for entry in archive.infolist():
                if not entry.is_dir():
                    with archive.open(entry) as stream:
                        yield entry.filename, stream
    except (RuntimeError, ValueError) as error:
        raise InputError("is locked by a password, or packed in an unusual way. Unpack it first.") from error


class _Header(tarfile.TarInfo):
    """tarfile takes a header that is missing, cut or damaged as the archive's end."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":  # the block of zeros that does end it
                raise
            raise tarfile.ReadError(str(error)) from error


def _tar(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_Header) as archive:
        for entry in archive:
            if entry.isfile() and (content := archive.extractfile(entry)):
                yield entry.name.removeprefix("./"), content
