"""A sense's topic signature and example passages, for people to read."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from topicsig.arrays import strongest
from topicsig.corpus.contexts import Hit
from topicsig.lexicon.concepts import Concept
from topicsig.signatures.records import SIGNATURE_LENGTH, Signature
from topicsig.signatures.topics import Topic
from topicsig.signatures.translation import Bridge

EXAMPLES = 16
Sources = Callable[[Sequence[Hit]], list[str]]


def with_examples(
    signature: Signature, hits: Sequence[Hit], concepts: Mapping[str, Concept], sources: Sources
) -> Signature:
    def english(hit: Hit) -> str:
        known = (concepts[word] for word in hit.words if len(word) > 1 and word in concepts)
        return " ".join(dict.fromkeys(lemma for concept in known for lemma in concept.english[:2]))

    texts = [hit.passage.text for hit in hits]
    return signature._replace(examples=texts, example_sources=sources(hits), example_lemmas=list(map(english, hits)))


def describe(topic: Topic, bridge: Bridge, sources: Sources) -> Signature:
    """Concepts by their share of the sense's contexts times the log of how far that exceeds the corpus's."""
    columns, counts = np.unique(topic.matrix.indices, return_counts=True)
    shares = (topic.weights @ topic.matrix)[columns]
    shares = shares / max(shares.sum(), 1e-12)
    # One passage is weak evidence, whatever the ratio. So is a word that the space puts far from the sense.
    fit = np.maximum(bridge.space.vectors[columns] @ topic.vector, 0)
    weights = shares * np.log(np.maximum(shares / bridge.background[columns], 1)) * fit * counts / (counts + 2)
    rows: dict[str, tuple[str, float, int]] = {}
    for place in strongest(weights, 2 * SIGNATURE_LENGTH).tolist():
        word = bridge.space.words[columns[place]]
        if weights[place] > 0 and len(rows) < SIGNATURE_LENGTH and word in bridge.concepts:
            rows.setdefault(
                bridge.concepts[word].label, (word, round(100 * float(weights[place]), 4), int(counts[place]))
            )
    signature = Signature(len(topic.hits), list(rows), *map(list, zip(*rows.values(), strict=True)))
    return with_examples(signature, topic.best(EXAMPLES), bridge.concepts, sources)
