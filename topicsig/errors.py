"""Every failure that a user can mend. A message is one line, and says what to do."""

from typing import Any


class TopicsigError(Exception):
    """The root of this package's errors."""


class UsageError(TopicsigError):
    """An argument that cannot be right, whatever is stored."""


class SenseError(UsageError):
    """One field of one sense cannot be right."""

    def __init__(self, sense: str, field: str, message: str) -> None:
        super().__init__(message)
        self.sense, self.field = sense, field


class InputError(TopicsigError):
    """A file or text that cannot be read."""


class StackError(TopicsigError):
    """The index or the store failed, or gave only part of an answer."""


class NotFoundError(TopicsigError):
    """A corpus, word, sense or model that is not there."""


class OutdatedError(NotFoundError):
    """A model that was trained for senses that its word no longer has."""


class TrainingError(TopicsigError):
    """A word that the corpora and the lexicon cannot teach."""


class PartialError(TopicsigError):
    """A job did all that it could, but not all that was asked. `result` is what it would have returned."""

    def __init__(self, problems: list[str], result: Any) -> None:
        super().__init__(problems, result)
        self.problems, self.result = problems, result

    def __str__(self) -> str:
        return "\n".join(self.problems)
