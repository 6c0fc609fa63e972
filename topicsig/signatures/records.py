"""What a model remembers of a sense's contexts."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

SIGNATURE_LENGTH = 200


class Signature(NamedTuple):
    """A sense's topic signature, strongest concept first, and a few of the passages behind it."""

    contexts: int = 0
    concepts: Sequence[str] = ()  # English
    words: Sequence[str] = ()  # Chinese
    weights: Sequence[float] = ()
    counts: Sequence[int] = ()
    examples: Sequence[str] = ()
    example_sources: Sequence[str] = ()
    example_lemmas: Sequence[str] = ()  # each passage's English, with spaces between
    example_corpora: Sequence[str] | None = None  # None where a store of format 2 did not record them

    def keeping(self, kept: Sequence[bool]) -> Signature:
        """With only those of its examples."""
        examples, sources, lemmas = (list(compress(column, kept)) for column in self[5:8])
        corpora = self.example_corpora and list(compress(self.example_corpora, kept))
        return self._replace(examples=examples, example_sources=sources, example_lemmas=lemmas, example_corpora=corpora)
