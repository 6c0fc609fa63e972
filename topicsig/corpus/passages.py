"""Documents to passages: cleaned, cut at sentence ends, normalised and segmented."""

import re
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from topicsig.corpus.documents import Document
from topicsig.index import Passage
from topicsig.language.chinese import has_chinese, normalise, segment
from topicsig.language.cleaning import clean, is_garbled, visible

SHORTEST = 130  # characters: about the paper's 100 words
LONGEST = 400
_SHORTEST_TAIL = 30
_ROOM = LONGEST - SHORTEST
_PASSAGE = re.compile(
    f".{{{SHORTEST - 1}}}(?:"
    f"[^。！？!?]{{0,{_ROOM}}}+[。！？!?]{{1,6}}[”’」』）]{{0,3}}"  # up to the end of the sentence,
    f"|.{{0,{_ROOM}}}\\Z"
    f"|.{{0,{_ROOM}}}[，；、,;. ]"  # or, where that is too far, of a clause
    f"|.{{0,{_ROOM}}})|.+"
)


class Analysis(NamedTuple):
    passages: list[Passage]
    garbled: int


def ids_needed(document: Document) -> int:
    """More than the passages that a document can give, so that ids are known before it is analysed."""
    return len(document.text) // SHORTEST + 2


def cut(text: str) -> list[str]:
    """Pieces of a cleaned text that join to it again."""
    pieces = _PASSAGE.findall(text)
    if len(pieces) > 1 and len(pieces[-1]) < _SHORTEST_TAIL:
        pieces[-2:] = [pieces[-2] + pieces[-1]]
    return pieces


def analyse(document: Document, first_id: int, segmenter: str) -> Analysis:
    """The document's passages that hold Chinese, and how many were left out as garbled."""
    text, name = clean(document.prose(document.text)), visible(document.name[:500])
    normalised = normalise(text)
    passages, garbled, end = [], 0, 0
    for number, piece in enumerate(cut(text), first_id):
        start, end = end, end + len(piece)
        original, normal = piece.strip(), normalised[start:end].strip()
        if is_garbled(normal):
            garbled += 1
        elif has_chinese(normal):
            words = " ".join(segment(normal, segmenter))
            key = xxh3_64_intdigest(normal.encode()) >> 1
            if " " in normal:
                passages.append(Passage(number, key, name, words.replace("   ", " "), original))
            else:
                passages.append(Passage(number, key, name, words, None if normal == original else original))
    return Analysis(passages, garbled)
