"""Word sense disambiguation for English, learned from Chinese corpora with no labelled data.

Names are imported when they are first used, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from topicsig.errors import (
    InputError,
    NotFoundError,
    PartialError,
    StackError,
    TopicsigError,
    TrainingError,
    UsageError,
)
from topicsig.progress import Progress

if TYPE_CHECKING:
    from topicsig.corpus.contexts import Filters
    from topicsig.lexicon.senses import Sense
    from topicsig.methods.training_data import Options
    from topicsig.settings import Settings
    from topicsig.tagging.answers import Answer
    from topicsig.tagging.model_file import load
    from topicsig.tagging.tagger import Tagger
    from topicsig.text.occurrences import Instance
    from topicsig.workspace import Workspace
    from topicsig.workspace.inspecting import as_senseval

_MODULES = {
    "Answer": "tagging.answers",
    "Filters": "corpus.contexts",
    "Instance": "text.occurrences",
    "Options": "methods.training_data",
    "Sense": "lexicon.senses",
    "Settings": "settings",
    "Tagger": "tagging.tagger",
    "Workspace": "workspace",
    "as_senseval": "workspace.inspecting",
    "load": "tagging.model_file",
}
__all__ = [
    "Answer",
    "Filters",
    "InputError",
    "Instance",
    "NotFoundError",
    "Options",
    "PartialError",
    "Progress",
    "Sense",
    "Settings",
    "StackError",
    "Tagger",
    "TopicsigError",
    "TrainingError",
    "UsageError",
    "Workspace",
    "as_senseval",
    "load",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'topicsig' has no attribute {name!r}")
    return getattr(import_module(f"topicsig.{_MODULES[name]}"), name)
