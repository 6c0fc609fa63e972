"""Long texts in parts of bounded size. Where a text is cut depends on that text alone."""

from collections.abc import Iterable, Iterator

PART_CHARACTERS = 200_000
# The best kind of place to cut that a stretch of text has: after a paragraph, a sentence, a line or a word.
_ENDS = [("\n\n", "\n\r\n", ".\n", ".\r\n", "。\n", "。\r\n"), (". ", "。"), ("\n", "\r"), (" ",)]


def _cut(head: str, lines: bool) -> int:
    for ends in [("\n",), *_ENDS] if lines else _ENDS:
        if cut := max((place + len(end) for end in ends if (place := head.rfind(end)) >= 0), default=0):
            return cut
    return len(head)


def parts(chunks: Iterable[str], lines: bool = False) -> Iterator[str]:
    """With `lines`, each line is a context of its own."""
    held = ""
    for chunk in chunks:
        held, start = held + chunk, 0
        while len(held) - start > PART_CHARACTERS:
            end = start + _cut(held[start : start + PART_CHARACTERS], lines)
            yield held[start:end]
            start = end
        held = held[start:]
    yield held
