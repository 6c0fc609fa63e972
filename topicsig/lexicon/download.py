"""Fetching WordNet and the Chinese Open Wordnet from their publishers' repositories."""

import urllib.request
from http.client import HTTPException
from pathlib import Path

from topicsig.errors import StackError, UsageError
from topicsig.progress import Progress

SOURCES = {
    "wordnet.zip": "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/",
    "wn-data-cmn.tab": "https://raw.githubusercontent.com/omwn/omw-data/291d2c211b767ff10c17a7eea22d521577001ff6/wns/cow/",
}
_LARGEST = 200_000_000  # bytes
_TIMEOUT = 60  # seconds


def fetch(name: str, mirror: str | None, folder: Path, progress: Progress) -> Path:
    if mirror and (not mirror.startswith(("http://", "https://")) or "@" in mirror):
        raise UsageError("--mirror must be an http or https address with no password.")
    url, path = f"{(mirror or SOURCES[name]).rstrip('/')}/{name}", folder / name
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT) as reply, path.open("wb") as file:
            size = reply.length
            while (block := reply.read(1 << 18)) and file.tell() < _LARGEST:
                file.write(block)
                progress.advance(f"Downloading {name}, bytes", file.tell(), size)
            if block or reply.length:
                raise HTTPException("it is cut short, or far too large")
    except (OSError, HTTPException, ValueError) as error:
        raise StackError(
            f"{url} did not download ({error}). Try again, or get it otherwise and run: topicsig lexicon import {name}"
        ) from None
    return path
