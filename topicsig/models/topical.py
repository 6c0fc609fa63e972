"""`topical`: each English word's weight for each sense, from the concept space and the senses' contexts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from topicsig.arrays import Floats, softmax, strongest, unit
from topicsig.language import english
from topicsig.lexicon.senses import Sense
from topicsig.signatures import retrieval
from topicsig.signatures.candidates import Usage
from topicsig.signatures.topics import Topic
from topicsig.signatures.translation import Bridge


@dataclass(frozen=True)
class Weighting:
    """Chosen on CoarseWSD's training files. A weight of 0 turns its part off."""

    first_order: float = 0.03
    smoothing: float = 1000
    second_order: float = 1.0
    focus: float = 6
    phrases: float = 0.5
    adjacent: float = 0.1
    hints: float = 0.5
    prior: float = 0.015
    scale: float = 10
    features: int = 8000
    idf: float = 0
    hub: float = 0
    prune: float = 0.25


def first_order(topics: Sequence[Topic], bridge: Bridge, smoothing: float) -> Floats:
    """How much more often each lemma's translations occur in a sense's contexts than in the corpus."""
    ratios = []
    for topic in topics:
        weights = topic.weights * topic.weights.sum() / max(topic.weights @ topic.weights, 1e-12)
        counts = weights @ topic.matrix
        shares = (bridge.matrix @ counts + smoothing * bridge.english_background) / (counts.sum() + smoothing)
        ratios.append(np.log(shares / bridge.english_background))
    return np.stack(ratios, axis=1)


def second_order(contrasts: Floats, bridge: Bridge, focus: float) -> Floats:
    """How near each lemma's translations lie to each sense. A soft maximum lets the fitting translation speak."""
    nearness: Floats = np.log(bridge.mixture @ np.exp(focus * (bridge.space.vectors @ contrasts.T))) / focus
    return nearness


def phrases(senses: Sequence[Sense], usages: Sequence[Usage], contrasts: Floats, bridge: Bridge, settings: Weighting) -> dict[str, Floats]:
    """Weights from set phrases: "power plant" is 发电厂, which lies near 工厂 and shares its 厂."""
    found: dict[str, Floats] = {}
    terms = list(map(retrieval.terms_of, senses))
    for usage in usages:
        shared = np.array([any(term in usage.word for term in own) for own in terms])
        similarity = contrasts @ bridge.space.vector(usage.word) + 0.3 * shared
        vote = softmax(10 * similarity) * max(similarity.max(), 0)
        lemmas = [*usage.others, *english.content_lemmas(usage.meaning.note)]
        features = dict.fromkeys(lemmas, settings.phrases)
        place = usage.lemmas.index(senses[0].word)
        for prefix, neighbour in ("-1", usage.lemmas[:place][-1:]), ("+1", usage.lemmas[place + 1 :][:1]):
            features |= {f"{prefix} {lemma}": settings.adjacent for lemma in neighbour if lemma in usage.others}
        for feature, weight in features.items():
            found[feature] = np.maximum(found.get(feature, 0), weight * vote)
    return found


def weigh(senses, topics, usages, counts, bridge, settings):
    vectors = np.array([topic.vector for topic in topics], np.float32)
    contrasts = unit(vectors - vectors.mean(axis=0))
    weights = settings.second_order * second_order(contrasts, bridge, settings.focus)
    weights += settings.first_order * first_order(topics, bridge, settings.smoothing)
    bg=bridge.english_background
    weights -= settings.hub*(bg/bg.sum())@weights
    weights *= ((np.log(1/(bg+1e-6))/10)**settings.idf)[:,None]
    weights -= weights.mean(axis=1, keepdims=True)
    kept = strongest(np.ptp(weights, axis=1) * bg ** settings.prune, settings.features)
    table = dict(zip([bridge.lemmas[row] for row in kept], weights[kept]))
    for feature, vote in phrases(senses, usages, contrasts, bridge, settings).items():
        table[feature] = table.get(feature, weights[bridge.rows[feature]] if feature in bridge.rows else 0) + vote
    table.pop(senses[0].word, None)
    return list(table), settings.scale*np.array(list(table.values())), settings.scale*settings.prior * np.log(np.array(counts) + 10)
