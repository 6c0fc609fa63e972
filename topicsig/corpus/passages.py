"""Documents to passages: cleaned, cut at sentence ends, normalised and segmented."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import orjson
from xxhash import xxh3_64_intdigest

from topicsig.corpus.documents import Document
from topicsig.corpus.markup import without_markup
from topicsig.files import limits
from topicsig.index import Passage
from topicsig.language.chinese.words import has_chinese, normalise, segment
from topicsig.language.cleaning import clean, decode_entities, is_garbled, visible

SHORTEST = 130  # characters: about the paper's 100 words
LONGEST = 400
OPENING = 100  # characters
FINGERPRINTS = 1 << 63
_SHORTEST_TAIL = 30
_LARGEST_NUMBER = 10**15  # a longer one is an id, which a float would round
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


def fingerprint(passages: Iterable[Passage]) -> int:
    """A hash of all that searches show of them. It is a sum, so that of the whole is the sum of the parts'."""
    return sum(xxh3_64_intdigest(f"{p.document}\n{p.original}".encode(), p.key) for p in passages) % FINGERPRINTS


def opening(words: str) -> str:
    """The start of a passage, however it is segmented."""
    return words.replace(" ", "")[:OPENING]


def cut(text: str) -> list[str]:
    """Pieces of a cleaned text that join to it again."""
    pieces = _PASSAGE.findall(text)
    if len(pieces) > 1 and len(pieces[-1]) < _SHORTEST_TAIL:
        pieces[-2:] = [pieces[-2] + pieces[-1]]
    return pieces


def _pieces(text: str, normalised: str) -> tuple[list[tuple[int, str, str]], int]:
    """The number, original and normal form of each piece to keep, and how many are garbled."""
    kept, garbled, end = [], 0, 0
    for number, piece in enumerate(cut(text)):
        start, end = end, end + len(piece)
        normal = normalised[start:end].strip()
        if is_garbled(normal):
            garbled += 1
        elif has_chinese(normal):
            kept.append((number, piece.strip(), normal))
    return kept, garbled


def _value(value: Any) -> Any:
    """As JSON can hold it, or None."""
    if isinstance(value, list):
        return [own for own in map(_value, value[: limits.FIELDS]) if own is not None] or None
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, bytes):
        return None
    if isinstance(value, int) and abs(value) < _LARGEST_NUMBER:
        return value
    return text if 0 < len(text := visible(decode_entities(str(value)))) <= limits.FIELD_CHARACTERS else None


def _stored(fields: Mapping[str, Any] | None) -> str | None:
    if not fields:
        return None
    values = ((visible(name)[: limits.FIELD_CHARACTERS], _value(value)) for name, value in fields.items())
    kept = dict(islice((pair for pair in values if pair[0] and pair[1] is not None), limits.FIELDS))
    return orjson.dumps(kept).decode() if kept else None


def analyse(documents: Sequence[tuple[int, Document]], segmenter: str) -> list[Analysis]:
    """For each document, given after its first id: its passages that hold Chinese, and how many were garbled.

    Each step is done for all documents before the next, which keeps its dictionary in the processor's cache.
    """
    texts = [clean(without_markup(document.prose(document.text))) for _, document in documents]
    normalised = list(map(normalise, texts))
    pieces = list(map(_pieces, texts, normalised, strict=True))
    cut_up = iter([" ".join(segment(normal, segmenter)) for kept, _ in pieces for _, _, normal in kept])
    analyses = []
    for (first_id, document), (kept, garbled) in zip(documents, pieces, strict=True):
        passages, name, fields = [], visible(document.name[:500]), _stored(document.fields)
        for (number, original, normal), words in zip(kept, cut_up, strict=False):
            key = xxh3_64_intdigest(normal.encode()) >> 1
            if " " in normal:
                passages.append(Passage(first_id + number, key, name, words.replace("   ", " "), original, fields))
            else:
                differing = None if normal == original else original
                passages.append(Passage(first_id + number, key, name, words, differing, fields))
        analyses.append(Analysis(passages, garbled))
    return analyses
