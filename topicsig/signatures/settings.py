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

    first_order: float = 0.35
    smoothing: float = 200
    second_order: float = 10
    focus: float = 4
    phrases: float = 5
    adjacent: float = 4
    hints: float = 8
    prior: float = 0.15
    features: int = 16_000  # the strongest are kept
