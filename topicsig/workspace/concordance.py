"""Keywords in context."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from topicsig.corpus.contexts import Filters, Hit, Search
from topicsig.errors import UsageError
from topicsig.language import chinese, language_of
from topicsig.language.chinese.words import is_content
from topicsig.lexicon.inventory import choose
from topicsig.lexicon.senses import Sense, headword
from topicsig.support.grouping import batches
from topicsig.text.occurrences import Instance
from topicsig.workspace import tagging
from topicsig.workspace.looking_up import names_a_synset, senses_of
from topicsig.workspace.resources import Resources
from topicsig.workspace.stored_models import in_use, load

_PAGE = 1000
_GLOSSED = 8  # words on each side


class Context(NamedTuple):
    """A passage, in its original script, around the term."""

    left: str
    match: str
    right: str
    source: str
    corpus: str
    sense: str | None = None
    gloss: str | None = None


class Count(NamedTuple):
    term: str
    sense: str | None
    corpus: str | None
    count: int  # type: ignore[assignment]  # passages


def _english_senses(resources: Resources, term: str, sense: str | None) -> list[Sense]:
    """The senses to go through, if the term is an English word that has some."""
    try:
        if not names_a_synset(term) and language_of(headword(term)) is chinese:
            return []
    except UsageError:
        return []
    if not (senses := senses_of(resources, term, sense)) and term.isalpha():
        resources.progress.warn(
            f"{term!r} has no senses, so it is searched as text. See: topicsig senses propose {term}"
        )
    return senses


def _sense_tagged(
    resources: Resources, search: Search, term: str, method: str | None
) -> Iterator[tuple[Hit, str | None]]:
    tagger = tagging.tagger(resources, method, word := headword(term))
    for page in batches(search.hits([term], 200), 200):
        answers = tagger.answer(Instance(word, hit.passage.text, *hit.span()) for hit in page)
        yield from zip(page, (answer.sense for answer in answers), strict=True)


def _of_sense(
    resources: Resources, search: Search, term: str, sense: str, method: str | None
) -> tuple[str, Iterator[Hit]]:
    [listing] = in_use(resources, method, term).values()
    senses = load(resources, listing, signatures=False).senses
    name = senses[choose(senses, sense, term)]
    return name, (hit for hit, found in _sense_tagged(resources, search, term, method) if found == name)


def contexts(
    resources: Resources,
    term: str,
    *,
    sense: str | None = None,
    limit: int | None = 20,
    gloss: bool = False,
    filters: Filters | None = None,
    method: str | None = None,
) -> Iterator[Context]:
    """The passages that hold a Chinese term; or, for an English word, up to `limit` for each sense. 0 is all.

    With `sense`, a Chinese word's passages are those that its model gives that sense.
    """
    if limit is not None and limit < 0:
        raise UsageError("The limit cannot be negative.")
    search, expected = resources.search(filters), limit or _PAGE
    groups: Sequence[tuple[str | None, Iterator[Hit]]]
    if senses := _english_senses(resources, term, sense):
        groups = [(each.sense, search.hits(each.translations, expected)) for each in senses]
    else:
        groups = [_of_sense(resources, search, term, sense, method) if sense else (None, search.hits([term], expected))]
    return (
        context
        for name, hits in groups
        for page in batches(islice(hits, limit or None), _PAGE)
        for context in _in_context(resources, page, name, gloss)
    )


def _in_context(resources: Resources, hits: list[Hit], sense: str | None, gloss: bool) -> Iterator[Context]:
    near = [hit.words[max(0, hit.first - _GLOSSED) : hit.last + _GLOSSED] for hit in hits] if gloss else []
    concepts = resources.lexicon.concepts(word for words in near for word in words) if gloss else {}
    glosses = (
        " ".join(
            f"{w}/{concepts[w].label.partition(',')[0].replace(' ', '_')}" if w in concepts and is_content(w) else w
            for w in words
        )
        for words in near
    )
    for hit, (corpus, source) in zip(hits, resources.citations(hits), strict=True):
        text, (start, end) = hit.passage.text, hit.span()
        yield Context(text[:start], text[start:end], text[end:], source, corpus, sense, next(glosses, None))


def count_contexts(
    resources: Resources,
    term: str,
    *,
    sense: str | None = None,
    by_sense: bool = False,
    filters: Filters | None = None,
    method: str | None = None,
) -> list[Count]:
    """How many passages `contexts` has. `by_sense` counts each sense corpus by corpus."""
    filters = filters or Filters()
    names: list[str | None] = [corpus.name for corpus in resources.corpora.select(filters.corpora)] if by_sense else []
    senses, counts = _english_senses(resources, term, sense), []
    for name in names or [None]:
        search = resources.search(replace(filters, corpora=[name]) if name else filters)
        found: dict[str | None, int]
        if senses:
            found = {each.sense: search.count(each.translations) for each in senses}
        elif sense:
            chosen, hits = _of_sense(resources, search, term, sense, method)
            found = {chosen: sum(1 for _ in hits)}
        elif by_sense:
            found = dict(Counter(tagged for _, tagged in _sense_tagged(resources, search, term, method)).most_common())
        else:
            found = {None: search.count([term])}
        counts += [Count(term, each, name, number) for each, number in found.items()]
    return counts
