"""What the lexicon says of an English word: its translations, and the set phrases that hold it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from topicsig.language import english
from topicsig.lexicon.concepts import Concept
from topicsig.lexicon.entries import Entry, Meaning, meanings

_LONGEST_PHRASE = 4  # content words


class Usage(NamedTuple):
    """A meaning of a Chinese word that holds the English word."""

    word: str  # Chinese
    target: str  # English
    meaning: Meaning
    lemmas: list[str]  # all of the meaning's, in order
    others: list[str]  # its other content words
    rank: int  # among the entry's meanings
    is_name: bool
    concept: Concept | None  # the Chinese word's

    @property
    def is_verb(self) -> bool:
        return self.lemmas[0] == "to"


def usages(word: str, entries: Iterable[Entry], concepts: Mapping[str, Concept]) -> list[Usage]:
    found = []
    for entry in entries:
        for rank, meaning in enumerate(meanings(entry)):
            tokens = [part for token in english.tokens(meaning.text) for part in english.split_compound(token, word)]
            lemmas = [word if word in english.headwords(token) else english.lemma(token) for token in tokens]
            others = [lemma for lemma in lemmas if lemma != word and english.is_content(lemma)]
            if word in lemmas and len(others) < _LONGEST_PHRASE:
                is_name = entry.pinyin[:1].isupper() or not meaning.text.islower()
                found.append(Usage(entry.word, word, meaning, lemmas, others, rank, is_name, concepts.get(entry.word)))
    return found
