"""The English words around occurrences, as arrays of feature ids. This is the hot path of tagging."""

from array import array
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from topicsig.language import english
from topicsig.support.arrays import Floats, Ints, Sparse

WIDTH = 25  # content words on each side
HALF_DISTANCE = 5.0  # content words
# A feature is a lemma anywhere in the window ("sea"), a lemma at one place ("-1 sea"), or the target's form.
_PLACES = (-2, -1, 1, 2)
_PREFIXES = ("", "-2 ", "-1 ", "+1 ", "+2 ", "form ")
KINDS = len(_PREFIXES)
BAG = slice(0, 2 * WIDTH)
_SLOT_KINDS = np.array([0] * 2 * WIDTH + list(range(1, KINDS)), np.int32)
_HASH_SLOTS = 1 << 19
_NEAR = np.array([place - (place > 0) for place in _PLACES], np.int32)
_SIDES = np.concatenate([-1 - np.arange(WIDTH), np.arange(WIDTH)], dtype=np.int32)
_DECAY = np.tile(1 / (1 + np.arange(WIDTH, dtype=np.float32) / HALF_DISTANCE), 2)


class _Ids(dict[str, int]):
    """Feature names to ids. A word's features have consecutive ids, and those of "" stand for nothing."""

    def __init__(self) -> None:
        super().__init__({"": 0})
        self.words = [""]

    def __missing__(self, feature: str) -> int:
        prefix, space, word = feature.rpartition(" ")
        if space:
            self[feature] = self[word] + _PREFIXES.index(prefix + space)
        else:
            self[feature] = len(self.words) * KINDS
            self.words.append(word)
        return self[feature]


class Vocabulary(dict[bytes, int]):
    """Numbers each distinct token, and analyses it once."""

    def __init__(self, targets: Sequence[str] = ()) -> None:
        super().__init__()
        self._targets = {word: number for number, word in enumerate(targets)}
        self.ids = _Ids()
        self._rows = array("i")
        self._hashed = np.zeros((_HASH_SLOTS, 2), np.int64)  # a feature's hash, and its id

    def __missing__(self, folded: bytes) -> int:
        token = folded[:100].decode("latin-1")
        lemma = english.lemma(token)
        target = next((self._targets[word] for word in english.headwords(token) if word in self._targets), -1)
        form = self.ids[english.NUMBER if token.isdigit() else token]
        self._rows.extend((self.ids[lemma], form, english.is_content(lemma), target))
        return self.setdefault(folded, len(self))

    def analyse(self, folded: bytes, starts: Ints) -> Ints:
        """A row for each token: its lemma's id, its own, whether it is a content word, and its target or -1."""
        # A little at a time, so that the tokens stay in the processor's cache.
        pieces = (folded[low:high].split() for low, high in pairwise([*starts[::1000].tolist(), None]))
        numbers = np.fromiter(map(self.__getitem__, chain.from_iterable(pieces)), np.int32, len(starts))
        return np.frombuffer(self._rows, np.int32).reshape(-1, 4).take(numbers, axis=0)

    def encode(self, features: Sequence[str]) -> Ints:
        """Their ids. Models share most features, and one look-up of all their hashes is much faster than the dict."""
        hashes = np.fromiter(map(hash, features), np.int64, len(features))
        held, ids = self._hashed.take(hashes % _HASH_SLOTS, axis=0).T
        new = np.flatnonzero(held != hashes)
        ids[new] = [self.ids[features[number]] for number in new.tolist()]
        self._hashed[hashes[new] % _HASH_SLOTS] = np.column_stack([hashes[new], ids[new]])
        return np.asarray(ids, np.int32)

    def word(self, feature: int) -> str:
        return self.ids.words[feature // KINDS]

    def name(self, feature: int) -> str:
        return _PREFIXES[feature % KINDS] + self.word(feature)


class Windows(NamedTuple):
    """A row for each occurrence. An empty slot has an id below KINDS."""

    ids: Ints

    def values(self, decay: bool = True) -> Floats:
        """Near words weigh more, and the words of a window together have about length 1."""
        values = (self.ids >= KINDS).astype(np.float32)
        bag = values[:, BAG]
        if decay:
            bag *= _DECAY
        bag /= np.sqrt(np.einsum("ij,ij->i", bag, bag) + np.float32(0.5))[:, None]
        return values

    def matrix(self, vocabulary: Vocabulary) -> tuple[list[str], Sparse]:
        """The features that occur, in order of name, and their values in each occurrence."""
        from scipy import sparse

        rows, slots = np.nonzero(self.ids >= KINDS)
        used, columns = np.unique(self.ids[rows, slots], return_inverse=True)
        names, order = np.unique(np.array(list(map(vocabulary.name, used.tolist())), object), return_inverse=True)
        cells = self.values()[rows, slots], (rows, order[columns])
        return names.tolist(), sparse.csr_array(cells, (len(self.ids), len(names)))


class Tokens:
    """A text's English tokens."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        folded = english.fold(f" {text} ")
        inside = np.frombuffer(folded, np.uint8) != 32
        edges = np.flatnonzero(inside[1:] != inside[:-1])
        self.starts, self.ends = edges[::2].copy(), edges[1::2].copy()
        lemmas, forms, content, self.targets = vocabulary.analyse(folded, self.starts).T
        # One empty token more, for slots that fall outside their context to point at.
        self._lemmas, self._forms = np.append(lemmas, np.int32(0)), np.append(forms, np.int32(0))
        content_places = np.flatnonzero(content)
        self._content_starts = self.starts[content_places]
        self._content = np.append(lemmas[content_places], np.int32(0))

    def places(self, spans: Ints) -> Ints:
        """The four offsets of each span, counted in content words and then in tokens. Quickest in the text's order."""
        counted = [
            starts.searchsorted(offsets) for starts in (self._content_starts, self.starts) for offsets in spans.T
        ]
        return np.column_stack([each.astype(np.int32) for each in counted])

    def windows(self, places: Ints) -> Windows:
        """The windows at these places, each cut off at its context's bounds."""

        def around(counted: Ints, lemmas: Ints, offsets: Ints) -> Ints:
            first, last, low, high = counted.T[:, :, None]
            slots = np.where(offsets < 0, first, last) + offsets
            slots[(slots < low) | (slots >= high)] = -1
            found: Ints = lemmas.take(slots)
            return found

        bag, near = around(places[:, :4], self._content, _SIDES), around(places[:, 4:], self._lemmas, _NEAR)
        return Windows(np.hstack([bag, near, self._forms.take(places[:, 4:5])]) + _SLOT_KINDS)
