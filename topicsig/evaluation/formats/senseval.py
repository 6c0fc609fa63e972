"""Senseval lexical-sample XML. Real files have no root, loose `&` and HTML entities: no XML parser will do."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from topicsig.errors import InputError
from topicsig.files.text import TextFile
from topicsig.language import chinese
from topicsig.language.cleaning import visible
from topicsig.language.tokens import Analysed
from topicsig.text.occurrences import Instance

_TAG = re.compile(r"<!--(?:[^<]{0,2000}?)-->|<(/?)([A-Za-z][\w:.-]{0,40})((?:\s[^<>]{0,2000})?)/?>")
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")


def recognise(file: TextFile) -> bool:
    return bool(re.search(r"<(instance|lexelt)\s", file.head))


class _Draft:
    """An instance whose elements are being read."""

    def __init__(self, identifier: str, item: str) -> None:
        self.id, self.item = identifier, item or identifier.partition(".")[0]
        self.senses: list[str] = []
        self.pieces: list[str] = []
        self.head: list[int] = []  # the pieces where it starts and ends
        self.words: list[str] = []
        self.tags: list[str] = []
        self.target: int | None = None

    def finish(self) -> Instance:
        if len(self.head) < 2:
            raise InputError(f"the instance {self.id!r} has no <head> in its <context>.")
        first, last = self.head[:2]
        left, head, right = (
            "".join(part) for part in (self.pieces[:first], self.pieces[first:last], self.pieces[last:])
        )
        left = (left + head[: len(head) - len(head.lstrip())]).lstrip()
        head, right = head.strip(), (head[len(head.rstrip()) :] + right).rstrip()
        text, end = left + head + right, len(left + head)
        return Instance(self.item, text, len(left), end, self.senses, self.id, self.item, self._given(left, head))

    def _given(self, left: str, head: str) -> Analysed | None:
        if self.target is not None:
            return Analysed([word.lower() for word in self.words], self.tags, self.target)
        # SemEval-2007 lists the words apart from the context, and may have the target inside a longer one.
        start = len("".join(left.split()))
        end = start + len(head)
        if "".join(self.words)[start:end] != head or not self.words:
            return None
        before, after, target_tag, position = [], [], "", 0
        for word, tag in zip(self.words, self.tags, strict=True):
            before.append((word[: max(0, start - position)], tag))
            after.append((word[max(0, end - position) :], tag))
            target_tag = tag if position <= start else target_tag
            position += len(word)
        pairs = [pair for pair in (*before, (head, target_tag), *after) if pair[0]]
        words = [chinese.normalise(word) for word, _ in pairs]
        return Analysed(words, [tag for _, tag in pairs], sum(bool(word) for word, _ in before))


def read(file: TextFile) -> Iterator[Instance]:
    markup = file.read()
    draft: _Draft | None = None
    item, tag, in_context, position = "", "", False, 0
    for found in _TAG.finditer(markup):
        text, position = html.unescape(markup[position : found.start()]), found.end()
        element = (found[1] or "") + (found[2] or "").lower()
        attributes = {name.lower(): html.unescape(a or b).strip() for name, a, b in _ATTRIBUTE.findall(found[3] or "")}
        if draft and in_context:
            draft.pieces.append(text)
        tag = attributes.get("pos", tag)
        if element in ("lexelt", "/lexelt"):
            item = attributes.get("item", "")
        elif element == "instance":
            if draft:
                yield draft.finish()
            draft, in_context = _Draft(attributes.get("id", ""), item), False
        elif draft is None:
            continue
        elif element == "/instance":
            yield draft.finish()
            draft = None
        elif element == "answer" and attributes.get("senseid"):
            draft.senses.append(attributes["senseid"])
        elif element in ("context", "/context"):
            in_context = element == "context"
        elif element in ("head", "/head") and in_context:
            draft.head.append(len(draft.pieces))
        elif element in ("/wf", "/token") and visible(text):
            if len(draft.head) == 1 and draft.target is None:
                draft.target = len(draft.words)
            draft.words.append(visible(text).replace(" ", ""))
            draft.tags.append(visible(tag))
    if draft:
        raise InputError(f"is cut short in the instance {draft.id!r}.")


def write(instances: Iterable[Instance]) -> Iterator[str]:
    """Well-formed XML, a line at a time."""
    yield '<?xml version="1.0" encoding="utf-8"?>\n<corpus lang="english">\n'
    for item, group in groupby(instances, attrgetter("item")):
        yield f'<lexelt item="{html.escape(item)}">\n'
        for instance in group:
            text, name = instance.text, html.escape(instance.id)
            left, head, right = map(
                html.escape, (text[: instance.start], text[instance.start : instance.end], text[instance.end :])
            )
            answers = "".join(
                f'<answer instance="{name}" senseid="{html.escape(sense)}"/>\n' for sense in instance.senses
            )
            yield f'<instance id="{name}">\n{answers}'
            yield f"<context>\n{left}<head>{head}</head>{right}\n</context>\n</instance>\n"
        yield "</lexelt>\n"
    yield "</corpus>\n"
