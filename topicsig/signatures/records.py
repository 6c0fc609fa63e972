"""What a model remembers of a sense's contexts."""

from collections.abc import Sequence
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
