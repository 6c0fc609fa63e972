"""The words that stand near a term, by logDice: Rychlý (2008), "A lexicographer-friendly association score"."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from topicsig.corpus.contexts import Hit
from topicsig.language import chinese

_COUNTED_TOGETHER = 50  # words


class Collocation(NamedTuple):
    word: str
    count: int  # type: ignore[assignment]  # passages where it stands near the term
    score: float  # logDice: 14 if each is never without the other, and 1 less for half as often
    frequency: int  # passages that hold it
    gloss: str | None = None
    sense: str | None = None


def log_dice(together: float, one: float, other: float) -> float:
    return 14 + math.log2(2 * together / (one + other))


def neighbours(passages: Iterable[Sequence[Hit]], window: int) -> Counter[str]:
    """In how many of the passages each word is near an occurrence."""
    counts = Counter[str]()
    for hits in passages:
        near = {w for _, words, a, b in hits for w in (*words[max(0, a - window) : a], *words[b : b + window])}
        counts.update(near - {word for hit in hits for word in hit.words[hit.first : hit.last]})
    return counts


def strongest(
    near: Counter[str], sample: int, total: int, frequencies: Callable[[list[str]], list[int]], limit: int | None
) -> list[Collocation]:
    """`near` was counted on a `sample` of the `total` passages that hold the term.

    Only those words are looked up in the index that could still be among the best, if they stood nowhere else.
    """
    ranked = sorted(near.items(), key=lambda pair: (-pair[1], pair[0]))
    counts = {word: count * total / sample for word, count in ranked if chinese.is_content(word)}
    words, best = list(counts), list[Collocation]()
    for start in range(0, len(words), _COUNTED_TOGETHER):
        least = best[-1].score if len(best) == limit else -math.inf
        some = words[start : start + _COUNTED_TOGETHER]
        if not (some := [word for word in some if log_dice(counts[word], total, counts[word]) > least]):
            break
        for word, frequency in zip(some, frequencies(some), strict=True):
            count = min(counts[word], frequency) or 1
            best.append(Collocation(word, round(count), round(log_dice(count, total, frequency), 3), frequency))
        best = sorted(best, key=lambda each: (-each.score, -each.count, each.word))[:limit]
    return best
