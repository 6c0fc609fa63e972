"""A signal turns each occurrence into a vector, and a model holds a vector for each sense to multiply it by."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby
from typing import Any, NamedTuple

import numpy as np

from topicsig.errors import UsageError
from topicsig.language.tokens import Snippet
from topicsig.methods.encoder.transformer import Identity, Passage, Transformer, identify, load
from topicsig.methods.scoring import Scorer, Scores, class_weights
from topicsig.models.model import Model
from topicsig.support.arrays import Floats, Ints, Sparse, softmax, unit
from topicsig.text.occurrences import Occurrences

ENCODERS = {
    "masked": "google-bert/bert-base-uncased",
    "english": "sentence-transformers/all-mpnet-base-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "chinese": "google-bert/bert-base-chinese",
}
# Words on each side. Only models from a store of format 2 have the last two kinds.
_WORDS = {"stand-ins": 16, "target": 15, "substitutes": 40, "sentence": 15}
_STRETCH, _MARGIN = 32, 8  # tokens: a long sentence is encoded in stretches, each with a margin on both sides
_UNSPOKEN = {5: "link", 128: None}  # the bytes for an address and for a foreign letter


def encoder_for(role: str, chosen: Mapping[str, str]) -> Identity:
    if unknown := set(chosen) - set(ENCODERS):
        raise UsageError(f"Unknown encoder role {min(unknown)!r}. Choose from: {', '.join(ENCODERS)}.")
    return identify(chosen.get(role, ENCODERS[role]))


def _stretches(occurrences: Occurrences) -> Ints:
    """For each occurrence, the first token and one past the last of the text that it is encoded in."""
    (low, high), first = occurrences.extents.sentence, occurrences.extents.first
    start = low + np.maximum(first - low, 0) // _STRETCH * _STRETCH
    long = high - low > _STRETCH + 2 * _MARGIN
    return np.column_stack(
        [np.maximum(low, (start - _MARGIN) * long), np.where(long, np.minimum(high, start + _STRETCH + _MARGIN), high)]
    )


def _passage(occurrences: Occurrences, low: int, high: int, rows: Sequence[int]) -> Passage:
    """From the tokens' plain spellings, so that no markup or typing reaches the encoder."""
    tokens = occurrences.tokens
    starts, ends = tokens.starts[low:high].tolist(), tokens.ends[low:high].tolist()
    words = [tokens.vocabulary.spellings[number].translate(_UNSPOKEN) for number in tokens.types[low:high].tolist()]
    pieces = [" " * (n > 0 and starts[n] > ends[n - 1]) + word for n, word in enumerate(words)]
    bounds, spans = [0, *accumulate(map(len, pieces))], []
    for row in rows:
        first, last = (
            min(max(int(place[row]), low), high) - low
            for place in (occurrences.extents.first, occurrences.extents.last)
        )
        if first >= last:
            spans.append((0, 0))
            continue
        # A Chinese word may be only a part of its token.
        before = max(occurrences.starts[row] - starts[first], 0)
        after = max(ends[last - 1] - occurrences.ends[row], 0)
        spans.append((bounds[first + 1] - len(words[first]) + int(before), bounds[last] - int(after)))
    return "".join(pieces), spans


def in_context(occurrences: Occurrences, encoder: Identity) -> Floats:
    """Each occurrence's own unit vector. One pass over a sentence serves all that were found in it."""
    every, rows, model = occurrences.source or occurrences, occurrences.rows, load(encoder, False)
    if encoder not in every.remembered:
        every.remembered[encoder] = (
            _stretches(every),
            np.zeros(len(every), bool),
            np.zeros((len(every), model.size), np.float32),
        )
    stretches, done, vectors = every.remembered[encoder]
    wanted = np.flatnonzero(np.isin(stretches[:, 0], stretches[rows[~done[rows]], 0]) & ~done)
    keys = list(map(tuple, stretches.tolist()))
    order = sorted(wanted.tolist(), key=keys.__getitem__)
    passages = [_passage(every, low, high, list(own)) for (low, high), own in groupby(order, keys.__getitem__)]
    vectors[order], done[order] = unit(model.encode(passages)), True
    return np.asarray(vectors[rows])


class Signal(NamedTuple):
    kind: str
    encoder: Identity
    sure: float = 2.0  # an occurrence whose confidence is this high so far does without it
    keeps: float = 1.0  # the weight of the scores so far, beside its own

    @classmethod
    def of(cls, stored: Sequence[Any]) -> Signal:
        return cls(stored[0], Identity(*stored[1]), *stored[2:])

    def stored(self) -> list[Any]:
        return [self.kind, list(self.encoder), self.sure, self.keeps]

    @property
    def transformer(self) -> Transformer:
        return load(self.encoder, self.kind in ("stand-ins", "substitutes"))

    @property
    def size(self) -> int:
        model = self.transformer
        return (
            len(model.lemmas)
            if self.kind in ("stand-ins", "substitutes")
            else model.size * (1 + (self.kind == "target"))
        )

    def __call__(self, occurrences: Occurrences, word: str) -> Floats | Sparse:
        if self.kind == "context":
            return in_context(occurrences, self.encoder)
        model, clip = self.transformer, occurrences.language.clip
        snippets: list[Snippet] = [
            clip(each, _WORDS[self.kind]) for each in occurrences.snippets(self.kind == "stand-ins")
        ]
        if self.kind == "sentence":
            return model.embed(snippets)
        if self.kind == "target":
            return np.hstack([model.embed(snippets, 4), model.embed(snippets, 4, mask=True)])
        # What else could stand there: with the word hidden, and as "WORD (or ...)".
        glossed = [(f"{left}{target} ( or ", target, f" ){right}") for left, target, right in snippets]
        found = model.substitutes(snippets, word, True) + model.substitutes(glossed, word, True)
        return found + model.substitutes(snippets, word, False) if self.kind == "substitutes" else found


class EncoderScorer:
    def __init__(self, model: Model, base: Scorer) -> None:
        self._base, self._model = base, model
        self._signals = list(map(Signal.of, model.settings["signals"]))

    def __call__(self, occurrences: Occurrences) -> Scores:
        model, scores = self._model, self._base(occurrences)
        values, by_class = scores.values.copy(), class_weights(occurrences.chances, model.classes)[0]
        usable = np.asarray(occurrences.windows.lemmas.any(axis=1))
        start, rows = model.table.lemmas(model.language).cells.shape[1] if model.table else 0, np.flatnonzero(usable)
        for signal in self._signals:
            rows = rows[softmax(values[rows] + by_class[rows]).max(axis=1) < signal.sure]
            if not len(rows):
                break
            own = signal(occurrences.take(rows), model.word) @ model.vectors[:, start : start + signal.size].T
            values[rows] = signal.keeps * values[rows] + (1 - signal.keeps) * model.bias + own
            start += signal.size
        return scores._replace(values=values, usable=usable)
