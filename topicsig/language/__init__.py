"""The languages. Each is a package that meets the `Language` protocol."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from topicsig.language import chinese, english
from topicsig.language.tokens import Analysed, Dictionary, Finder, Snippet, Tokens, Vocabulary
from topicsig.support.arrays import Floats, Ints


class Language(Protocol):
    CODE: str
    NAME: str
    HALF_DISTANCE: float  # content words from an occurrence, at which a word weighs half

    def headword(self, word: str) -> str:
        """A word or phrase as it is stored. Raises `UsageError` for anything else."""

    def could_hold(self, text: str) -> bool:
        """Whether the text has any of this language's script."""

    def content_lemmas(self, text: str) -> list[str]:
        """Of a short text, such as a gloss."""

    def vocabulary(self) -> Vocabulary:
        """An empty one."""

    def read(self, texts: Sequence[str], vocabulary: Vocabulary, lines: bool = False) -> Tokens:
        """The texts' tokens and sentences. With `lines`, each line is a context of its own."""

    def finder(
        self, headwords: Mapping[str, int], vocabulary: Vocabulary, dictionary: Dictionary | None = None
    ) -> Finder:
        """With a `dictionary`, it finds every noun, verb, adjective, adverb and name, whether a headword or not."""

    def parts_of_speech(self, tokens: Tokens, numbers: Ints) -> Floats:
        """For each of these tokens, the chance of each of `CLASSES`."""

    def analyse(self, snippet: Snippet, reach: int) -> Analysed:
        """Up to `reach` words on each side of an occurrence, with their tags. The occurrence is one word."""

    def clip(self, snippet: Snippet, words: int) -> Snippet:
        """As an encoder should see it, with about so many words on each side."""


LANGUAGES: dict[str, Language] = {"en": english, "zh": chinese}


def language_of(word: str) -> Language:
    """By its script. This is asked where a word comes in, and the answer is stored with it."""
    return LANGUAGES["zh" if chinese.could_hold(word) else "en"]
