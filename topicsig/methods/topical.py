"""`topical`: each English word's weight for each sense, from the concept space and the senses' contexts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from topicsig.language import english
from topicsig.lexicon.senses import Sense, given_priors
from topicsig.methods import adaptation
from topicsig.methods.training_data import Options, TrainingData
from topicsig.models.model import Model
from topicsig.signatures import retrieval
from topicsig.signatures.candidates import Usage
from topicsig.signatures.description import describe
from topicsig.signatures.settings import Weighting
from topicsig.signatures.topics import Topic, find_topics
from topicsig.signatures.translation import BilingualSpace
from topicsig.support.arrays import Floats, softmax, strongest, unit


def first_order(topics: Sequence[Topic], bridge: BilingualSpace, smoothing: float) -> Floats:
    """The log of how much more often each lemma's translations occur in a sense's contexts than in the corpus."""
    ratios = []
    for topic in topics:
        # Scaled so that they sum to the effective number of contexts.
        weights = topic.weights * topic.weights.sum() / max(topic.weights @ topic.weights, 1e-12)
        counts = weights @ topic.matrix
        shares = (bridge.matrix @ counts + smoothing * bridge.english_background) / (counts.sum() + smoothing)
        ratios.append(np.log(shares / bridge.english_background))
    return np.stack(ratios, axis=1)


def second_order(contrasts: Floats, bridge: BilingualSpace, focus: float) -> Floats:
    """How near each lemma's translations lie to each sense. A soft maximum lets the fitting translation speak."""
    nearness: Floats = np.log(bridge.mixture @ np.exp(focus * (bridge.space.vectors @ contrasts.T))) / focus
    return nearness


def phrases(
    senses: Sequence[Sense], usages: Sequence[Usage], contrasts: Floats, bridge: BilingualSpace, settings: Weighting
) -> dict[str, Floats]:
    """Weights from set phrases: "interest rate" is 利息率, which lies near 利息 and holds it."""
    found: dict[str, Floats] = {}
    terms = list(map(retrieval.terms_of, senses))
    for usage in usages:
        holds = np.array([any(term in usage.word for term in own) for own in terms])
        similarity = contrasts @ bridge.space.vector(usage.word) + 0.3 * holds
        vote = softmax(10 * similarity) * max(similarity.max(), 0)
        features = dict.fromkeys([*usage.others, *english.content_lemmas(usage.meaning.note)], settings.phrases)
        place = usage.lemmas.index(senses[0].word)
        for prefix, neighbour in ("-1", usage.lemmas[:place][-1:]), ("+1", usage.lemmas[place + 1 :][:1]):
            features |= {f"{prefix} {lemma}": settings.adjacent for lemma in neighbour if lemma in usage.others}
        for feature, weight in features.items():
            found[feature] = np.maximum(found.get(feature, 0), weight * vote)
    return found


def _bias(senses: Sequence[Sense], topics: Sequence[Topic], bridge: BilingualSpace, settings: Weighting) -> Floats:
    """The user's priors; or else a slight lean to the senses whose translations are common."""
    if (given := given_priors(senses)) is not None:
        return np.log(given)
    counts = [
        max(t.direct, sum(map(bridge.frequency, retrieval.terms_of(s)))) for s, t in zip(senses, topics, strict=True)
    ]
    return np.log(np.array(counts, np.float64) + 10) * settings.prior


def gather(senses: Sequence[Sense], usages: Sequence[Usage], data: TrainingData, options: Options) -> list[Topic]:
    settings = replace(options.gathering, cap=options.cap or options.gathering.cap)
    topics = find_topics(senses, usages, data.bridge(), data.fetch, settings)
    retrieval.require_contexts(senses, [topic.direct for topic in topics], data.warn)
    return topics


def weigh(
    senses: Sequence[Sense], topics: Sequence[Topic], usages: Sequence[Usage], data: TrainingData, options: Options
) -> Model:
    bridge, settings, word = data.bridge(), options.weighting, senses[0].word
    vectors = np.array([topic.vector for topic in topics], np.float32)
    contrasts = unit(vectors - vectors.mean(axis=0))
    weights = settings.second_order * second_order(contrasts, bridge, settings.focus)
    weights += settings.first_order * first_order(topics, bridge, settings.smoothing)
    weights -= weights.mean(axis=1, keepdims=True)

    extra = phrases(senses, usages, contrasts, bridge, settings)
    for sense, unit_vector in zip(senses, np.eye(len(senses)), strict=True):
        for lemma in retrieval.hint_lemmas(sense):
            extra[lemma] = extra.get(lemma, 0) + settings.hints * unit_vector
    for feature, vote in extra.items():
        extra[feature] = vote + (weights[bridge.rows[feature]] if feature in bridge.rows else 0)
    extra.pop(word, None)

    worth = np.ptp(weights, axis=1) * bridge.english_background**0.2
    worth[[bridge.rows[lemma] for lemma in (word, *extra) if lemma in bridge.rows]] = -1
    kept = strongest(worth, settings.features)
    kept = kept[worth[kept] >= 0]
    return Model(
        word,
        "topical",
        [sense.sense for sense in senses],
        {"features": "window", "cap": options.cap or options.gathering.cap, "sentences": bridge.space.sentences},
        [*extra, *map(bridge.lemmas.__getitem__, kept.tolist())],
        np.vstack([*extra.values(), weights[kept]]),
        _bias(senses, topics, bridge, settings),
        vectors,
        [describe(topic, bridge, data.concepts, data.citations) for topic in topics],
    )


def train(senses: Sequence[Sense], data: TrainingData, options: Options) -> Model:
    usages = data.usages(senses[0].word)
    return weigh(senses, gather(senses, usages, data, options), usages, data, options)


adapt = adaptation.adapt
