"""Making models with no labels."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing

from topicsig.errors import InputError, PartialError, TrainingError, UsageError
from topicsig.evaluation import gold
from topicsig.files.folders import as_paths
from topicsig.files.text import Location, open_text
from topicsig.lexicon.senses import headword
from topicsig.methods import table as methods
from topicsig.methods.training_data import Options
from topicsig.models import label_storage
from topicsig.models.model import Model
from topicsig.models.storage import list_models, save_model
from topicsig.support.processes import check_workers
from topicsig.workspace import tables
from topicsig.workspace.learning import learn_again
from topicsig.workspace.proposing import senses_or_proposal
from topicsig.workspace.resources import Resources, as_list
from topicsig.workspace.stored_models import Trained
from topicsig.workspace.training_data import StoredData
from topicsig.workspace.workers import Job, train_all


def read_vocabulary(path: Location, encoding: str | None = None) -> list[str]:
    """The first cell of each line. Lines that start with `#` are left out."""
    with open_text(path, encoding) as file:
        cells = [re.split("[\t,;]", line)[0].strip().strip('"') for line in file.rows()]
        words = [cell for cell in cells if cell and not cell.startswith("#")]
        if not words:
            raise InputError("has no words. Put one on each line.")
    return words


def _store(resources: Resources, data: StoredData, model: Model) -> None:
    """With it, any model that the word's labels build on it."""
    database = resources.database
    labelled = [listing for listing in list_models(database, [model.word]) if listing.labelled]
    instances = [label.instance for label in label_storage.load(database, [model.word])] if labelled else []
    learned = learn_again(resources, data, instances, [model], every=False) if instances else []
    with database.transaction(write=True):
        save_model(database, model)
        for each in learned:
            save_model(database, each, newest=False)
    if labelled:
        data.warn(
            f"{model.word!r} has labels, so its {labelled[-1].method} model stays in use. "
            f"To go without them, run: topicsig models remove {model.word} --method {labelled[-1].method}"
        )


def train(
    resources: Resources,
    words: str | Iterable[str],
    *,
    method: str = "topical",
    adapt: Location | Iterable[Location] = (),
    encoding: str | None = None,
    options: Options | None = None,
    workers: int | None = None,
) -> list[Trained]:
    """Train English or Chinese words from the corpora, with no labels. A word with no senses gets proposed ones.

    `adapt` names files or folders of unlabelled text from the domain that will be tagged.
    With `encoder`, that also stores a `topical` model which the encoder has taught.
    Many words are shared among `workers` processes, of about 0.5 GB each.
    If some words cannot be trained, the others still are, and then `PartialError` names them.
    """
    from topicsig.methods.adaptation import collect

    methods.module(method, methods.UNLABELLED)  # an unknown method or a missing extra fails before any work
    check_workers(workers)
    data, problems, wanted = StoredData(resources), [], []
    for word in as_list(words):
        try:
            wanted.append(headword(word))
        except UsageError as error:
            problems.append(str(error))
    wanted = list(dict.fromkeys(wanted))
    paths = as_paths(adapt)
    unlabelled = collect(gold.unlabelled_text(paths, encoding), wanted) if paths and wanted else {}
    if not tables.has_wordnet(resources):
        resources.search()
    trained: list[Trained] = []
    failed: dict[str, Exception] = {}

    def jobs() -> Iterator[tuple[str, Job]]:
        for word in wanted:
            resources.progress.advance("Training", len(trained) + len(failed), len(wanted))
            if paths and not unlabelled[word]:
                data.warn(f"{word!r} is not in the text to adapt to, so it is trained without.")
            try:
                senses = senses_or_proposal(resources, word, data)
                yield word, Job(senses, [(method, options or Options())], unlabelled.get(word, ()))
            except TrainingError as error:
                failed[word] = error

    with closing(train_all(jobs(), data, [method], len(wanted), workers)) as outcomes:
        for word, outcome in outcomes:
            if isinstance(outcome, Exception):
                failed[word] = outcome
            else:
                for model in outcome:
                    _store(resources, data, model)
                trained.append(Trained.of(outcome[-1]))
    resources.progress.advance("Training", len(wanted), len(wanted))
    if problems := problems + [str(failed[word]) for word in wanted if word in failed]:
        raise PartialError(problems, trained)
    return trained
