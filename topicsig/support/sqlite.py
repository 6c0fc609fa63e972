"""Opening an SQLite file, also where it cannot be written."""

import os
from pathlib import Path


def is_read_only(path: Path) -> bool:
    return path.exists() and not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK))


def address(path: Path, mode: str) -> str:
    """Its URI. A reader needs the write-ahead log's files, so where they cannot be made, the file counts as fixed."""
    if not is_read_only(path):
        return f"{path.as_uri()}?mode={mode}"
    return f"{path.as_uri()}?mode=ro" + "&immutable=1" * (not Path(f"{path}-wal").exists())
