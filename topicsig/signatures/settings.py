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
    sharpness: float = 20  # of the softmax that shares a context among the senses, by its cosines with them
    least_synonym: float = 0.4  # a synonym's cosine with its sense
    few_contexts: int = 10  # a query with so many has half its say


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


class Proposing:
    """From the dictionary's entries to a word's senses, where WordNet does not have it."""

    # How surely a meaning is a use of the word, against the word by itself
    PLURAL = 0.4
    HEAD_OF_A_PHRASE = 0.45
    MARKED_REGISTER = 0.4
    LATER_MEANING = 0.4  # it is divided by 1, plus this for each meaning before it

    # How good a query a translation is
    ONE_CHARACTER = 0.5  # it is more often part of a word or of a name
    BREADTH_POWER = 0.4  # of the number of its other meanings
    COMMON = 3000  # sentences: it is no better for being in more
    CANDIDATES = 40

    # Grouping
    TRUSTED = 50  # sentences: a word that is seen so often counts its own use as much as its characters
    BY_GLOSSES = 0.25  # the cosine of two translations' glosses, against that of their use
    LINK = 0.2  # the mean similarity at which translations form a group
    SAME = 0.42  # the cosine at which two groups are one sense
    IN_PASSING = 0.7  # the strength of a group in which the lexicon never gives the word plainly
    LEAST_STRENGTHS = (0, 0.13, 0.17, 0.2, 0.24, 0.28)  # of each of up to six groups, as a share of the first's
    LEAST_TYPICAL = 0.2  # of a translation that is listed, as a share of its group's best
    MOST_OTHER_MEANINGS, MOST_OF_A_CHARACTER = 3, 4  # that a translation may have before this one is minor

    # Naming
    NOTE = 1.5  # the weight of a word in the meaning's own parentheses, against one of the meaning itself
    OWN_TRANSLATION = 0.3  # the fixed nearness of the group's own words, which would otherwise favour their glosses
    LEAST_NEARNESS = 0.1
    MANY_TRANSLATIONS, UNOFFERED = 8, 0.06  # a word with so many may be the name though no gloss has it: its vote
    FREQUENCY_POWER = 0.15
    NAMES_TRIED = 20
    LONGEST_PHRASE, PHRASES = 60, 3  # of a gloss: characters in each, and how many


# Its English translations are its gloss, and they tell more than the contexts of its pivots do.
CHINESE_WEIGHTING: dict[str, Any] = {"topic": 3.6, "gloss": 9.0, "first_order": 0.15}
