"""A sense's topic: its cleaned contexts, summed into one vector and one list of counts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topicsig.corpus.contexts import Hit
from topicsig.lexicon.senses import Sense
from topicsig.signatures import retrieval
from topicsig.signatures.candidates import Usage, terms_of
from topicsig.signatures.retrieval import Fetch, Query
from topicsig.signatures.settings import Gathering
from topicsig.signatures.translation import BilingualSpace
from topicsig.support.arrays import Floats, Sparse, softmax, sparse_rows, unit


class Topic(NamedTuple):
    hits: list[Hit]
    matrix: Sparse  # hits by the space's words
    weights: Floats  # how much each hit counts
    vector: Floats
    direct: int  # the first so many hits are of the sense's own translations


class _Gathered(NamedTuple):
    hits: list[Hit]
    matrix: Sparse
    vectors: Floats
    weights: Floats
    anchor: Floats
    direct: int


def _anchor(sense: Sense, queries: Sequence[Query], bilingual: BilingualSpace, settings: Gathering) -> Floats:
    """Where a sense lies before any context is read."""
    own = unit(
        sum((query.weight * bilingual.space.vector(query.term) for query in queries), bilingual.space.vector(""))
    )
    return unit(own + settings.hints * unit(bilingual.vectors(retrieval.hint_lemmas(sense)).sum(axis=0)))


def _gather(
    sense: Sense, queries: list[Query], bilingual: BilingualSpace, fetch: Fetch, settings: Gathering
) -> _Gathered:
    hits: list[Hit] = []
    weights: list[float] = []
    seen: set[int] = set()

    def ask(query: Query, cap: int) -> int:
        found = fetch([query.term], cap, query.clues)
        new = [hit for hit in found if hit.passage.key not in seen]
        seen.update(hit.passage.key for hit in new)
        hits.extend(new)
        # Each query has about the same say, so that one frequent, ambiguous translation cannot drown the rest.
        weights.extend([query.weight / (len(new) + settings.few_contexts)] * len(new))
        return len(found)

    own = len(sense.translations)
    full = [query for query in queries[:own] if ask(query, settings.cap) == settings.cap]
    direct = len(hits)
    for query in queries[own:]:
        ask(query, settings.cap // 2)
    for query in full if settings.clues else ():
        others = [other for other in queries if other is not query]
        if others or sense.hints:
            anchor = _anchor(sense, others or [Query(query.term, 0)], bilingual, settings)
            ask(
                Query(query.term, settings.clues, retrieval.clues(anchor, query.term, bilingual.space)),
                settings.cap // 4,
            )
    matrix = retrieval.context_matrix(hits, bilingual.space, settings.half_distance)
    vectors = retrieval.context_vectors(matrix, bilingual)
    anchor = _anchor(sense, queries, bilingual, settings)
    return _Gathered(hits, matrix, vectors, np.array(weights, np.float32), anchor, direct)


def find_topics(
    senses: Sequence[Sense], usages: Sequence[Usage], bilingual: BilingualSpace, fetch: Fetch, settings: Gathering
) -> list[Topic]:
    if not bilingual.space.words:
        empty = np.zeros(0, np.float32)
        return [Topic([], sparse_rows(0, [], [], (0, 0)), empty, bilingual.space.vector(""), 0)] * len(senses)
    senses = [sense._replace(translations=terms_of(sense)) for sense in senses]
    queries = [[Query(term) for term in sense.translations] for sense in senses]
    if settings.synonyms:
        anchors = np.array([_anchor(*pair, bilingual, settings) for pair in zip(senses, queries, strict=True)])
        found = retrieval.synonyms(senses, anchors, usages, bilingual, settings.least_synonym)
        for own, more in zip(queries, found, strict=True):
            own += [Query(query.term, query.weight * settings.synonyms) for query in more]
    gathered = [_gather(*pair, bilingual, fetch, settings) for pair in zip(senses, queries, strict=True)]

    def centres(weights: list[Floats]) -> Floats:
        return unit(
            np.array([unit(w @ g.vectors) + settings.own * g.anchor for w, g in zip(weights, gathered, strict=True)])
        )

    # A context that lies nearer to another sense is probably of that sense: 苹果 the company among 苹果 the fruit.
    weights = [group.weights for group in gathered]
    for _ in range(settings.cleaning_rounds):
        vectors = centres(weights)
        weights = [
            group.weights * softmax(settings.sharpness * group.vectors @ vectors.T)[:, number]
            for number, group in enumerate(gathered)
        ]
    return [
        Topic(group.hits, group.matrix, weight, vector, group.direct)
        for group, weight, vector in zip(gathered, weights, centres(weights), strict=True)
    ]
