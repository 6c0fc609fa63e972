"""The encoder for all words: each occurrence's own vector against those of its senses' descriptions."""

import re
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from topicsig.errors import StackError
from topicsig.methods.encoder.signals import encoder_for, in_context
from topicsig.methods.encoder.transformer import Identity, load
from topicsig.progress import Progress
from topicsig.support.arrays import Floats, distinct, row_products, run_softmax, unit
from topicsig.support.grouping import batches
from topicsig.table.encoded import EncodedSynsets
from topicsig.table.senses import Candidates, SenseTable
from topicsig.text.occurrences import Occurrences

# Fitted on development data.
_BY_ENCODER, _BY_TABLE = 9.0, 0.76  # in log odds: the cosine, and the table's own score
_SURE = 0.98  # a word whose likeliest sense has this chance by the table is left at that
_HOPELESS = 0.002  # and a sense with this chance is not encoded
_CENTRES = "centre of senses", "centre of words"
_SAMPLE = 300  # synsets, for the centres
_SAVED_TOGETHER = 1000


class SynsetEncoder:
    """Rescores the table's candidates. Threads may share it."""

    def __init__(
        self, table: SenseTable, kept: EncodedSynsets, progress: Progress, chosen: Mapping[str, str] | None = None
    ) -> None:
        """It goes on with the encoder whose vectors are `kept`, unless one is `chosen` for the role `english`."""
        self._table, self._kept, self._progress, self._lock = table, kept, progress, threading.Lock()
        held = kept.encoder()
        self._encoder = Identity(*held) if held and not chosen else encoder_for("english", chosen or {})
        self._vectors: dict[str, Floats] = kept.load(_CENTRES) if held == list(self._encoder) else {}
        if not self._vectors:
            self._keep(dict(zip(_CENTRES, self._centres(), strict=True)))

    def _centres(self) -> tuple[Floats, Floats]:
        """Of some descriptions, and of the longer words in their last sentences, which are mostly examples."""
        table = self._table
        used = distinct(table.synsets[table.arrays["counts"] > 0])
        sample = used if len(used) else np.arange(len(table.cells) - 1)
        texts = self._kept.descriptions(table.ids.take(sample[:: 1 + len(sample) // _SAMPLE]).tolist())
        endings = [re.split(r"[.:] ", text)[-1] for text in texts]
        words = [
            (text, spans) for text in endings if (spans := [found.span() for found in re.finditer(r"\w{4,}", text)])
        ]
        return self._encode(texts).mean(axis=0), unit(load(self._encoder, False).encode(words)).mean(axis=0)

    def _encode(self, texts: Sequence[str]) -> Floats:
        return unit(load(self._encoder, False).encode([(text, [(0, len(text))]) for text in texts]))

    def _keep(self, vectors: Mapping[str, Floats]) -> None:
        # As a model file holds them, so that it gives the same answers.
        rounded = {name: vector.astype(np.float16).astype(np.float32) for name, vector in vectors.items()}
        self._vectors |= rounded
        with suppress(StackError):  # in a read-only workspace they are only remembered
            self._kept.save(self._encoder, rounded)

    def encode(self, ids: Sequence[str]) -> int:
        """Make sure of these synsets' vectors. Returns how many had to be made."""
        with self._lock:
            self._vectors |= self._kept.load([name for name in ids if name not in self._vectors])
            missing, done = [name for name in ids if name not in self._vectors], 0
            for some in batches(missing, _SAVED_TOGETHER):
                self._progress.advance("Encoding senses", done, len(missing))
                self._keep(dict(zip(some, self._encode(self._kept.descriptions(some)), strict=True)))
                self._progress.advance("Encoding senses", done := done + len(some), len(missing))
        return done

    def __call__(self, occurrences: Occurrences, candidates: Candidates) -> Candidates:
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
