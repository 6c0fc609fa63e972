"""A trained word."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from topicsig.language.classes import CLASSES
from topicsig.signatures.records import Signature
from topicsig.support.arrays import Floats
from topicsig.table.shared import SharedTable


class Dimension(NamedTuple):
    concept: str
    neighbours: list[int]
    counts: list[int]


@dataclass
class Model:
    """An occurrence's score for each sense is `bias` plus the weights of its features, each times its value.

    `settings["features"]` names how features are taken from text: see `methods.table.scorer_for`. With a `table`,
    each word of the window also weighs its vector there times the start of the sense's row in `vectors`. Where
    `settings["signals"]` lists encoders, their output times the rest of that row is added.
    """

    word: str
    method: str
    senses: list[str]
    settings: dict[str, Any]
    features: list[str]
    weights: Floats  # features by senses
    bias: Floats
    vectors: Floats = field(default_factory=lambda: np.zeros(0))  # senses by dimensions
    signatures: Sequence[Signature] = ()
    synsets: Sequence[str] = ()
    inventory: str = ""  # the fingerprint of its senses; a labelled model has none
    dimensions: Sequence[Dimension] = ()  # stored for people to read, and never loaded
    language: str = "en"
    pos: Sequence[str] = ()  # each sense's parts of speech, with spaces between them; none is any
    glosses: Sequence[str] = ()
    translations: Sequence[Sequence[str]] = ()
    table: SharedTable | None = None

    def __post_init__(self) -> None:
        # The stored types, so that a model answers the same before and after it is saved.
        count = len(self.senses)
        self.weights = np.ascontiguousarray(self.weights, np.float32).reshape(len(self.features), count)
        self.vectors = np.asarray(self.vectors, np.float32).reshape(count, -1)
        self.bias = np.asarray(self.bias, np.float64).reshape(count)
        self.translations = self.translations or [()] * count
        self.signatures = self.signatures or [Signature()] * count
        self.synsets, self.pos, self.glosses = (own or [""] * count for own in (self.synsets, self.pos, self.glosses))

    @cached_property
    def classes(self) -> Floats:
        """1 for each sense and each class of word that it may be."""
        return np.array([[not own or name in own.split() for name in CLASSES] for own in self.pos], np.float32)

    @property
    def labelled(self) -> bool:
        return not self.inventory

    def plus(self, features: Sequence[str], weights: Floats, mixing: Floats | float = 1.0) -> tuple[list[str], Floats]:
        """This model's features and weights, scaled or mixed by a matrix, with more added."""
        rows = {feature: row for row, feature in enumerate(dict.fromkeys([*self.features, *features]))}
        total = np.zeros((len(rows), weights.shape[1]), np.float32)
        total[: len(self.features)] = np.dot(self.weights, mixing)
        total[[rows[feature] for feature in features]] += weights
        return list(rows), total
