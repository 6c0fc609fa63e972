"""How often a term or a sense occurs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import batched
from typing import NamedTuple

from topicsig.corpus.conditions import Split
from topicsig.corpus.contexts import Filters, Search
from topicsig.index import Passage, facets
from topicsig.workspace.resources import Resources
from topicsig.workspace.subjects import JUDGED, Subject, answers, subjects

_NO_VALUE = "\U0010ffff"  # the group of the documents that lack the field, which comes last


class Count(NamedTuple):
    term: str
    sense: str | None
    corpus: str | None
    count: int  # type: ignore[assignment]  # passages
    hits: int = 0  # occurrences
    per_million: float = 0.0  # hits in a million words
    value: str | None = None  # of the field that it is split by


@dataclass
class _Tally:
    label: str | None
    passages: int = 0
    hits: int = 0


@lru_cache(maxsize=4096)
def _groups(fields: str | None, split: Split) -> dict[str, str | None]:
    """Those that a passage is in, with their labels."""
    held = facets.of_fields(fields).items()
    found = {group: split.label(group, v) for facet, v in held if (group := split.group(facet))}
    return dict(found) or {_NO_VALUE: None}


_Found = tuple[str | None, Passage, int]  # a sense, a passage and its occurrences of that sense


def _tallies(found: Iterable[_Found], split: Split | None) -> dict[tuple[str, str], _Tally]:
    """By sense and group."""
    tallies: dict[tuple[str, str], _Tally] = {}
    for sense, passage, hits in found:
        for group, label in _groups(passage.fields, split).items() if split else [(_NO_VALUE, None)]:
            tally = tallies.get((sense or "", group)) or tallies.setdefault((sense or "", group), _Tally(label))
            tally.label = label and min(label, tally.label or label)  # the same in whatever order they are read
            tally.passages += 1
            tally.hits += hits
    return tallies


def _sizes(search: Search, split: Split | None) -> Counter[str]:
    sizes = Counter[str]()
    if split:
        for facet, size in search.index.words_by_facet(search.scope, *split.bounds).items():
            if group := split.group(facet):
                sizes[group] += size
    sizes[_NO_VALUE] = max(search.size - sizes.total(), 0)
    return sizes


def count_contexts(
    resources: Resources,
    term: str,
    *,
    sense: str | None = None,
    by_sense: bool = False,
    by: str | None = None,
    plain: bool = False,
    filters: Filters | None = None,
    method: str | None = None,
) -> list[Count]:
    """The passages and the occurrences of a term, or of each of an English word's senses, and their rate.

    A sense's are those that training starts from, unless `plain`. `by_sense` counts each sense corpus by corpus.
    `by` splits the counts by a field, or by a date's `FIELD:year` or `FIELD:month`.
    """
    filters, counts = filters or Filters(), list[Count]()
    everywhere = resources.search(filters)
    split = Split.parse(by, everywhere.field_kinds) if by else None

    def passages(search: Search, subject: Subject) -> Iterator[_Found]:
        if subject.is_translated or not (subject.sense or by_sense):
            sifted = subject.is_translated and not plain
            yield from ((subject.sense, *each) for each in search.occurrences(subject.terms, sifted))
            return
        for some in batched(search.all_passages(subject.terms), JUDGED):
            hits = [hit for own in some for hit in own]
            pairs = zip(answers(resources, term, method, hits), hits, strict=True)
            for (name, passage), count in Counter((answer.sense, hit.passage) for answer, hit in pairs).items():
                if subject.sense in (None, name):
                    yield name, passage, count

    chosen = subjects(resources, term, sense, method)
    for name in ([corpus.name for corpus in resources.corpora.select(filters.corpora)] if by_sense else []) or [""]:
        search = everywhere.within(name) if name else everywhere
        sizes = _sizes(search, split)
        for subject in chosen:
            tallies = _tallies(passages(search, subject), split) or {(subject.sense or "", _NO_VALUE): _Tally(None)}
            rows = sorted(tallies.items(), key=lambda row: (row[0][1], -row[1].passages, row[0][0]))
            for (found, group), tally in rows:
                rate = round(1e6 * tally.hits / sizes[group], 2) if sizes[group] else 0.0
                counts.append(Count(term, found or None, name or None, tally.passages, tally.hits, rate, tally.label))
    return counts
