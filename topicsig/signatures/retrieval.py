"""A sense's contexts: which queries to ask, and their passages as a matrix."""

from collections.abc import Callable, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topicsig.corpus.contexts import Hit
from topicsig.errors import UntrainableError
from topicsig.language import chinese, english
from topicsig.lexicon.senses import Sense
from topicsig.signatures.candidates import Usage, terms_of
from topicsig.signatures.space import Space
from topicsig.signatures.translation import BilingualSpace
from topicsig.support.arrays import Floats, Sparse, strongest, unit

THIN = 30  # contexts
_CLEARLY_NEARER = 0.2  # in cosine
_MOST_SYNONYMS, _MOST_MEANINGS = 3, 3  # for each sense, and of each synonym
_CLUES = 31
_FREQUENT = 30_000  # words of the space that may serve as clues

Fetch = Callable[[Sequence[str], int, Sequence[str]], list[Hit]]
"""Up to so many contexts of any of the terms. They hold, if there are clues, one of those."""


class Query(NamedTuple):
    term: str
    weight: float = 1.0
    clues: Sequence[str] = ()


def hint_lemmas(sense: Sense) -> list[str]:
    return english.content_lemmas(" ".join(sense.hints))


def require_contexts(
    senses: Sequence[Sense], counts: Sequence[int], warn: Callable[[str], None], described: Sequence[bool] = ()
) -> None:
    """A sense with no contexts is an error, unless it is `described` by a gloss or a synset."""
    advice = f"Add translations, ingest more text, or run: topicsig harvest {senses[0].word}"
    for sense, count, has_more in zip(senses, counts, described or [False] * len(senses), strict=True):
        name = f"The sense {sense.sense!r} of {sense.word!r} ({' '.join(sense.translations)})"
        if count == 0 and not has_more and chinese.has_chinese(sense.word):
            warn(f"{name} has no translation that the lexicon knows, so it will seldom be chosen.")
            continue
        if count == 0 and not has_more:
            in_form = "No passage in the corpora has these words. Give a translation that they hold, or add a gloss."
            message = f"{name} has no contexts in the corpora. {advice}"
            raise UntrainableError(message, sense.sense, "translations", in_form)
        if has_more and sense.proposed:
            continue
        if count == 0:
            warn(f"{name} has no contexts in the corpora, so it is learned from its gloss or synset alone.")
        elif count < THIN:
            warn(f"{name} is thin: only {count} context{'s' * (count > 1)}. {advice}")


def synonyms(
    senses: Sequence[Sense], anchors: Floats, usages: Sequence[Usage], bilingual: BilingualSpace, least: float
) -> list[list[Query]]:
    """For each sense, the word's other translations that mean little else and lie clearly nearest to it."""
    taken = {term for sense in senses for term in terms_of(sense)}
    found: list[list[Query]] = [[] for _ in senses]
    for word, concept in {u.word: u.concept for u in usages if len(u.others) <= 1 and not u.is_name}.items():
        if (
            word in taken
            or len(word) < 2
            or word not in bilingual.space.positions
            or not concept
            or len(concept.core) > _MOST_MEANINGS
        ):
            continue
        similarity = anchors @ bilingual.space.vector(word)
        best, second = similarity.argmax(), np.sort(similarity)[:-1].max(initial=0)
        if similarity[best] > max(least, second + _CLEARLY_NEARER):
            found[best].append(Query(word, float(similarity[best])))
    return [sorted(queries, key=lambda query: -query.weight)[:_MOST_SYNONYMS] for queries in found]


def clues(anchor: Floats, term: str, space: Space) -> list[str]:
    """Words that describe a sense, to pick its contexts from those of an ambiguous translation."""
    nearest = [space.words[position] for position in strongest(space.vectors[:_FREQUENT] @ anchor, _CLUES)]
    return [word for word in nearest if word != term]


def context_matrix(hits: Sequence[Hit], space: Space, half_distance: float) -> Sparse:
    """A row for each hit. A word weighs less the further it is from the term, and the term itself nothing."""
    lengths = np.array([len(hit.words) for hit in hits], int)
    words = chain.from_iterable(hit.words for hit in hits)
    columns = np.fromiter(map(space.positions.get, words, repeat(-1)), np.int32, lengths.sum())
    rows = np.repeat(np.arange(len(hits)), lengths)
    starts = np.cumsum(lengths) - lengths
    firsts, lasts = starts + [hit.first for hit in hits], starts + [hit.last - 1 for hit in hits]
    positions = np.arange(len(columns))
    distances = np.maximum(firsts[rows] - positions, positions - lasts[rows])
    kept = (columns >= 0) & (distances > 0) & (columns != columns[firsts.astype(int)][rows])
    weights = (1 / (1 + distances[kept] / half_distance)).astype(np.float32)
    matrix = sparse.csr_array((weights, (rows[kept], columns[kept])), (len(hits), len(space.words)))
    np.minimum(matrix.data, 1, out=matrix.data)
    return matrix


def context_vectors(matrix: Sparse, bilingual: BilingualSpace) -> Floats:
    """Each context's direction away from the corpus's average."""
    return unit(matrix @ bilingual.space.vectors - matrix.sum(axis=1)[:, None] * bilingual.centre)
