"""The words and tags around an occurrence, for the methods that read them one by one."""

import re

from topicsig.language import chinese, english
from topicsig.language.cleaning import visible
from topicsig.models.occurrences import Analysed, Occurrences

REACH = 50  # words on each side
_ENGLISH_TOKEN = re.compile(r"\w+|[^\w\s]")
_ENDING = re.compile(r"(?<=...)(ing|ed|ly|s|er|est|tion|al|ive)$")


def _chinese_words(text: str) -> list[str]:
    return [word for word in chinese.segment(chinese.normalise(visible(text))) if word != " "]


def _english_tag(word: str) -> str:
    """With no tagger at hand: a function word or a mark is its own tag, and other words go by their ending."""
    if word.isdigit():
        return "number"
    if word in english.STOP_WORDS or not word.isalnum():
        return word
    return f"-{ending[0]}" if (ending := _ENDING.search(word)) else "word"


def analyse(occurrences: Occurrences) -> list[Analysed]:
    """By our own segmenter and tags. Each side is cut by itself, so the target is always one token."""
    analysed = []
    for left, target, right in occurrences.snippets():
        if occurrences.windows is None:
            before, after, tag = (_chinese_words(left[-4 * REACH :]), _chinese_words(right[: 4 * REACH]), chinese.tag)
            target = "".join(_chinese_words(target))
        else:
            before, after = (_ENGLISH_TOKEN.findall(visible(side).lower()) for side in (left, right))
            target, tag = visible(target).lower(), _english_tag  # type: ignore[assignment]
        words = [*before[-REACH:], target, *after[:REACH]]
        analysed.append(Analysed(words, list(map(tag, words)), min(len(before), REACH)))
    return analysed


def has_context(analysed: Analysed) -> bool:
    return any(word.isalnum() for place, word in enumerate(analysed.words) if place != analysed.target)
