"""Text as found, to one line of plain text."""

import html
import re

from topicsig.support.characters import INVISIBLE

_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;]{0,40}[A-Za-z]")
# Without its semicolon only `&nbsp` is decoded: `&copy=1` in an address is no entity.
_ENTITY = re.compile(r"&(?:amp;)?(nbsp;?|[A-Za-z]{2,8};|#\d{1,7};|#[xX][0-9A-Fa-f]{1,6};)")
_PUNCTUATION = "。，、；：！？“”‘’（）《》〈〉【】「」『』…"
_NEEDLESS_SPACE = re.compile(f" (?:(?=[{_PUNCTUATION}])|(?<=[{_PUNCTUATION}] ))")
_GARBLED = ("\ufffd", "锟斤拷")


def visible(text: str) -> str:
    """The text without control and invisible characters, on one line."""
    return " ".join(INVISIBLE.sub("", text).split())


def printable(text: str) -> str:
    """The text with escapes for what cannot be stored or shown, so that different names stay different."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\u3000\xa0" else ascii(c)[1:-1] for c in text)


def decode_entities(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape("&" + entity[1]), text) if "&" in text else text


def clean(text: str) -> str:
    """Decode entities, drop invisible characters and undo hard wrapping."""
    text = decode_entities(text)
    if "\x1b" in text:
        text = _ESCAPE_SEQUENCE.sub("", text)
    return _NEEDLESS_SPACE.sub("", " ".join(_unwrap(INVISIBLE.sub("", text)).split()))


def is_garbled(text: str) -> bool:
    """Whether a wrong or failed decoding has left its marks."""
    return _GARBLED[0] in text or _GARBLED[1] in text


def _unwrap(text: str) -> str:
    """Join each full line to the next. A short line, or an indent after it, ends a paragraph."""
    lines = text.splitlines()
    if len(lines) < 2:
        return text
    lengths = sorted(filter(None, map(len, lines))) or [0]
    full = max(6, 0.6 * lengths[len(lengths) // 2])
    joined = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        line = line.rstrip()
        wrapped = len(line) >= full and following and not (line[-1].isascii() and following[0].isascii())
        joined.append(line if wrapped else line + " ")
    return "".join(joined)
