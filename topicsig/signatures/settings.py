"""The settings of `topical`, chosen on CoarseWSD's training files. A weight of 0 turns its part off."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Gathering:
    """From translations to topics."""

    cap: int = 250  # contexts for each translation; more are no better
    half_distance: float = 16  # words from the translation
    drop_names: bool = True
    synonyms: float = 2.0
    clues: float = 0.5
    own: float = 1.5  # the translations' own vectors, against their contexts'
    hints: float = 1.0
    cleaning_rounds: int = 2


@dataclass(frozen=True)
class Weighting:
    """From topics to the weights of English words. The unit is the log odds, so this also calibrates."""

    topic: float = 4.5  # less where there is other evidence
    synsets: float = 4.0
    gloss: float = 2.0
    first_order: float = 0.45
    smoothing: float = 200
    features: int = 600  # the strongest first-order ones are kept
    neighbours: float = 0.0  # first order, for the words right beside a Chinese translation
    clues: float = 1.0  # those of the synsets
    phrases: float = 5
    adjacent: float = 4
    hints: float = 8
    gloss_words: float = 2.0
    prior: float = 0.12
