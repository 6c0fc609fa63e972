"""The order of a concordance's lines, and the passages around them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice, takewhile

from topicsig.corpus.contexts import Hit, Search
from topicsig.language import chinese

SORTS = "left", "right"
SAMPLE = 5000  # lines
_SAME_WORDS = 6  # on each side: two lines that share them are repeats


def _wording(hit: Hit) -> str:
    return "".join(hit.words[max(0, hit.first - _SAME_WORDS) : hit.last + _SAME_WORDS])


def tidied(hits: Iterable[Hit], keep: bool) -> Iterator[Hit]:
    """Without repeats, and without the occurrences in names. To `keep` them puts them last in each sample."""
    hits = iter(hits)
    for first in hits:
        seen, others = set[str](), []
        for hit in chain([first], islice(hits, SAMPLE - 1)):
            if (wording := _wording(hit)) in seen or hit.is_in_name:
                if keep:
                    others.append(hit)
            else:
                seen.add(wording)
                yield hit
        yield from others


def in_order(hits: Iterable[Hit], sort: str) -> list[Hit]:
    """By the characters on one side, from the nearest outwards. Lines with no Chinese character there come last."""

    def key(hit: Hit) -> tuple[bool, str]:
        side = "".join(hit.words[hit.last :]) if sort == "right" else "".join(hit.words[: hit.first])[::-1]
        return not chinese.has_chinese(side[:1]), side

    return sorted(hits, key=key)


def surroundings(search: Search, hits: Sequence[Hit], reach: int) -> list[tuple[str, str]]:
    """For each hit, up to so many passages before its own and after it. Ids leave a gap between two documents."""
    wanted = {hit.passage.id + step for hit in hits for step in range(-reach, reach + 1) if step}
    texts = {passage.id: passage.text for passage in search.index.get(search.scope._replace(where=()), sorted(wanted))}

    def side(hit: Hit, step: int) -> list[str]:
        ids = takewhile(texts.__contains__, islice(count(hit.passage.id + step, step), reach))
        return [texts[number] for number in ids][::step]

    return [("".join(side(hit, -1)), "".join(side(hit, 1))) for hit in hits]
