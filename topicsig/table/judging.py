"""How well a Chinese context shows a sense."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from topicsig.corpus.contexts import Hit
from topicsig.signatures.retrieval import context_matrix
from topicsig.signatures.space import Space
from topicsig.signatures.translation import BilingualSpace
from topicsig.support.arrays import Floats, Ints, Sparse, unit
from topicsig.table.lemmas import LemmaTable

_HALF_DISTANCE = 5  # words: what is in the line itself counts most
_OTHER_SENSE = 0.2  # a context whose cosine with another sense is so much higher is that sense's
_CLEAR, _ENOUGH = 0.2, 20  # the cosine of a context that shows its sense, and a number of such
_LEAD = 1.0  # what a smaller such lead takes off its score
_SHORT = 4.0  # added to a context's length, so that a fragment is not the best example
_AGAIN, _MOST_AGAIN = 0.05, 3  # off the score for each better line from its document, or with its wording
_SAME_WORDS = 2  # on each side


class SpaceInTable(NamedTuple):
    """The shared table's vector for each word of the concept space, less the corpus's average."""

    space: Space
    vectors: Floats

    @classmethod
    def of(cls, bilingual: BilingualSpace, chinese: LemmaTable) -> Self:
        rows = chinese.rows(bilingual.space.words)
        vectors, shares = chinese.vectors(rows), bilingual.background * (rows >= 0)
        vectors[rows >= 0] -= shares @ vectors / max(shares.sum(), 1e-12)
        return cls(bilingual.space, vectors)


class Judge(NamedTuple):
    words: SpaceInTable
    directions: Floats  # of a word's senses

    def nearness(self, sense: int, words: Ints) -> Floats:
        return np.asarray(unit(self.words.vectors[words]) @ self.directions[sense])

    def __call__(self, hits: Sequence[Hit], sense: int, clear: bool = False, matrix: Sparse | None = None) -> list[Hit]:
        """Those that are not another sense's, the best first. `matrix` is theirs, if it is at hand.

        Where enough of them are `clear` examples, only those.
        """
        if not (hits and self.directions[sense].any()):
            return list(hits)
        matrix = context_matrix(hits, self.words.space, _HALF_DISTANCE) if matrix is None else matrix
        sizes, cosines = matrix.sum(axis=1), unit(matrix @ self.words.vectors) @ self.directions.T
        leads = cosines.max(axis=1) - cosines[:, sense]
        scores = ((cosines[:, sense] - _LEAD * leads) * sizes / (sizes + _SHORT)).round(4)
        order = np.argsort(-scores, kind="stable")
        is_kept, is_clear = leads < _OTHER_SENSE, cosines[:, sense] > _CLEAR
        if clear and (is_kept & is_clear).sum() >= _ENOUGH:
            is_kept &= is_clear
        shown, ranked = Counter[object](), []
        for number in order[is_kept[order]].tolist():
            passage, words, first, last = hits[number]
            alike = (passage.source, passage.document), "".join(words[max(0, first - _SAME_WORDS) : last + _SAME_WORDS])
            again = sum(min(shown[each], _MOST_AGAIN) for each in alike)
            ranked.append((float(scores[number]) - _AGAIN * again, number))
            shown.update(alike)
        return [hits[number] for _, number in sorted(ranked, key=lambda pair: -pair[0])]
