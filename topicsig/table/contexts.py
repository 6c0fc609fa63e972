"""An occurrence's context as one vector in the shared table."""

from typing import NamedTuple

import numpy as np

from topicsig.language.tokens import Tokens
from topicsig.support.arrays import Floats, Ints, Sparse, distinct, runs, unit
from topicsig.table import settings
from topicsig.table.lemmas import LemmaTable
from topicsig.text.windows import Extents


def _matrix(weights: Floats, columns: Ints, sizes: Ints, width: int) -> Sparse:
    from scipy import sparse

    cells = weights.astype(np.float32), columns.astype(np.int32), np.append(0, np.cumsum(sizes)).astype(np.int32)
    return sparse.csr_array(cells, (len(sizes), width))


class Contexts(NamedTuple):
    vectors: Floats  # a row for each occurrence
    words: Sparse  # the weight in it of each word of its own sentence, by `rows`
    rows: Ints  # in the lemma table


def _own_sentences(columns: Ints, extents: Extents, width: int) -> Sparse:
    """Near words weigh more, and the word itself nothing."""
    first, end, low, high = extents.in_content_words.T[:4]
    low, high = np.maximum(low, first - settings.WORDS), np.minimum(high, end + settings.WORDS)
    sizes = np.maximum(high - low, 0)
    slots = runs(low, sizes)
    distances = np.maximum(np.repeat(first - 1, sizes) - slots, slots - np.repeat(end, sizes))
    itself = np.repeat(np.where(end - first == 1, np.append(columns, -1)[first], -1), sizes)
    weights = (
        (distances >= 0) * (columns[slots] != itself) / (1 + np.abs(distances) / np.float32(settings.HALF_DISTANCE))
    )
    return _matrix(weights, columns[slots], sizes, width)


def _nearby_sentences(tokens: Tokens, columns: Ints, vectors: Floats) -> Floats:
    """For each sentence, the direction of it and those around it in its text."""
    count, bounds = len(tokens.sentences) - 1, tokens.sentences.searchsorted(tokens.texts)
    sums = (
        _matrix(np.ones(len(columns)), columns, np.diff(tokens.content.searchsorted(tokens.sentences)), len(vectors))
        @ vectors
    )
    own, text = np.arange(count), np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    low = np.maximum(own - settings.SENTENCES, bounds[text])
    sizes = np.minimum(own + settings.SENTENCES + 1, bounds[text + 1]) - low
    others = runs(low, sizes)
    return unit(
        _matrix(1 / (1 + np.abs(others - np.repeat(own, sizes)) / settings.HALF_SENTENCES), others, sizes, count) @ sums
    )


def contexts_of(tokens: Tokens, extents: Extents, words: Ints, table: LemmaTable) -> Contexts:
    """`words` has a number for each occurrence's word. Each row is summed by itself, so no batch changes it."""
    rows = table.rows_of_lemmas(tokens.content_lemmas[:-1], tokens.vocabulary)
    used = distinct(np.append(rows, -1))
    columns, vectors = used.searchsorted(rows), table.vectors(used)
    weights = _own_sentences(columns, extents, len(used))
    own = weights @ vectors
    own *= (settings.OWN_SENTENCE / np.sqrt(np.einsum("ij,ij->i", own, own) + settings.SHORT))[:, None]

    texts = tokens.texts.searchsorted(extents.sentence[0], "right")
    order = np.lexsort((words, texts))
    starts = np.flatnonzero(np.diff(words[order], prepend=-2) | np.diff(texts[order], prepend=-1))
    sizes, group = np.diff(starts, append=len(order)), np.empty(len(order), np.intp)
    group[order] = np.repeat(np.arange(len(starts)), sizes)
    shares = (settings.SAME_WORD / settings.OWN_SENTENCE / (sizes + 1)).astype(np.float32)
    shared = _matrix(np.repeat(shares, sizes), order, sizes, len(order)) @ own
    nearby = np.float32(settings.NEARBY_SENTENCES) * _nearby_sentences(tokens, columns, vectors)
    own *= (1 - shares[group])[:, None]
    own += shared[group]
    own += nearby.take(tokens.sentences.searchsorted(extents.sentence[0]), axis=0, mode="clip")
    return Contexts(own, weights, used)
