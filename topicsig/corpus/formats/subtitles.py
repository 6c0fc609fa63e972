"""Subtitles and lyrics: SubRip, WebVTT, SubViewer, SubStation Alpha and LRC. A file is one document."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from topicsig.corpus.documents import Item, joined, one_document
from topicsig.files.text import TextFile

_TIME = r"(?:\d+:)?\d\d?:\d\d[.,:]\d+"
_CUE = re.compile(rf"^\s*{_TIME}(?: *--> *|,){_TIME}.*", re.MULTILINE)
_LYRIC = re.compile(r"\s*(?:\[\d+:\d\d(?:[.:]\d+)?\])+")
_STYLE = re.compile(r"<[^<>]{0,200}>|\{[^{}]{0,1000}\}")
_DRAWING = re.compile(r"\{[^{}]{0,1000}?\\p[1-9]")
_COLUMNS = 10  # of a dialogue line, whose last is its text


def _is_substation(file: TextFile) -> bool:
    return file.head.startswith("[Script Info]") or file.suffix in (".ass", ".ssa")


def _is_lyrics(file: TextFile) -> bool:
    return (
        sum(bool(_LYRIC.match(line)) for line in file.first_lines) > len(file.first_lines) / 2 or file.suffix == ".lrc"
    )


def recognise(file: TextFile) -> bool:
    is_cued = file.head.startswith("WEBVTT") or any(map(_CUE.match, file.first_lines[:2]))
    return is_cued or _is_substation(file) or _is_lyrics(file)


def _dialogue(lines: Iterable[str]) -> Iterator[str]:
    columns = _COLUMNS
    for line in lines:
        if line.startswith("Format:") and line.rstrip().endswith("Text"):
            columns = line.count(",") + 1
        elif line.startswith("Dialogue:") and not _DRAWING.search(text := line.split(",", columns - 1)[-1]):
            yield re.sub(r"\\[Nnh]", "\n", text)


def _cues(lines: Iterable[str]) -> Iterator[str]:
    for blank, block in groupby(lines, str.isspace):
        before, *cues = _CUE.split("" if blank else joined(block))
        if not cues and not before.startswith(("WEBVTT", "NOTE", "STYLE", "REGION")):
            cues = [before]  # a blank line inside a cue
        yield from (re.sub(r"(?m)^\s*\d+\s*\Z", "", cue) for cue in cues)


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    if _is_substation(file):
        texts = _dialogue(file.lines())
    elif _is_lyrics(file):
        texts = (line[found.end() :] for line in file.lines() if (found := _LYRIC.match(line)))
    else:
        texts = _cues(file.lines())
    plain = (_STYLE.sub("", re.sub("<rt>[^<]*", "", text)) for text in texts)
    return one_document(text.replace("\n", "\n\n") + "\n\n" for text in plain)
