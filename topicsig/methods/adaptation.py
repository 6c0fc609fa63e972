"""Adapting a model to unlabelled text: the domain's own words, and how common each sense is there.

The model labels the occurrences softly, a ridge regression learns those labels, and both label again.
Each occurrence is relabelled by the regression fitted without it, so that no error confirms itself.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from xxhash import xxh3_64_intdigest

from topicsig.language import LANGUAGES, language_of
from topicsig.language.cleaning import visible
from topicsig.methods.scoring import LEAST_FIT, WindowScorer, class_weights
from topicsig.models.model import Model
from topicsig.support.arrays import Floats, Sparse, softmax
from topicsig.text.occurrences import Instance, Occurrences
from topicsig.text.windows import FeatureRows

MOST_OCCURRENCES = 3000  # the regression takes time cubic in this
_MOST_IN_MEMORY = 400_000
ANCHOR = 0.7  # the weight of the first scores
_LEARNED = 8.0
_PRIOR = 0.8
_RIDGE = 3.0
_SHARPNESS = 1.5
_ROUNDS = 6


def collect(parts: Iterable[tuple[str, bool]], words: Sequence[str]) -> dict[str, list[Instance]]:
    """A sample of each word's distinct occurrences, whatever their order.

    With each part of the text comes whether its lines are contexts of their own.
    """
    found: dict[str, dict[int, Instance]] = {word: {} for word in words}
    most = max(200, min(MOST_OCCURRENCES, _MOST_IN_MEMORY // len(words)))
    readers = []
    for language in dict.fromkeys(map(language_of, words)):
        numbers = {word: number for number, word in enumerate(words) if language_of(word) is language}
        readers.append((language, vocabulary := language.vocabulary(), language.finder(numbers, vocabulary)))
    for (text, lines), (language, vocabulary, find) in ((part, reader) for part in parts for reader in readers):
        reading = find(tokens := language.read([text], vocabulary, lines))
        snippets = Occurrences.found(language, tokens, reading).snippets()
        for number, (left, form, right) in zip(reading.words.tolist(), snippets, strict=True):
            word = words[number]
            key = xxh3_64_intdigest(visible(left + form + right).lower().encode(), len(left))
            found[word][key] = Instance(word, left + form + right, len(left), len(left + form))
            if len(found[word]) > 2 * most:
                found[word] = dict(sorted(found[word].items())[:most])
    return {word: [instance for _, instance in sorted(kept.items())[:most]] for word, kept in found.items()}


def design(occurrences: Occurrences, word: str) -> tuple[list[str], Sparse, Floats]:
    """The occurrences' features, their values, and a scale for each that favours the telling ones."""
    names, matrix = occurrences.windows.matrix(occurrences.tokens.vocabulary)
    holders = np.bincount(matrix.indices, minlength=len(names))
    scale = np.log(matrix.shape[0] / holders + 1) / 4 * [0.5 if " " in name else name != word for name in names]
    return names, matrix, scale * (holders > 1)


def self_train(first: Floats, kernel: Floats, keep_prior: bool) -> tuple[Floats, Floats]:
    """Each occurrence's dual coefficients, and a bias. New scores are ANCHOR * first + kernel @ duals + bias."""
    count, senses = first.shape
    means = kernel.mean(axis=0)
    centred = kernel - means - means[:, None] + means.mean()
    ridge = _RIDGE * max(np.trace(centred) / count, 1e-6)
    inverse = np.linalg.inv(centred + ridge * np.eye(count, dtype=kernel.dtype))
    scores = first
    for _ in range(_ROUNDS):
        labels = softmax(_SHARPNESS * scores)
        prior = _PRIOR * np.log((labels.sum(axis=0) + 1) / (count + senses) + 0.01) * (not keep_prior)
        labels -= labels.mean(axis=0)
        duals = inverse @ labels
        scores = ANCHOR * first + _LEARNED * (labels - duals / np.diag(inverse)[:, None]) + prior
    duals = _LEARNED * (duals - duals.mean(axis=0))
    return duals, prior - means @ duals


def adapt(model: Model, instances: Sequence[Instance], keep_prior: bool) -> Model:
    occurrences = Occurrences.of(instances, LANGUAGES[model.language])
    occurrences = occurrences.take(np.flatnonzero(class_weights(occurrences.chances, model.classes)[1] >= LEAST_FIT))
    if not len(occurrences):
        return model
    names, matrix, scale = design(occurrences, model.word)
    scaled = (matrix * scale).tocsr()
    first = WindowScorer(model, FeatureRows(occurrences.tokens.vocabulary))(occurrences).values
    duals, bias = self_train(first, (scaled @ scaled.T).toarray(), keep_prior)
    used = np.flatnonzero(scale)
    features, weights = model.plus([names[n] for n in used], ((scaled.T @ duals) * scale[:, None])[used], ANCHOR)
    settings = model.settings | {"adapted": len(occurrences)}
    bias += (1 if keep_prior else ANCHOR) * model.bias
    return replace(
        model, settings=settings, features=features, weights=weights, bias=bias, vectors=ANCHOR * model.vectors
    )
