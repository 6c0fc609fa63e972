"""What the methods learn from. They reach the index and the store through this alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from topicsig.corpus.contexts import Hit
from topicsig.errors import UsageError
from topicsig.lexicon.concepts import Concept
from topicsig.lexicon.senses import Sense
from topicsig.lexicon.wordnet.records import Synset
from topicsig.models.model import Model
from topicsig.signatures.candidates import Usage
from topicsig.signatures.settings import Gathering, Weighting
from topicsig.table.shared import SharedTable

if TYPE_CHECKING:  # it brings in scipy
    from topicsig.signatures.translation import BilingualSpace
    from topicsig.table.judging import SpaceInTable

FEATURE_SETS = ("A1", "A2", "B1", "B2")


@dataclass(frozen=True)
class Options:
    """None is the method's own default."""

    cap: int | None = None  # contexts for each sense (context-group) or translation (topical)
    window: int | None = None  # words in a context (context-group), or on each side (naive-bayes)
    dimensions: int | None = None  # context-group
    feature_set: str = "A1"  # naive-bayes; "best" chooses by cross-validation
    seed: int = 0  # of the folds
    encoders: Mapping[str, str] = field(default_factory=dict)  # role -> name or folder
    gathering: Gathering = field(default_factory=Gathering)
    weighting: Weighting = field(default_factory=Weighting)

    def __post_init__(self) -> None:
        for name, most in ("cap", 100_000), ("window", 1000), ("dimensions", 10_000):
            if (value := getattr(self, name)) is not None and not 1 <= value <= most:
                raise UsageError(f"--{name} must be from 1 to {most:,}.")
        if self.feature_set not in (*FEATURE_SETS, "best"):
            raise UsageError(f"The feature set must be one of {', '.join(FEATURE_SETS)}, or best.")


class TrainingData(Protocol):
    def fetch(self, terms: Sequence[str], limit: int, clues: Sequence[str] = ()) -> list[Hit]: ...

    def citations(self, hits: Sequence[Hit]) -> list[tuple[str, str]]:
        """Each hit's corpus and source."""

    def parts_of_speech(self, senses: Sequence[Sense]) -> list[str]:
        """Those that each states, or else that the lexicon allows it."""

    def usages(self, word: str) -> list[Usage]: ...

    def concepts(self, words: Iterable[str]) -> dict[str, Concept]: ...

    def bilingual(self) -> BilingualSpace:
        """Its space is empty when no corpus has been ingested."""

    def synsets(self, ids: Iterable[str]) -> dict[str, Synset]: ...

    def table(self) -> SharedTable: ...

    def space_in_table(self) -> SpaceInTable: ...

    def unlabelled(self, word: str, method: str) -> Model | None:
        """The word's unlabelled model of that method, if it has a current one."""

    def warn(self, message: str) -> None: ...
