"""Each sense's vectors for the signals.

Without labels they come from its gloss, its synset and its signature. With labels they come from a logistic regression.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from topicsig.corpus.contexts import Hit
from topicsig.language import LANGUAGES, chinese, english
from topicsig.lexicon.senses import Sense
from topicsig.methods import evidence, linear, topical
from topicsig.methods.encoder.signals import EncoderScorer, Signal, encoder_for
from topicsig.methods.encoder.transformer import Passage
from topicsig.methods.labels import INTERCEPT, Labels, labels_of, logistic_regression
from topicsig.methods.scoring import LEAST_FIT, WindowScorer, class_weights
from topicsig.methods.training_data import Options, TrainingData
from topicsig.models.model import Model
from topicsig.signatures.pivots import pivots
from topicsig.support.arrays import Floats, softmax, strongest, unit
from topicsig.table.descriptions import description
from topicsig.text.occurrences import Instance, Occurrences
from topicsig.text.windows import FeatureRows

# In log odds, chosen on CoarseWSD's and SemEval-2007's training files.
_GLOSS, _PHRASES, _LIST, _STAND_INS = 3.7, 2.8, 3.3, 1.0
_CONTEXT_STAGE, _STAND_IN_STAGE = (0.97, 0.55), (0.9, 0.42)  # each signal's `sure` and `keeps`
_PIVOTS, _PIVOT_LIST, _LIKE_OWN, _TRANSLATIONS = 3.2, 3.0, 0.6, 2.4  # for a Chinese word
_CHINESE_STAGE = (0.99, 0.5)
_MARKING_WORDS = 24
_BY_FREQUENCY = 0.15  # the power of a word's frequency in how well it marks a sense
_PIVOTS_ENCODED, _CONTEXTS_EACH, _OWN_CONTEXTS, _CONTEXT_WORDS = 4, 5, 24, 4
_SPREAD = 60  # the labelled examples' mean squared length: higher is a weaker penalty
_MOST_TAUGHT = 1500  # occurrences that the encoder labels
_TEACHING_SHARPNESS = 1.5


def _apart(vectors: Floats) -> Floats:
    """Taking away the senses' mean also takes away what marks the vectors as glosses, phrases or Chinese."""
    return unit(topical.contrasts(vectors))


def _lemma_weights(model: Model, lemmas: Sequence[str]) -> Floats:
    """The fast model's."""
    assert model.table
    table = model.table.lemmas(model.language)
    rows = {feature: row for row, feature in enumerate(model.features)}
    weights = table.vectors(table.rows(lemmas)) @ model.vectors.T
    weights += np.vstack([model.weights, np.zeros(len(model.senses), np.float32)])[
        [rows.get(lemma, -1) for lemma in lemmas]
    ]
    return np.asarray(weights - weights.mean(axis=1, keepdims=True))


def _glosses(senses: Sequence[Sense], base: Model, data: TrainingData) -> list[str]:
    """A sense's own gloss; or else that of the synset that its translations mean; or else the dictionary's."""
    table, found = data.table(), [""] * len(senses)
    if table.has_senses:
        numbers, shares = evidence.synset_shares(senses, base.pos, base.vectors, table.senses, data.warn)
        ids = [table.senses.ids[numbers[row.argmax()]] if row.any() else "" for row in shares]
        synsets = data.synsets(ids)
        found = [description(synsets[name]) if name in synsets else "" for name in ids]
    texts = []
    for sense, of_synset in zip(senses, found, strict=True):
        labels = "; ".join(
            concept.label for concept in data.concepts(map(chinese.normalise, sense.translations)).values()
        )
        own = sense.gloss and not (sense.proposed and of_synset)
        texts.append(
            f"{sense.word}: {sense.gloss}" if own else of_synset or f"{sense.word}: {labels or ', '.join(sense.hints)}"
        )
    return texts


def _for_english(
    senses: Sequence[Sense], base: Model, data: TrainingData, options: Options
) -> tuple[list[Signal], list[Floats]]:
    signals = [
        Signal("context", encoder_for("english", options.encoders), *_CONTEXT_STAGE),
        Signal("stand-ins", encoder_for("masked", options.encoders), *_STAND_IN_STAGE),
    ]
    (model, masked), word, bilingual = (signal.transformer for signal in signals), base.word, data.bilingual()
    vector = _GLOSS * _apart(model.encode_whole(_glosses(senses, base, data)))
    if bilingual.lemmas and len(senses) > 1:
        weights = _lemma_weights(base, bilingual.lemmas)
        margins = (weights[:, n] - np.delete(weights, n, axis=1).max(axis=1) for n in range(len(senses)))
        best = (strongest(margin * bilingual.background_of_lemmas**_BY_FREQUENCY, _MARKING_WORDS) for margin in margins)
        marking = [[lemma for row in rows.tolist() if (lemma := bilingual.lemmas[row]) != word] for rows in best]
        # The word after each of those that most mark the sense, as in "river horse"; and all of them as a gloss.
        phrases = [
            model.encode([(f"{w} {word}", [(len(w) + 1, len(f"{w} {word}"))]) for w in own]).sum(axis=0)
            for own in marking
        ]
        vector += _PHRASES * _apart(unit(np.array(phrases)))
        vector += _LIST * _apart(model.encode_whole([f"{word}: {', '.join(own)}" for own in marking]))
    return signals, [vector, _STAND_INS * _lemma_weights(base, masked.lemmas).T]


def _marked(hit: Hit) -> Passage:
    text, (start, end) = hit.passage.text, hit.span()
    left, target, right = chinese.clip((text[:start], text[start:end], text[end:]), _CONTEXT_WORDS)
    return left + target + right, [(len(left), len(left + target))]


def _for_chinese(
    senses: Sequence[Sense], base: Model, data: TrainingData, options: Options
) -> tuple[list[Signal], list[Floats]]:
    signals = [
        Signal("context", encoder_for("chinese", options.encoders), *_CHINESE_STAGE),
        Signal("context", encoder_for("multilingual", options.encoders)),
    ]
    model, multilingual = (signal.transformer for signal in signals)
    found = pivots(senses, data.usages, data.bilingual())
    contexts = (
        [_marked(hit) for term in own[:_PIVOTS_ENCODED] for hit in data.fetch([term], _CONTEXTS_EACH)] for own in found
    )
    used = _apart(unit(np.array([model.encode(own).sum(axis=0) for own in contexts])))
    listed = _apart(
        model.encode_whole(["、".join(own) or base.word for own in found]) * np.array(list(map(bool, found)))[:, None]
    )
    vectors = [
        _PIVOTS * used + _PIVOT_LIST * listed,
        _TRANSLATIONS * _apart(multilingual.encode_whole(list(map(evidence.described, senses)))),
    ]
    # What all the word's own contexts share says little of any one of them.
    if own := list(map(_marked, data.fetch([base.word], _OWN_CONTEXTS))):
        for number, encoder in enumerate((model, multilingual)):
            centre = (seen := unit(encoder.encode(own))).mean(axis=0)
            vectors[number] = vectors[number] / max(np.linalg.norm(seen - centre, axis=1).mean(), 0.2)
            offsets = (_LIKE_OWN * used @ unit(centre) if number == 0 else 0) - vectors[number] @ centre
            # A unit vector's product with the centre is near enough constant to carry the offsets.
            vectors[number] = vectors[number] + np.outer(offsets, centre / (centre @ centre))
    return signals, vectors


def train(senses: Sequence[Sense], data: TrainingData, options: Options) -> Model:
    base = topical.train(senses, data, options)
    signals, vectors = {english.CODE: _for_english, chinese.CODE: _for_chinese}[base.language](
        senses, base, data, options
    )
    settings = base.settings | {"signals": [signal.stored() for signal in signals]}
    return replace(base, method="encoder", settings=settings, vectors=np.hstack([base.vectors, *vectors]))


def adapt(model: Model, instances: Sequence[Instance], keep_prior: bool) -> list[Model]:
    """The encoder labels the occurrences, and a fast model learns those labels. The encoder then builds on that."""
    assert model.table
    occurrences = Occurrences.of(instances[:_MOST_TAUGHT], LANGUAGES[model.language])
    by_class, fit = class_weights(occurrences.chances, model.classes)
    if not len(rows := np.flatnonzero(fit >= LEAST_FIT)):
        return [model]
    occurrences, size = occurrences.take(rows), model.table.lemmas(model.language).cells.shape[1]
    scores = EncoderScorer(model, WindowScorer(model, FeatureRows(occurrences.tokens.vocabulary)))(occurrences).values
    settings = {name: value for name, value in model.settings.items() if name != "signals"} | {"adapted": len(rows)}
    fast = replace(model, method="topical", settings=settings | {"taught": True}, vectors=model.vectors[:, :size])
    labels = Labels(model.senses, softmax(_TEACHING_SHARPNESS * (scores + by_class[rows])))
    learned = linear.on_windows(occurrences, labels, fast, model.table)
    fast = replace(
        fast,
        features=learned.features,
        weights=learned.weights,
        vectors=learned.vectors,
        bias=model.bias if keep_prior else learned.bias,
    )
    both = np.hstack([fast.vectors, model.vectors[:, size:]])
    return [fast, replace(fast, method=model.method, settings=model.settings | settings, vectors=both)]


def learn(occurrences: Occurrences, instances: Sequence[Instance], data: TrainingData, options: Options) -> Model:
    word, labels = instances[0].word, labels_of(instances)
    signal = Signal("target", encoder_for("chinese" if occurrences.language is chinese else "masked", options.encoders))
    vectors = signal(occurrences, word)
    centred = vectors - vectors.mean(axis=0)
    scale = _SPREAD * len(centred) / max(float((centred**2).sum()), 1e-6)
    duals = logistic_regression(scale * centred @ centred.T + INTERCEPT**2, labels)
    weights = scale * centred.T @ duals
    settings: dict[str, Any] = {"features": "window", "examples": len(instances), "signals": [signal.stored()]}
    bias = INTERCEPT**2 * duals.sum(axis=0) - vectors.mean(axis=0) @ weights
    return Model(word, "encoder", labels.senses, settings, [], np.zeros(0), bias, weights.T)
