"""The words around occurrences, as arrays of feature ids. This is the hot path of tagging."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topicsig.language.tokens import Tokens, Trait, Vocabulary, enclosing
from topicsig.support.arrays import Floats, Ints, Sparse

WIDTH = 25  # content words on each side
_OTHER_SENTENCES = 0.3  # in learning: the share of the whole window, against the occurrence's own sentence
# A feature is a lemma anywhere in the window ("sea"), a lemma at one place ("-1 sea"), or the target's form.
_PREFIXES = ("", "-2 ", "-1 ", "+1 ", "+2 ", "form ")
KINDS = len(_PREFIXES)
BAG = slice(0, 2 * WIDTH)
_SLOT_KINDS = np.array([0] * 2 * WIDTH + list(range(1, KINDS)), np.int32)
_MARKS_PASSED = 3  # on the way to a neighbouring word
_HASH_SLOTS = 1 << 19
_SIDES = np.concatenate([-1 - np.arange(WIDTH), np.arange(WIDTH)], dtype=np.int32)
_DISTANCES = np.tile(np.arange(WIDTH, dtype=np.float32), 2)
_SHORT = np.float32(0.5)  # added to a window's squared length, so that a few words count for less than many


class Extents(NamedTuple):
    """For each occurrence, the first token and one past the last of itself, its sentence and its context."""

    table: Ints  # those six in tokens, and the same in content words

    @property
    def first(self) -> Ints:
        return self.table[:, 0]

    @property
    def last(self) -> Ints:
        return self.table[:, 1]

    @property
    def sentence(self) -> Ints:
        return self.table[:, 2:4].T

    @property
    def context(self) -> Ints:
        return self.table[:, 4:6].T

    @property
    def in_content_words(self) -> Ints:
        return self.table[:, 6:]


def extents_of(tokens: Tokens, starts: Ints, ends: Ints) -> Extents:
    """Quickest in the text's order."""
    first, last = tokens.ends.searchsorted(starts, "right"), tokens.starts.searchsorted(ends)
    # A span with no token in it, such as one in a tag, goes with a token of its own text.
    text = tokens.origins.searchsorted(starts, "right")
    low, high = tokens.texts[text - 1], tokens.texts[text]
    anchor = np.maximum(np.minimum(first, high - 1), low)
    bounds = [
        np.clip(each, low, high) for own in (tokens.sentences, tokens.contexts) for each in enclosing(own, anchor)
    ]
    columns = [first, last, *bounds]
    columns += [tokens.content.searchsorted(each) for each in columns]
    return Extents(np.column_stack(columns).astype(np.int32))


class Windows(NamedTuple):
    """A row for each occurrence. An empty slot has an id below KINDS."""

    ids: Ints
    lemmas: Ints  # of the bag
    own: NDArray[np.bool]  # whether a slot of the bag is in the occurrence's sentence
    half_distance: float

    def take(self, rows: Ints) -> Windows:
        return Windows(self.ids[rows], self.lemmas[rows], self.own[rows], self.half_distance)

    def values(self, decay: bool = True) -> tuple[Floats, Floats]:
        """The slots' values by the occurrence's own sentence, and what the whole window would change in the bag's.

        Near words weigh more, and the words of either together have about length 1.
        """
        values = (self.ids >= KINDS).astype(np.float32)
        whole = values[:, BAG] / (1 + _DISTANCES / np.float32(self.half_distance)) if decay else values[:, BAG].copy()
        own = whole * self.own
        for bag in whole, own:
            bag /= np.sqrt(np.einsum("ij,ij->i", bag, bag) + _SHORT)[:, None]
        values[:, BAG] = own
        return values, whole - own

    def matrix(self, vocabulary: Vocabulary) -> tuple[list[str], Sparse]:
        """The features that occur, in order of name, and their values in each occurrence."""
        from scipy import sparse

        rows, slots = np.nonzero(self.ids >= KINDS)
        used, columns = np.unique(self.ids[rows, slots], return_inverse=True)
        names, order = np.unique(np.array(feature_names(used, vocabulary), object), return_inverse=True)
        values, changes = self.values()
        values[:, BAG] += _OTHER_SENTENCES * changes
        cells = values[rows, slots], (rows, order[columns])
        return names.tolist(), sparse.csr_array(cells, (len(self.ids), len(names)))


def _neighbours(tokens: Tokens, extents: Extents) -> Ints:
    """The lemmas of the two words on each side in the sentence, and the occurrence's own form."""
    if not len(tokens.types):
        return np.zeros((len(extents.first), KINDS - 1), np.int32)
    (low, high), found = extents.sentence, {}
    for step, place in (-1, extents.first), (1, extents.last - 1):
        for distance in step, 2 * step:
            place = place + step
            for _ in range(_MARKS_PASSED):
                place += step * (tokens.traits.take(place, mode="clip") & np.uint8(Trait.WORD) == 0)
            found[distance] = tokens.types.take(place, mode="clip") * ((place >= low) & (place < high))
    form = tokens.vocabulary.forms(tokens.types.take(extents.first, mode="clip") * (extents.first < extents.last))
    return np.column_stack([*(tokens.vocabulary.lemmas(found[distance]) for distance in sorted(found)), form])


def windows_at(tokens: Tokens, extents: Extents, half_distance: float) -> Windows:
    first, last, sentence_start, sentence_end, low, high = extents.in_content_words.T[:, :, None]
    slots = np.where(_SIDES < 0, first, last) + _SIDES
    bag = tokens.content_lemmas.take(slots, mode="clip") * ((slots >= low) & (slots < high))
    ids = np.hstack([bag, _neighbours(tokens, extents)]) * np.int32(KINDS) + _SLOT_KINDS
    return Windows(ids, bag, (slots >= sentence_start) & (slots < sentence_end), half_distance)


def feature_names(ids: Ints, vocabulary: Vocabulary) -> list[str]:
    words = vocabulary.words()
    return [_PREFIXES[feature % KINDS] + words[feature // KINDS] for feature in ids.tolist()]


class FeatureRows:
    """One table from feature ids to a model's rows, lent to each model in turn.

    A table for each model would take memory in proportion to words times models.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._table = np.zeros(0, np.int32)
        self._hashed = np.zeros((_HASH_SLOTS, 2), np.int64)  # a feature's hash, and its id

    def _id(self, feature: str) -> int:
        prefix, space, word = feature.rpartition(" ")
        return self.vocabulary.numbers[word] * KINDS + _PREFIXES.index(prefix + space)

    def encode(self, features: Sequence[str]) -> Ints:
        """Their ids. Models share most features, and one look-up of all their hashes is much faster than a dict."""
        hashes = np.fromiter(map(hash, features), np.int64, len(features))
        held, ids = self._hashed.take(hashes % _HASH_SLOTS, axis=0).T
        new = np.flatnonzero(held != hashes)
        ids[new] = [self._id(features[number]) for number in new.tolist()]
        self._hashed[hashes[new] % _HASH_SLOTS] = np.column_stack([hashes[new], ids[new]])
        return np.asarray(ids, np.int32)

    def rows(self, model_ids: Ints, ids: Ints) -> Ints:
        """For each id, its place among `model_ids` counted from 1, or 0."""
        if len(self._table) < (size := len(self.vocabulary.numbers) * KINDS):
            self._table = np.zeros(2 * size, np.int32)
        self._table[model_ids] = np.arange(1, len(model_ids) + 1, dtype=np.int32)
        try:
            return self._table.take(ids)
        finally:
            self._table[model_ids] = 0
