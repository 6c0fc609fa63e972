"""What a wordnet holds."""

from collections.abc import Sequence
from typing import NamedTuple

PRINCETON_3_0 = "Princeton WordNet 3.0"  # whose synsets the Chinese Open Wordnet names


class Synset(NamedTuple):
    id: str  # its offset and part of speech, such as `02012849-n`
    lemmas: Sequence[str]  # with their capitals and spaces
    gloss: str
    examples: Sequence[str]
    relations: Sequence[str]  # such as `hypernym`
    targets: Sequence[str]  # the synset at the other end of each


class WordSense(NamedTuple):
    key: str  # such as `crane%1:05:00::`, which stays the same from one version to the next
    lemma: str  # in lower case
    pos: str
    synset: str
    rank: int  # among the lemma's senses in that part of speech, from 1; 0 where the files do not say
    count: int  # type: ignore[assignment]  # in SemCor
    frames: Sequence[int] = ()  # a verb's, by Princeton's numbers


class IrregularForm(NamedTuple):
    form: str
    pos: str
    lemma: str


class WordNet(NamedTuple):
    version: str  # such as `Princeton WordNet 3.0`
    licence: str
    synsets: list[Synset]
    senses: list[WordSense]
    forms: list[IrregularForm]
