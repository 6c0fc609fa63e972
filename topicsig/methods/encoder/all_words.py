"""The encoder for all words: each occurrence's own vector against those of its senses' descriptions."""

import re
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import batched

import numpy as np

from topicsig.errors import StackError
from topicsig.methods.encoder.signals import encoder_for, in_context
from topicsig.methods.encoder.transformer import Identity, load
from topicsig.progress import Progress
from topicsig.support.arrays import Floats, distinct, row_products, run_softmax, unit
from topicsig.table.encoded import EncodedSynsets
from topicsig.table.senses import Candidates, Chosen, SenseTable
from topicsig.text.occurrences import Occurrences

# Fitted on development data.
_BY_ENCODER, _BY_TABLE = 9.0, 0.76  # in log odds: the cosine, and the table's own score
_SURE = 0.98  # a word whose likeliest sense has this chance by the table is left at that
_HOPELESS = 0.002  # and a sense with this chance is not encoded
_BY_MULTILINGUAL = 7.3  # the cosine between an occurrence and a translation, against the table's score for it
_FAR_BEHIND = 4.0  # a translation with a score so far under the best is not encoded
_CENTRES = "centre of senses", "centre of words"
_SAMPLE = 300  # synsets, for the centres
_SAVED_TOGETHER = 1000


def _centre_of_words(descriptions: Sequence[str], encoder: Identity) -> Floats:
    """Of the longer words in their last sentences, which are mostly examples."""
    endings = [re.split(r"[.:] ", text)[-1] for text in descriptions]
    words = [(text, spans) for text in endings if (spans := [found.span() for found in re.finditer(r"\w{4,}", text)])]
    return np.asarray(unit(load(encoder, False).encode(words)).mean(axis=0))


class SynsetEncoder:
    """Rescores the table's senses and translations. Threads may share it."""

    def __init__(
        self, table: SenseTable, store: EncodedSynsets, progress: Progress, chosen: Mapping[str, str] | None = None
    ) -> None:
        """It goes on with the encoders in the `store`, but for those `chosen` by role."""
        self._table, self._store, self._progress, self._lock = table, store, progress, threading.Lock()
        held, chosen = store.encoders() or {}, chosen or {}
        self._identities = {
            role: held[role] if role in held and role not in chosen else list(encoder_for(role, chosen))
            for role in ("english", "multilingual")
        }
        self._encoder, self._multilingual = (Identity(*each) for each in self._identities.values())
        self._vectors: dict[str, Floats] = store.load(_CENTRES) if held == self._identities else {}
        if not self._vectors:
            texts = self._sample(_SAMPLE)
            centres = (
                load(self._encoder, False).encode_whole(texts).mean(axis=0),
                _centre_of_words(texts, self._encoder),
            )
            self._keep(dict(zip(_CENTRES, centres, strict=True)))
        self._chinese: dict[str, Floats] = {}

    def _sample(self, size: int) -> list[str]:
        """The descriptions of some synsets that are in use."""
        table = self._table
        used = distinct(table.synsets[table.arrays["counts"] > 0])
        sample = used if len(used) else np.arange(len(table.cells) - 1)
        return self._store.descriptions(table.ids.take(sample[:: 1 + len(sample) // size]).tolist())

    @cached_property
    def _multilingual_centres(self) -> tuple[Floats, Floats]:
        """Of English words in their sentences, and of Chinese words alone."""
        words = self._table.chinese.words.take(distinct(self._table.arrays["translations"]))
        sample = words[:: 1 + len(words) // _SAMPLE].tolist()
        english = _centre_of_words(self._sample(_SAMPLE // 3), self._multilingual)
        return english, load(self._multilingual, False).encode_whole(sample).mean(axis=0)

    def _keep(self, vectors: Mapping[str, Floats]) -> None:
        # As a model file holds them, so that it gives the same answers.
        rounded = {name: vector.astype(np.float16).astype(np.float32) for name, vector in vectors.items()}
        self._vectors |= rounded
        with suppress(StackError):  # in a read-only workspace they are only remembered
            self._store.save(self._identities, rounded)

    def encode(self, ids: Sequence[str]) -> int:
        """Make sure of these synsets' vectors. Returns how many had to be made."""
        with self._lock:
            self._vectors |= self._store.load([name for name in ids if name not in self._vectors])
            missing, done = [name for name in ids if name not in self._vectors], 0
            for some in batched(missing, _SAVED_TOGETHER):
                self._progress.advance("Encoding senses", done, len(missing))
                self._keep(
                    dict(
                        zip(some, load(self._encoder, False).encode_whole(self._store.descriptions(some)), strict=True)
                    )
                )
                self._progress.advance("Encoding senses", done := done + len(some), len(missing))
        return done

    def senses(self, occurrences: Occurrences, candidates: Candidates) -> Candidates:
        sizes, owners, chances = candidates.sizes, candidates.owners, run_softmax(candidates.scores, candidates.sizes)
        starts = np.cumsum(sizes) - sizes
        unsure = np.maximum.reduceat(chances, starts) < _SURE
        if not len(rivals := np.flatnonzero(unsure[owners] & (chances > _HOPELESS))):
            return candidates
        synsets = self._table.synsets[candidates.senses[rivals]]
        ids = self._table.ids.take(needed := distinct(synsets)).tolist()
        self.encode(ids)
        senses = unit(np.array([self._vectors[name] for name in ids]) - self._vectors[_CENTRES[0]])
        words = unit(
            in_context(occurrences.take(rows := np.flatnonzero(unsure)), self._encoder) - self._vectors[_CENTRES[1]]
        )
        cosines = np.full(len(owners), np.inf, np.float32)
        cosines[rivals] = row_products(words, rows.searchsorted(owners[rivals]), senses, needed.searchsorted(synsets))
        cosines = np.where(np.isinf(cosines), np.minimum.reduceat(cosines, starts)[owners], cosines)
        scores = np.where(unsure[owners], _BY_TABLE * candidates.scores + _BY_ENCODER * cosines, candidates.scores)
        return candidates._replace(scores=scores.astype(np.float32))

    def translations(self, occurrences: Occurrences, chosen: Chosen) -> Chosen:
        """Each occurrence's own vector against those of its translations, by the multilingual encoder."""
        owners = np.repeat(np.arange(len(chosen.sizes)), chosen.sizes)
        best = np.full(len(chosen.sizes), -np.inf)
        np.maximum.at(best, owners, chosen.scores)
        close = chosen.scores > best[owners] - _FAR_BEHIND
        contested = np.bincount(owners[close], minlength=len(best)) > 1
        if not len(rivals := np.flatnonzero(close & contested[owners])):
            return chosen
        names = self._table.chinese.words.take(needed := distinct(chosen.words[rivals])).tolist()
        with self._lock:
            english, chinese = self._multilingual_centres
            missing = [name for name in names if name not in self._chinese]
            self._chinese |= zip(
                missing, unit(load(self._multilingual, False).encode_whole(missing) - chinese), strict=True
            )
            vectors = np.array([self._chinese[name] for name in names])
        words = unit(in_context(occurrences.take(rows := np.flatnonzero(contested)), self._multilingual) - english)
        cosines = np.full(len(owners), -1, np.float32)
        cosines[rivals] = row_products(
            words, rows.searchsorted(owners[rivals]), vectors, needed.searchsorted(chosen.words[rivals])
        )
        return chosen._replace(scores=chosen.scores + _BY_MULTILINGUAL * cosines)
