"""Normalising, segmenting and tagging Chinese."""

import re
import unicodedata
import warnings
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
has_chinese = re.compile(f"[{HAN}]").search
all_chinese = re.compile(f"[{HAN}]+").fullmatch

_WIDE = {code: chr(code - 0xFEE0).lower() for code in range(0xFF10, 0xFF5B) if chr(code).isalnum()}
# Text copied from a PDF often has a radical in the place of the character that looks the same.
_RADICALS = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)} | dict(
    zip(
        map(ord, "⾭⺁⺇⺎⺒⺓⺝⺟⺠⺩⺬⻁⻄⻅⻆⻉⻊⻋⻑⻓⻔⻗⻘⻙⻚⻛⻜⻝⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻬⻮⻰⻱⻳"),
        "青厂几兀巳幺月母民王示虎西见角贝足车长长门雨青韦页风飞食首马骨鬼鱼鸟卤麦黄黾齐齿龙龟龟",
        strict=True,
    )
)
_FOLDED = _WIDE | _RADICALS | {code: chr(code).lower() for code in range(ord("A"), ord("Z") + 1)}
_FOLDABLE = re.compile("[A-ZＡ-Ｚａ-ｚ０-９\u2e80-\u2fd5][A-Za-zＡ-Ｚａ-ｚ０-９]*")


@cache
def _converter(direction: str) -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC(direction).convert
    return convert


def normalise(text: str) -> str:
    """Simplified script, with narrow lower-case letters and digits.

    Each character becomes exactly one, so an offset holds in the original too.
    The text must hold no NUL and no lone surrogate.
    """
    return simplified(_FOLDABLE.sub(lambda run: run[0].translate(_FOLDED), text))


def simplified(text: str) -> str:
    return _converter("t2s")(text)


def traditional(text: str) -> str:
    return _converter("s2t")(text)


@cache
def _rjieba() -> Any:
    import rjieba

    return rjieba


@cache
def _jieba() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of its escape sequences and of pkg_resources
        import jieba

    # Left to itself, it loads a cache from the shared temporary folder, where anyone could have put one.
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


# The HMM that guesses unknown words is off. That segments better on the PKU test set (F 0.836
# against 0.818), and closes the vocabulary: see `dictionary_words`.
SEGMENTERS: dict[str, Callable[[str], list[str]]] = {
    "rjieba": lambda text: _rjieba().cut(text, False),
    "jieba": lambda text: _jieba().lcut(text, HMM=False),
}
DEFAULT_SEGMENTER = "rjieba"
FUNCTION_TAGS = tuple("ucpryeo")
_STAND_ALONE = (*FUNCTION_TAGS, *"dfmqv")  # and adverbs, words of place, numbers, classifiers and verbs


def segment(normalised: str, segmenter: str = DEFAULT_SEGMENTER) -> list[str]:
    """Words that join to the text again, spaces included."""
    return SEGMENTERS[segmenter](normalised)


def is_in_name(before: Sequence[str], character: str, after: Sequence[str]) -> bool:
    """Whether a character that stands alone between these words is part of a name, as 鹤 is of 刘鹤.

    It is, if the segmenter's model of unknown words joins it to a neighbour that is no ordinary word by itself. So is
    a noun straight after a person's name, or straight before a place's.
    """
    if tag(character)[0] == "n" and (tag("".join(before[-1:]))[:2] == "nr" or tag("".join(after[:1])) == "ns"):
        return True
    left, end = "".join(before), 0
    for word in _rjieba().cut(left + character + "".join(after), True):
        if (end := end + len(word)) > len(left):
            return any(not tag(other).startswith(_STAND_ALONE) for other in word.replace(character, "", 1))
    return False


@lru_cache(maxsize=1 << 19)
def tag(word: str) -> str:
    """A word's part of speech, in the ICTCLAS tag set.

    Both segmenters take tags from one dictionary, whatever the context, so the index need not store them.
    """
    tagged: list[tuple[str, str]] = _rjieba().tag(word, False)
    return tagged[-1][1] if tagged else "x"


def is_content(word: str) -> bool:
    """Whether it is Chinese, and not a particle, conjunction, preposition, pronoun or interjection."""
    return bool(has_chinese(word)) and not tag(word).startswith(FUNCTION_TAGS)


@cache
def _dictionary() -> str:
    spec = find_spec("jieba")
    assert spec and spec.origin
    return "\n" + Path(spec.origin).with_name("dict.txt").read_text("utf-8")


def dictionary_words(part: str) -> list[str]:
    """The words in the segmenters' dictionary that hold `part`: all that a corpus can have."""
    text = _dictionary()
    starts = (text.rfind("\n", 0, found.start()) + 1 for found in re.finditer(re.escape(part), text))
    return sorted({word for start in starts if part in (word := text[start : text.find(" ", start)])})


def dictionary_shares(words: Sequence[str]) -> list[float]:
    """Each word's share of the text that the segmenters' dictionary was counted on."""
    cells = _dictionary().split()
    counts = dict(zip(cells[::3], map(int, cells[1::3]), strict=True))
    total = sum(counts.values())
    return [counts.get(word, 0) / total for word in words]


def content_lemmas(text: str) -> list[str]:
    return list(filter(is_content, segment(normalise(text))))
