"""Training words in this process or, where they are many, in worker processes. Workers only read."""

from collections.abc import Callable, Collection, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import NamedTuple

from topicsig.errors import TrainingError
from topicsig.lexicon.senses import Sense
from topicsig.methods import table as methods
from topicsig.methods.training_data import Options
from topicsig.models.model import Model
from topicsig.progress import Progress
from topicsig.settings import Settings
from topicsig.support.ahead import one_blas_thread
from topicsig.support.processes import enough_workers, in_order
from topicsig.text.occurrences import Instance
from topicsig.workspace.resources import Resources
from topicsig.workspace.training_data import StoredData

WORDS_PER_WORKER = 15  # fewer do not repay its start
_MOST_WORKERS = 6  # each takes 0.5 GB


class Job(NamedTuple):
    """One word to train."""

    senses: Sequence[Sense]
    methods: Sequence[tuple[str, Options]]
    unlabelled: Sequence[Instance] = ()


Outcome = list[Model] | TrainingError
_Sent = tuple[Outcome, list[bool], list[str]]  # from a worker: whether each model had the table, and the warnings


class _Warnings(Progress):
    def __init__(self) -> None:
        self.messages: list[str] = []

    def warn(self, message: str) -> None:
        self.messages.append(message)


def _train(data: StoredData, job: Job) -> Outcome:
    try:
        return [
            model
            for name, options in job.methods
            for model in methods.train(name, job.senses, data, options, job.unlabelled)
        ]
    except TrainingError as error:
        return error


def _worker(settings: Settings) -> Callable[[Job], _Sent]:
    warnings = _Warnings()
    data = StoredData(Resources(settings, warnings), builds=False)

    def work(job: Job) -> _Sent:
        warnings.messages = []
        if isinstance(outcome := _train(data, job), Exception):
            return outcome, [], warnings.messages
        return [replace(model, table=None) for model in outcome], [bool(m.table) for m in outcome], warnings.messages

    return work


def train_all[Ticket](
    jobs: Iterable[tuple[Ticket, Job]], data: StoredData, used: Collection[str], words: int, workers: int | None
) -> Generator[tuple[Ticket, Outcome]]:
    """Each job's models, or why it has none, in order. `used` names their methods, and `words` counts them."""
    table = [methods.UNLABELLED[name] for name in used]
    if not workers:
        alone = words < 2 * WORDS_PER_WORKER or not table or any(method.uses_every_core for method in table)
        enough = enough_workers(waiting=data.settings.stack == "server")
        workers = 1 if alone else min(enough, words // WORDS_PER_WORKER, _MOST_WORKERS)
    if workers == 1:
        yield from ((ticket, _train(data, job)) for ticket, job in jobs)
        return
    if any(method.needs_space for method in table):
        data.table()  # built here, once
    with one_blas_thread(), closing(in_order(jobs, partial(_worker, data.settings), workers)) as results:
        for ticket, (outcome, shared, warnings) in results:
            for message in warnings:
                data.warn(message)
            for model in compress(outcome, shared) if isinstance(outcome, list) else ():
                model.table = data.table()
            yield ticket, outcome
