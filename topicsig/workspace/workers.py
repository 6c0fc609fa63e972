"""Training words in this process or, where they are many, in worker processes. Workers only read."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from functools import partial

from topicsig.errors import TrainingError
from topicsig.lexicon.senses import Sense
from topicsig.models import methods
from topicsig.models.material import Options
from topicsig.models.model import Model
from topicsig.models.occurrences import Instance
from topicsig.processes import enough_workers, in_order
from topicsig.progress import Progress
from topicsig.settings import Settings
from topicsig.workspace.material import StoredMaterial
from topicsig.workspace.tagging import Tagging

WORDS_PER_WORKER = 15  # fewer do not repay its start
_MOST_WORKERS = 6  # each takes 0.5 GB

Job = tuple[Sequence[Sense], Sequence[Instance]]  # a word's senses, and its unlabelled occurrences
Outcome = Model | TrainingError


class _Warnings(Progress):
    def __init__(self) -> None:
        self.messages: list[str] = []

    def warn(self, message: str) -> None:
        self.messages.append(message)


def _train(material: StoredMaterial, method: str, options: Options, job: Job) -> Outcome:
    try:
        return methods.train(method, job[0], material, options, job[1])
    except TrainingError as error:
        return error


def _worker(settings: Settings, method: str, options: Options) -> Callable[[Job], tuple[Outcome, list[str]]]:
    warnings = _Warnings()
    material = StoredMaterial(Tagging(settings, progress=warnings), builds=False)

    def work(job: Job) -> tuple[Outcome, list[str]]:
        warnings.messages = []
        return _train(material, method, options, job), warnings.messages

    return work


def worker_count(method: str, words: int) -> int:
    if method == "encoder" or words < 2 * WORDS_PER_WORKER:  # an encoder uses every core by itself
        return 1
    return min(enough_workers(), words // WORDS_PER_WORKER, _MOST_WORKERS)


def train_all(
    jobs: Iterable[tuple[str, Job]], material: StoredMaterial, method: str, options: Options, workers: int
) -> Generator[tuple[str, Outcome], None, None]:
    """Each word with its model, or with why it has none, in the jobs' order."""
    if workers == 1:
        yield from ((word, _train(material, method, options, job)) for word, job in jobs)
        return
    if method != "context-group":
        material.bridge()  # built here, once
    with closing(in_order(jobs, partial(_worker, material.settings, method, options), workers)) as results:
        for word, (outcome, warnings) in results:
            for message in warnings:
                material.warn(message)
            yield word, outcome
