"""Keywords in context, and the words that stand near them."""

from collections.abc import Iterator, Sequence
from itertools import batched, islice
from typing import Any, NamedTuple

import orjson

from topicsig.corpus import lines
from topicsig.corpus.collocations import Collocation, neighbours, strongest
from topicsig.corpus.contexts import Filters, Hit, Search
from topicsig.errors import UsageError
from topicsig.language.chinese.words import is_content, tag
from topicsig.support.grouping import grouped_by
from topicsig.workspace.resources import Resources
from topicsig.workspace.subjects import Subject, state_of, subjects

_PAGE = 1000
_GLOSSED = 8  # words on each side
_MOST_AROUND = 50
_NAME_TAGS = "nr", "ns", "nt", "nz"
_REMEMBERED = 100  # of a sense's best lines


class Context(NamedTuple):
    """One occurrence, in its original script."""

    left: str
    match: str
    right: str
    source: str
    corpus: str
    sense: str | None = None
    gloss: str | None = None
    fields: dict[str, Any] | None = None  # its document's
    before: str | None = None  # the passages around its own, on request
    after: str | None = None

    def narrowed(self, width: int | None) -> Context:
        if width is None:
            return self
        return self._replace(left=self.left[max(0, len(self.left) - width) :], right=self.right[:width])


def check_layout(limit: int | None, sort: str | None, width: int | None, around: int = 0, offset: int = 0) -> None:
    if min(limit or 0, width or 0, around, offset) < 0:
        raise UsageError("The limit, the offset and the width cannot be negative.")
    if sort not in (None, *lines.SORTS):
        raise UsageError(f"Unknown order {sort!r}. Choose from: {', '.join(lines.SORTS)}.")
    if around > _MOST_AROUND or (around and width is not None):
        raise UsageError(f"--around takes up to {_MOST_AROUND} passages, and shows whole ones, so it has no --width.")


def contexts(
    resources: Resources,
    term: str,
    *,
    sense: str | None = None,
    limit: int | None = 20,
    offset: int = 0,
    sort: str | None = None,
    width: int | None = None,
    around: int = 0,
    plain: bool = False,
    gloss: bool = False,
    filters: Filters | None = None,
    method: str | None = None,
) -> Iterator[Context]:
    """A line for each occurrence of a Chinese term; or, for an English word, up to `limit` for each sense. 0 is all.

    A sense's lines come best first, without names and repeats, unless `plain`. A Chinese word's are those that its
    model gives that `sense`. `sort` is `left` or `right`, and `offset` skips lines. A line has its whole passage, or
    `width` characters on each side. `around` adds so many passages before and after it.
    """
    check_layout(limit, sort, width, around, offset)
    search, end = resources.search(filters), offset + limit if limit else None

    def page(subject: Subject) -> Iterator[Hit]:
        if subject.judge and not sort and end and end <= _REMEMBERED:  # ranking takes far longer than a page does
            key = repr([term, subject.sense, plain, method, filters, search.scope, state_of(resources)])
            first = resources.recent("lines", key, lambda: list(islice(subject.lines(search, end, plain), _REMEMBERED)))
            return iter(first[offset:end])
        if not sort:
            return islice(subject.lines(search, end or _PAGE, plain), offset, end)
        size = end and max(end, lines.SAMPLE)
        sample = list(islice(subject.lines(search, size or lines.SAMPLE, plain), size))
        if len(sample) == size:
            resources.progress.warn(f"A sample of {size:,} lines is sorted. To sort all, give --limit 0.")
        return islice(lines.in_order(sample, sort), offset, end)

    return (
        context.narrowed(width)
        for subject in subjects(resources, term, sense, method)
        for hits in batched(page(subject), _PAGE)
        for context in _in_context(resources, search, hits, subject.sense, gloss, around)
    )


def _glosses(resources: Resources, hits: Sequence[Hit]) -> list[str]:
    near = [hit.words[max(0, hit.first - _GLOSSED) : hit.last + _GLOSSED] for hit in hits]
    concepts = resources.lexicon.concepts(word for words in near for word in words)
    english = {w: concept.label.partition(",")[0].replace(" ", "_") for w, concept in concepts.items() if is_content(w)}
    return [" ".join(f"{word}/{english[word]}" if word in english else word for word in words) for words in near]


def _in_context(
    resources: Resources, search: Search, hits: Sequence[Hit], sense: str | None, gloss: bool, around: int
) -> Iterator[Context]:
    glosses = iter(_glosses(resources, hits) if gloss else ())
    sides = iter(lines.surroundings(search, hits, around) if around else ())
    for hit, (corpus, source) in zip(hits, resources.citations(hits), strict=True):
        text, (start, end), fields = hit.passage.text, hit.span(), hit.passage.fields
        line = text[:start], text[start:end], text[end:], source, corpus, sense, next(glosses, None)
        yield Context(*line, orjson.loads(fields) if fields else None, *next(sides, (None, None)))


def collocations(
    resources: Resources,
    term: str,
    *,
    sense: str | None = None,
    limit: int | None = 20,
    span: int = 5,
    filters: Filters | None = None,
    method: str | None = None,
) -> list[Collocation]:
    """The content words within `span` words of a Chinese term, or of each of an English word's senses, by logDice.

    Counts are of passages. For a term that is in over 5,000, they are estimated from a fair sample of so many.
    """
    check_layout(limit, None, None)
    if span < 1:
        raise UsageError("The span must be 1 word or more.")
    search, found = resources.search(filters), list[Collocation]()
    # Counting a common word is slow, and the same ones stand near every sense and every term.
    known: dict[str, int] = resources.cached("frequencies", (search.scope, state_of(resources)), dict)

    def frequencies(words: list[str]) -> list[int]:
        if new := [word for word in words if word not in known]:
            known.update(zip(new, search.index.count_each(search.scope, new), strict=True))
        return [known[word] for word in words]

    for subject in subjects(resources, term, sense, method):
        passages = list(islice(search.passages(subject.terms, lines.SAMPLE), lines.SAMPLE))
        share = len(passages) / search.count(subject.terms) if len(passages) == lines.SAMPLE else 1
        if subject.judge:
            hits = subject.judge(list(lines.tidied((hit for own in passages for hit in own), keep=False)), clear=True)
            passages = list(grouped_by(hits, lambda hit: hit.passage.id).values())
        total = round(len(passages) / share)
        best = strongest(neighbours(passages, span), len(passages), total, frequencies, limit or None)
        found += (each._replace(sense=subject.sense) for each in best)
    glosses = _english(resources, [each.word for each in found])
    return [each._replace(gloss=glosses.get(each.word)) for each in found]


def _english(resources: Resources, words: Sequence[str]) -> dict[str, str]:
    """A word that the dictionary lacks, unless it is a name, is glossed by two parts that it has."""
    cuts = {word: [(word[:at], word[at:]) for at in range(1, len(word))] for word in words}
    concepts = resources.lexicon.concepts([*words, *(part for own in cuts.values() for cut in own for part in cut)])
    glosses = {word: concepts[word].label for word in words if word in concepts}
    for word in (word for word in words if word not in glosses and not tag(word).startswith(_NAME_TAGS)):
        if known := [cut for cut in cuts[word] if all(part in concepts for part in cut)]:
            parts = max(reversed(known), key=lambda cut: min(map(len, cut)))
            glosses[word] = " + ".join(concepts[part].label.partition(",")[0] for part in parts)
    return glosses
