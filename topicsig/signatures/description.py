"""A sense's topic signature and example passages, for people to read."""

from collections.abc import Callable, Sequence

import numpy as np

from topicsig.corpus.contexts import Hit
from topicsig.lexicon.concepts import Concepts
from topicsig.signatures.records import SIGNATURE_LENGTH, Signature
from topicsig.signatures.topics import Topic
from topicsig.signatures.translation import BilingualSpace
from topicsig.support.arrays import Floats, Ints, strongest, unit

EXAMPLES = 16
_NEAREST = 40
_NEAR_ENOUGH, _LEAST_FIT = 0.4, 0.05
_FEW_PASSAGES = 2  # a word in so many has half its weight
Citations = Callable[[Sequence[Hit]], list[tuple[str, str]]]  # each hit's corpus and source


def with_examples(signature: Signature, hits: Sequence[Hit], concepts: Concepts, citations: Citations) -> Signature:
    held = concepts(word for hit in hits for word in hit.words if len(word) > 1)

    def english(hit: Hit) -> str:
        known = (held[word] for word in hit.words if word in held)
        return " ".join(dict.fromkeys(lemma for concept in known for lemma in concept.english[:2]))

    cited = citations(hits)
    return signature._replace(
        examples=[hit.passage.text for hit in hits],
        example_sources=[source for _, source in cited],
        example_lemmas=list(map(english, hits)),
        example_corpora=[corpus for corpus, _ in cited],
    )


def describe(
    topic: Topic, bilingual: BilingualSpace, concepts: Concepts, nearness: Callable[[Ints], Floats]
) -> Signature:
    """Concepts by their share of the sense's contexts times the log of how far that exceeds the corpus's.

    `nearness` gives the cosines of some of the space's words with all else that is known of the sense.
    """
    if not topic.hits:
        return Signature()
    columns, counts = np.unique(topic.matrix.indices, return_counts=True)
    shares = (topic.weights @ topic.matrix)[columns]
    shares = shares / max(shares.sum(), 1e-12)
    # One passage is weak evidence, whatever the ratio. So is a word that the space puts far from the sense.
    fit = np.maximum(bilingual.space.vectors[columns] @ topic.vector, 0)
    fit *= np.clip(nearness(columns) / _NEAR_ENOUGH, _LEAST_FIT, 1)
    weights = (
        shares * np.log(np.maximum(shares / bilingual.background[columns], 1)) * fit * counts / (counts + _FEW_PASSAGES)
    )
    positions = {
        bilingual.space.words[columns[n]]: n for n in strongest(weights, 2 * SIGNATURE_LENGTH) if weights[n] > 0
    }
    rows: dict[str, tuple[str, float, int]] = {}
    for word, concept in concepts(positions).items():
        if len(rows) < SIGNATURE_LENGTH:
            position = positions[word]
            rows.setdefault(concept.label, (word, round(100 * float(weights[position]), 4), int(counts[position])))
    return Signature(topic.direct, list(rows), *map(list, zip(*rows.values(), strict=True)))


def describe_vector(vector: Floats, words: Sequence[str], vectors: Floats, concepts: Concepts) -> Signature:
    """For a sense with no contexts: the concepts of those words that lie nearest to its gloss and its relatives."""
    nearness = vectors @ unit(vector)
    positions = {
        words[position]: position for position in strongest(nearness, _NEAREST).tolist() if nearness[position] > 0
    }
    rows = {
        concept.label: (word, round(float(nearness[positions[word]]), 4), 0)
        for word, concept in reversed(concepts(positions).items())
    }
    ranked = sorted(rows.items(), key=lambda row: -row[1][1])
    return Signature(0, [label for label, _ in ranked], *map(list, zip(*(row for _, row in ranked), strict=True)))
