"""English as it is typed and pasted, to the plain ASCII that a reader sees, with offsets into the original."""

import html
import re
import unicodedata
from collections.abc import Sequence
from functools import cache, partial, reduce
from typing import NamedTuple

import numpy as np

from topicsig.language.english.morphology import is_word
from topicsig.language.tokens import origins_of
from topicsig.support.arrays import Ints

# Bytes with a meaning of their own. No character of a text becomes one by itself.
BOUNDARY = 0  # between two texts
_DROPPED = 1
_ABSORBED = 2  # by the letter before it, as an accent is
_SOFT_HYPHEN = 3
PARAGRAPH = 4
ADDRESS = 5
FOREIGN = 128  # a letter of another alphabet
_LOOKALIKE = 129  # plus a letter's place in _LATIN

_LATIN = "aceijopsxyhdqwvnABCEHIJKMNOPSTXYZ"
_LOOKALIKES = dict(zip("асеіјорѕхуһԁԛԝνոАВСЕНІЈКМΝОРЅТХҮΖ", _LATIN, strict=True))
_LOOKALIKES |= dict(zip("οαιρΑΒΕΗΙΚΜΟΡΤΥΧ", "oaipABEHIKMOPTYX", strict=True))
_SPELLED = {
    **dict.fromkeys("‘’‚‛ʼ′´", "'"), **dict.fromkeys("“”„«»″「」", '"'), **dict.fromkeys("‐‑−", "-"),
    **dict.fromkeys("\xad\ufffe\u2027", chr(_SOFT_HYPHEN)), **dict.fromkeys("\x85\u2028", "\n"),
    **dict(zip("ßæœÆŒðþ", ("ss", "ae", "oe", "Ae", "Oe", "d", "th"), strict=True)),
    **dict(zip("øØłŁđĐı", "oOlLdDi", strict=True)),
    "–": "--", "—": "--", "―": "--", "。": ".", "、": ",", "\u2029": chr(PARAGRAPH), "¬": chr(_SOFT_HYPHEN),
}  # fmt: skip
# pdfium writes 2 for a hyphen at the end of a line, and Word 30 and 31 for a hard and a soft one.
_CONTROLS = {2: _SOFT_HYPHEN, 9: 32, 11: 10, 12: 10, 13: 13, 27: 27, 30: ord("-"), 31: _SOFT_HYPHEN}
_AS_LATIN = bytes(range(_LOOKALIKE)) + _LATIN.encode().ljust(256 - _LOOKALIKE)

_MARKUP = re.compile(
    rb"<(?:!--(?:[^<>\0]++|<(?!!--)|(?<!--)>)*+>"
    rb"|(?i:(script|style)\b(?:[^<\0]++|<(?!/?(?:script|style)))*+</\1\s*>)"
    rb"|[!?][A-Za-z][^<>\0]{0,2000}>"
    rb"|/?([A-Za-z][\w:-]{0,40})(?:\s*/?|\s[^<>=\0]{0,200}=[^<>\0]{0,20000})>)"
)
_INLINE = set(b"a abbr b code em font i ins mark s small span strong u wbr".split())
_BLOCKS = set(b"article blockquote dd div dt h1 h2 h3 h4 h5 h6 li p pre section td th title tr".split())
_ENTITY = re.compile(rb"&(?:amp;)?(nbsp;?|[A-Za-z]{2,8};|#\d{1,7};|#[xX][0-9A-Fa-f]{1,6};)")
_COLOUR = re.compile(rb"\x1b(?:\[[0-9;]{0,40}[A-Za-z])?")
_LOOKALIKE_RUN = re.compile(rb"[\x80-\xff]++")
_SOFT_BREAK = re.compile(rb"\x03[ \n]*\n *")
_BROKEN_WORD = re.compile(rb"-(?<=[A-Za-z]-)(?: *\n *| )(?=([a-z]+|[A-Z]+\b))")
_LAST_WORD = re.compile(rb"[A-Za-z\x01-\x03]*")
# What marks a run of characters as an address, a path or a name from a program.
_ADDRESS_MARK = re.compile(
    rb"://|@\w|(?<=[A-Za-z0-9])_[A-Za-z0-9]|(?<=[\w:])\\\w|(?<![^\s(\0.~])/[\w.-]+[/.]\w|(?<=www)\.\w"
    rb"|(?<=\w)\.(?:com|org|net|gov|edu|io|ai|co|uk|cn|de|info|html?|php|pdf|txt|docx?|xlsx?|csv|json|xml|py|js|png"
    rb"|jpe?g|gif|svg|zip|exe)\b"
)
_ADDRESS_RUN = re.compile(rb"[\w/\\.:@%#?&=+~,;!$*-]*")
_GLUED = np.array([chr(code).isalnum() or code == ord("/") for code in range(128)] + [False] * 128)


class Plain(NamedTuple):
    data: bytes  # with a `BOUNDARY` before each text, and after the last
    added: Ints  # the positions of the bytes that a ligature or the like added, before any were dropped
    dropped: Ints  # for each byte that was dropped, the place in `data` of the next that was kept
    absorbed: Ints  # the same, for those that belong to the letter before them

    def span(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """The same stretches, which must be in order, in the joined texts."""
        first, last = starts + _passed(self.dropped, starts), ends - 1
        last += _passed(self.dropped, last)
        if len(self.absorbed):
            last += self.absorbed.searchsorted(ends, "right") - self.absorbed.searchsorted(ends)
        return first - (_passed(self.added, first) + 1), last - _passed(self.added, last)


def _passed(positions: Ints, offsets: Ints) -> Ints | int:
    """How many of the positions are at or before each offset. Both are in order, and the positions are few."""
    if not len(positions):
        return 0
    return np.repeat(
        np.arange(len(positions) + 1), np.diff(offsets.searchsorted(positions), prepend=0, append=len(offsets))
    )


@cache
def _spelling(character: str) -> bytes:
    """Of a character outside printable ASCII."""
    if character.isascii():
        return bytes([_CONTROLS.get(ord(character), _DROPPED)])
    category = unicodedata.category(character)
    if character in _SPELLED:
        return _SPELLED[character].encode()
    if character in _LOOKALIKES:
        return bytes([_LOOKALIKE + _LATIN.index(_LOOKALIKES[character])])
    if category[0] in "CM":
        return bytes([_DROPPED if category[0] == "C" else _ABSORBED])
    plain = "".join(part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part))
    if plain.isascii() and plain and (category not in ("No", "So", "Lm") or "ⓐ" <= character <= "ⓩ"):
        return plain.encode()
    # Chinese and the other scripts without case do not put a space before an English word.
    return bytes([FOREIGN]) if category in ("Ll", "Lu", "Lt") else b" " if category[0] in "LZ" else b"*"


def _spell(text: str) -> tuple[bytearray, Ints]:
    """A byte for each character or, for ligatures and the like, several; and the positions of those further bytes."""
    try:
        codes = np.frombuffer(text.encode("latin-1"), np.uint8)
    except UnicodeEncodeError:
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    view = codes.astype(np.uint8)
    positions = np.flatnonzero((codes > 126) | ((codes < 32) & (codes != 10)))
    distinct, which = np.unique(codes[positions], return_inverse=True)
    spellings = [_spelling(chr(code)) for code in distinct.tolist()]
    view[positions] = np.array([spelling[0] for spelling in spellings], np.uint8)[which]
    more = np.array([len(spelling) - 1 for spelling in spellings], int)[which]
    before = np.repeat(positions + 1, more)
    if len(before):
        view = np.insert(view, before, list(b"".join(spellings[number][1:] for number in which[more > 0].tolist())))
    return bytearray(view), before + np.arange(len(before))


def _padded(replacement: bytes, filler: int, found: re.Match[bytes]) -> bytes:
    return replacement[: len(found[0])].ljust(len(found[0]), bytes([filler]))


def _without_tag(found: re.Match[bytes]) -> bytes:
    name = bytes(found[2] or b"").lower()
    mark = b"" if name in _INLINE else bytes([PARAGRAPH]) if name in _BLOCKS else b"\n" if name == b"br" else b" "
    return _padded(mark, _DROPPED, found)


def _decoded(found: re.Match[bytes]) -> bytes:
    spelled = bytes(_spell(html.unescape(f"&{found[1].decode()}"))[0])
    return _padded(spelled, _ABSORBED if spelled.isalpha() else _DROPPED, found)


def _latin_in_latin_words(found: re.Match[bytes]) -> bytes:
    start, end = found.span()
    beside = found.string[start - 1 : start].isalpha() or found.string[end : end + 1].isalpha()
    return found[0].translate(_AS_LATIN) if beside and FOREIGN not in found[0] else bytes([FOREIGN]) * (end - start)


def _rejoined(found: re.Match[bytes]) -> bytes:
    """A hyphen at the end of a line goes if the two halves make a word."""
    before = _LAST_WORD.match(found.string[max(0, found.start() - 30) : found.start()][::-1])
    word = (before[0][::-1] if before else b"").translate(None, b"\1\2\3") + found[1]
    return _padded(b"", _DROPPED, found) if is_word(word.decode().lower()) else found[0]


def _hide_addresses(data: bytearray) -> None:
    view, done = np.frombuffer(data, np.uint8), 0
    glue = np.flatnonzero(reduce(np.logical_or, (view == mark for mark in b"./:@_\\")))
    for place in glue[_GLUED[view[glue + 1]]].tolist():
        if place >= done and _ADDRESS_MARK.match(data, place):
            before = _ADDRESS_RUN.match(data[max(done, place - 500) : place][::-1])
            after = _ADDRESS_RUN.match(data, place)
            assert before and after
            start = place - len(before[0].rstrip(b",;:!?*-"))
            done = place + len(after[0].rstrip(b".,;:!?*-"))
            view[start:done] = _DROPPED
            view[start] = ADDRESS


def plain(texts: Sequence[str]) -> Plain:
    """Markup goes, an address becomes one byte, and a word is put together again wherever it was broken."""
    data, added = _spell(" ".join(["", *texts, ""]))
    boundaries = origins_of(texts)
    np.frombuffer(data, np.uint8)[boundaries + _passed(added - np.arange(len(added)), boundaries)] = BOUNDARY
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"  \n").replace(b"\r\n", b" \n").replace(b"\r", b"\n")
    # Each step keeps the length, so a byte's place still tells its character.
    for sign, pattern, replacement in (
        (b"<", _MARKUP, _without_tag),
        (b"&", _ENTITY, _decoded),
        (b"\x1b", _COLOUR, partial(_padded, b"", _DROPPED)),
        (b"\x03", _SOFT_BREAK, partial(_padded, b"", _DROPPED)),
        (b"-", _BROKEN_WORD, _rejoined),
    ):
        if sign in data:
            data = bytearray(pattern.sub(replacement, bytes(data)))
    if not data.isascii():
        data = bytearray(_LOOKALIKE_RUN.sub(_latin_in_latin_words, bytes(data)))
    _hide_addresses(data)
    view = np.frombuffer(data, np.uint8)
    gone = np.flatnonzero(view - np.uint8(_DROPPED) <= _SOFT_HYPHEN - _DROPPED)
    dropped = gone - np.arange(len(gone))
    kept = np.delete(view, gone) if len(gone) else view
    return Plain(kept.tobytes(), added, dropped, dropped[view[gone] == _ABSORBED])
