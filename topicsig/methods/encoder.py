"""`encoder`: pretrained transformers, with labels or without.

A signal turns each occurrence into a vector, and the model holds a vector for each sense to multiply it by.
Without labels those come from `topical`'s weights, the sense's Chinese contexts and its signature.
With labels they come from a logistic regression.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from topicsig.errors import UsageError
from topicsig.language import chinese
from topicsig.language.chinese.words import normalise
from topicsig.lexicon.senses import Sense, given_priors
from topicsig.methods import adaptation, topical
from topicsig.methods.labels import INTERCEPT, labels_of, logistic_regression
from topicsig.methods.scoring import Scorer, Scores, WindowScorer
from topicsig.methods.training_data import Options, TrainingData
from topicsig.models.model import Model
from topicsig.signatures.topics import Topic
from topicsig.signatures.translation import BilingualSpace
from topicsig.support import extras
from topicsig.support.arrays import Floats, Sparse, strongest, unit
from topicsig.text.occurrences import Instance, Occurrences
from topicsig.text.windows import BAG

extras.require("neural", "torch", "transformers")

from topicsig.methods.transformer import Identity, Snippet, Transformer, identify, load  # noqa: E402

ENCODERS = {
    "masked": "google-bert/bert-base-uncased",
    "english": "sentence-transformers/all-mpnet-base-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "chinese": "google-bert/bert-base-chinese",
}
# Chosen on CoarseWSD's and SemEval-2007's training files.
WEIGHTS = {"topical": 0.15, "substitutes": 0.8, "english": 1.8, "multilingual": 1.3}
WORDS = {"substitutes": 40, "sentence": 15, "target": 15}  # on each side
_CONTEXTS = 80
_PHRASES = 30
_SPREAD = 60  # the labelled examples' mean squared length: higher is a weaker penalty
_MOST_ADAPTED = 600


class Signal(NamedTuple):
    kind: str  # substitutes, sentence or target
    encoder: Identity

    @property
    def transformer(self) -> Transformer:
        return load(self.encoder, self.kind == "substitutes")

    def __call__(self, occurrences: Occurrences, word: str) -> Floats | Sparse:
        model, snippets = self.transformer, _snippets(occurrences, WORDS[self.kind])
        if self.kind == "sentence":
            return model.embed(snippets)
        if self.kind == "target":
            return np.hstack([model.embed(snippets, 4), model.embed(snippets, 4, mask=True)])
        # What else could stand there: with the word seen, with it hidden, and as "crane (or ...)".
        glossed = [(f"{left}{target} ( or ", target, f" ){right}") for left, target, right in snippets]
        return sum(
            model.substitutes(each, word, mask) for each, mask in ((snippets, False), (snippets, True), (glossed, True))
        )


def _signal(kind: str, role: str, options: Options) -> Signal:
    if unknown := set(options.encoders) - set(ENCODERS):
        raise UsageError(f"Unknown encoder role {min(unknown)!r}. Choose from: {', '.join(ENCODERS)}.")
    return Signal(kind, identify(options.encoders.get(role, ENCODERS[role])))


def _snippets(occurrences: Occurrences, words: int) -> list[Snippet]:
    return [occurrences.language.clip(snippet, words) for snippet in occurrences.snippets()]


class EncoderScorer:
    def __init__(self, model: Model, base: Scorer) -> None:
        self._base, self._word, self._vectors = base, model.word, model.vectors
        self._signals = [Signal(kind, Identity(*encoder)) for kind, encoder in model.settings["signals"]]

    def __call__(self, occurrences: Occurrences) -> Scores:
        scores, start = self._base(occurrences), 0
        values = scores.values
        for signal in self._signals:
            output = signal(occurrences, self._word)
            values = values + output @ self._vectors[:, start : start + output.shape[1]].T
            start += output.shape[1]
        usable = [any(map(str.isalpha, left + right)) for left, _, right in occurrences.snippets()]
        return scores._replace(values=values, usable=np.array(usable) & _has_content(occurrences))


scorer = EncoderScorer


def _has_content(occurrences: Occurrences) -> Any:
    return occurrences.windows.values()[:, BAG].any(axis=1)


def _contrasts(groups: Sequence[Floats]) -> Floats:
    """Each sense's mean, less the senses' mean. That also removes what marks the vectors as Chinese or as phrases."""
    centres = unit(np.array([vectors.mean(axis=0) for vectors in groups]))
    return unit(centres - centres.mean(axis=0))


def _chinese_contexts(topic: Topic) -> list[Snippet]:
    spans = ((normalise(hit.passage.text), *hit.span()) for hit in topic.best(_CONTEXTS))
    return [(text[max(0, start - 20) : start], text[start:end], text[end : end + 20]) for text, start, end in spans]


def _phrases(model: Model, sense: int, bilingual: BilingualSpace) -> list[Snippet]:
    """The word after each of the English words that most mark the sense: "marsh crane"."""
    margins = model.weights[:, sense] - np.delete(model.weights, sense, axis=1).max(axis=1)
    shares = np.array(
        [bilingual.background_of_lemmas[bilingual.rows[f]] if f in bilingual.rows else 0 for f in model.features]
    )
    return [(f"{model.features[row]} ", model.word, "") for row in strongest(margins * shares**0.15, _PHRASES)]


def train(senses: Sequence[Sense], data: TrainingData, options: Options) -> Model:
    topics = topical.gather(senses, data, options)
    base = topical.weigh(senses, topics, data, options)
    signals = [
        _signal(*pair, options)
        for pair in (("substitutes", "masked"), ("sentence", "english"), ("sentence", "multilingual"))
    ]
    masked, english, multilingual = (signal.transformer for signal in signals)

    rows = {feature: row for row, feature in enumerate(base.features)}
    padded = np.vstack([base.weights, np.zeros(len(senses))])
    vectors = [
        WEIGHTS["substitutes"] * padded[[rows.get(lemma, -1) for lemma in masked.lemmas]].T,
        WEIGHTS["english"]
        * _contrasts([english.embed(_phrases(base, n, data.bilingual())) for n in range(len(senses))]),
        WEIGHTS["multilingual"] * _contrasts([multilingual.embed(_chinese_contexts(topic)) for topic in topics]),
    ]
    keep_prior = given_priors(senses) is not None
    return replace(
        base,
        method="encoder",
        settings=base.settings | {"signals": [[kind, list(encoder)] for kind, encoder in signals]},
        weights=WEIGHTS["topical"] * base.weights,
        bias=base.bias * (1 if keep_prior else WEIGHTS["topical"]),
        vectors=np.hstack(vectors),
    )


def adapt(model: Model, instances: Sequence[Instance], keep_prior: bool) -> Model:
    adapted = adaptation.adapt(
        model, instances[:_MOST_ADAPTED], keep_prior, lambda m, s: EncoderScorer(m, WindowScorer(m, s))
    )
    return model if adapted is model else replace(adapted, vectors=adaptation.ANCHOR * model.vectors)


def learn(occurrences: Occurrences, instances: Sequence[Instance], data: TrainingData, options: Options) -> Model:
    word, labels = instances[0].word, labels_of(instances)
    signal = _signal("target", "chinese" if occurrences.language is chinese else "masked", options)
    vectors = signal(occurrences, word)
    centred = vectors - vectors.mean(axis=0)
    scale = _SPREAD * len(centred) / max(float((centred**2).sum()), 1e-6)
    duals = logistic_regression(scale * centred @ centred.T + INTERCEPT**2, labels)
    weights = scale * centred.T @ duals
    settings: dict[str, Any] = {"features": "window", "examples": len(instances)}
    settings["signals"] = [[signal.kind, list(signal.encoder)]]
    bias = INTERCEPT**2 * duals.sum(axis=0) - vectors.mean(axis=0) @ weights
    return Model(word, "encoder", labels.senses, settings, [], np.zeros(0), bias, weights.T)
