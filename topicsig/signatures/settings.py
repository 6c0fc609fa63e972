"""The settings of `topical`, chosen on CoarseWSD's and SemEval-2007's training files. 0 turns a part off."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Gathering:
    """From translations to topics."""

    cap: int = 250  # contexts for each translation; more are no better
    half_distance: float = 16  # words from the translation
    synonyms: float = 2.0
    clues: float = 0.5
    own: float = 1.5  # the translations' own vectors, against their contexts'
    hints: float = 1.0
    cleaning_rounds: int = 2


# Senses proposed from WordNet have their synsets' topics in the shared table already, and gain nothing from more.
WORDNET_GATHERING = Gathering(cap=50, clues=0)


@dataclass(frozen=True)
class Weighting:
    """From topics to the weights of English words. The unit is the log odds, so this also calibrates."""

    topic: float = 5.5  # less where there is other evidence
    synsets: float = 6.0
    gloss: float = 3.0
    first_order: float = 0.42
    smoothing: float = 200
    features: int = 600  # the strongest first-order ones are kept
    synset_clues: float = 1.0
    compounds: float = 0.6  # WordNet's
    phrases: float = 5  # the dictionary's
    adjacent: float = 4
    hints: float = 8
    gloss_words: float = 2.0
    prior: float = 0.12  # of the log frequency of the translations
    counts: float = 0.2  # of the log of WordNet's counts
    # For a Chinese word alone
    neighbours: float = 0.17
    own_contexts: float = 1.6
    centring: float = 0.8


# Its English translations are its gloss, and they tell more than the contexts of its pivots do.
CHINESE_WEIGHTING: dict[str, Any] = {"topic": 3.6, "gloss": 9.0, "first_order": 0.15}
