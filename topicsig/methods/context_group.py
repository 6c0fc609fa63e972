"""`context-group`: Wang (2004), ACL Anthology P04-2005. The numbers are the steps in docs/methods.md."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, count

import numpy as np
from scipy import sparse

from topicsig.corpus.contexts import Hit
from topicsig.errors import TrainingError
from topicsig.language import english, language_of
from topicsig.lexicon.concepts import Concept
from topicsig.lexicon.senses import Sense
from topicsig.methods.training_data import Options, TrainingData
from topicsig.models.model import Dimension, Model
from topicsig.signatures import retrieval
from topicsig.signatures.candidates import terms_of
from topicsig.signatures.description import EXAMPLES, with_examples
from topicsig.signatures.records import SIGNATURE_LENGTH, Signature
from topicsig.support.arrays import Floats, Sparse, strongest, unit

CAP = 6000
WINDOW = 100
DIMENSIONS = 2500
_CONTENT_TAGS = ("n", "v", "a")
_NEIGHBOURS = 20


def content_words(hit: Hit, concepts: Mapping[str, Concept], window: int = WINDOW) -> list[str]:
    """Step 3: the nouns, verbs and adjectives around the translation that the lexicon can translate."""
    half = (window + 1) // 2
    words = hit.words[max(0, hit.first - half) : hit.first] + hit.words[hit.last : hit.last + half]
    return [word for word in words if word in concepts and concepts[word].tag.startswith(_CONTENT_TAGS)]


def concept_space(contexts: Sparse, dimensions: int) -> tuple[list[int], Sparse]:
    """Step 5: the most frequent concepts, and how many contexts each concept shares with each of them."""
    frequent = strongest(contexts.sum(axis=0), dimensions)
    holds = (contexts > 0).astype(np.float32)
    return frequent.tolist(), holds.T.tocsr() @ holds[:, frequent]


def _signature(contexts: Sequence[list[str]], concepts: Mapping[str, Concept]) -> Signature:
    """The paper's Table 1: the most frequent noun concepts."""
    counts: Counter[str] = Counter()
    words: dict[str, str] = {}
    for word, number in Counter(chain.from_iterable(contexts)).most_common():
        if "n" in concepts[word].tag[:2]:
            counts[concepts[word].label] += number
            words.setdefault(concepts[word].label, word)
    top = dict(counts.most_common(SIGNATURE_LENGTH))
    shares = [round(100 * number / counts.total(), 4) for number in top.values()]
    return Signature(len(contexts), list(top), [words[label] for label in top], shares, list(top.values()))


def _counts(rows: Sequence[Sequence[int]], width: int) -> Sparse:
    cells = np.fromiter(chain.from_iterable(rows), np.int32)
    matrix = sparse.csr_array(
        (np.ones(len(cells), np.float32), cells, np.cumsum([0, *map(len, rows)])), (len(rows), width)
    )
    matrix.sum_duplicates()
    return matrix


def train(senses: Sequence[Sense], data: TrainingData, options: Options) -> Model:
    word = senses[0].word
    if language_of(word) is not english:
        raise TrainingError(
            f"context-group follows its paper, which is about English. For {word!r}, use --method topical."
        )
    cap, window, dimensions = options.cap or CAP, options.window or WINDOW, options.dimensions or DIMENSIONS

    # 1 to 3
    hits = [data.fetch(terms_of(sense), cap) for sense in senses]
    retrieval.require_contexts(senses, list(map(len, hits)), data.warn)
    concepts = data.concepts(chain.from_iterable(hit.words for own in hits for hit in own))
    contexts = [[content_words(hit, concepts, window) for hit in own] for own in hits]

    # 4: Chinese words with the same translations are one concept.
    numbers: dict[tuple[str, ...], int] = defaultdict(count().__next__)
    words = sorted({word for own in contexts for context in own for word in context})
    concept_of = {word: numbers[tuple(sorted(concepts[word].core))] for word in words}
    if not numbers:
        raise TrainingError(f"The contexts of {word!r} hold no word that the lexicon knows. Ingest more text.")
    counts = [_counts([[concept_of[word] for word in context] for context in own], len(numbers)) for own in contexts]

    # 5 and 6
    frequent, space = concept_space(sparse.vstack(counts, "csr"), dimensions)
    vectors = np.array([own.sum(axis=0, dtype=float) @ space for own in counts])

    # 7: the sense with the highest cosine has the highest dot product with the unit sense vectors, and that
    # is a sum over the context's words. So each word's part can be worked out now.
    holders: dict[str, list[int]] = {}
    for concept, number in numbers.items():
        for lemma in concept:
            holders.setdefault(lemma, []).append(number)
    holders.pop(word, None)
    weights: Floats = _counts(list(holders.values()), len(numbers)) @ (space @ unit(vectors).T)
    # Neither step changes which sense wins. They bring the scores to a size that reads as a confidence.
    weights -= weights.mean(axis=1, keepdims=True)
    weights /= 3 * np.abs(weights).sum() / max(weights.size, 1) + 1e-12

    names = [", ".join(concept) for concept in numbers]
    rows = space[frequent].toarray().astype(int)
    tops = [top[row[top] > 0] for row in rows for top in [strongest(row, _NEIGHBOURS)]]
    return Model(
        word,
        "context-group",
        [sense.sense for sense in senses],
        {"features": "window", "decay": False, "cap": cap, "window": window, "dimensions": dimensions},
        list(holders),
        weights,
        np.zeros(len(senses)),
        vectors,
        [
            with_examples(_signature(own, concepts), found[:EXAMPLES], data.concepts, data.citations)
            for own, found in zip(contexts, hits, strict=True)
        ],
        dimensions=[
            Dimension(names[n], top.tolist(), row[top].tolist())
            for n, top, row in zip(frequent, tops, rows, strict=True)
        ],
    )
