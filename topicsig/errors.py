"""Every failure that a user can mend. A message is one line, and says what to do."""

from typing import Any


class TopicsigError(Exception):
    """The root of this package's errors."""


class UsageError(TopicsigError):
    """An argument that cannot be right, whatever is stored."""


class AboutOneSense(TopicsigError):
    """Says which field of which sense is at fault, and what to do there, for a form to show."""

    def __init__(self, message: str, sense: str, field: str, advice: str = "") -> None:
        super().__init__(message, sense, field, advice)
        self.sense, self.field, self.advice = sense, field, advice or message

    def __str__(self) -> str:
        return str(self.args[0])


class SenseError(AboutOneSense, UsageError):
    """A sense that cannot be right."""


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


class UntrainableError(AboutOneSense, TrainingError):
    """A sense that cannot be taught."""


class ConflictError(TrainingError):
    """Someone else has changed what a change was based on."""


class PartialError(TopicsigError):
    """A job did all that it could, but not all that was asked. `result` is what it would have returned."""

    def __init__(self, problems: list[str], result: Any) -> None:
        super().__init__(problems, result)
        self.problems, self.result = problems, result

    def __str__(self) -> str:
        return "\n".join(self.problems)
