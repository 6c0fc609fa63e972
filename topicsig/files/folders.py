"""The files that a list of paths stands for."""

import mimetypes
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from topicsig.files.text import Location


def as_paths(paths: Location | Iterable[Location]) -> list[Location]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def is_named_file(path: Location) -> bool:
    """Whether the path will mean the same file later, as those of standard input and of pipes do not."""
    return str(path) != "-" and Path(path).is_file()


def is_clutter(relative: str) -> bool:
    """Whether a file in a folder or archive is hidden, the system's own, or a picture, sound or film."""
    parts = relative.split("/")
    if any((part[:1] == "." and part != "..") or part in ("__MACOSX", "Thumbs.db", "desktop.ini") for part in parts):
        return True
    kind = mimetypes.guess_type(parts[-1], strict=False)[0] or ""
    return kind.startswith(("image/", "audio/", "video/", "font/"))


def walk(path: Location) -> Iterator[tuple[str, bool]]:
    """Each file at or under a path, in order of name, and whether it is clutter."""
    if str(path) == "-" or not Path(path).is_dir():
        yield str(path), False
    else:
        yield from _walk(str(path), set())


def _walk(folder: str, visited: set[str]) -> Iterator[tuple[str, bool]]:
    if (real := os.path.realpath(folder)) in visited:
        return
    visited.add(real)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield folder, False  # opening it fails in the same way, and is reported like any unreadable file
        return
    for entry in entries:
        if entry.is_dir() and not is_clutter(entry.name):
            yield from _walk(entry.path, visited)
        else:
            # A socket or pipe would block for ever. A broken link is worth a message.
            special = not entry.is_file() and Path(entry.path).exists()
            yield entry.path, special or is_clutter(entry.name)
