"""The public `Workspace`. Each module here is one part of it: plain functions on the shared `Resources`."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, Self

from topicsig.progress import Progress
from topicsig.settings import Settings
from topicsig.workspace import (
    concordance,
    corpus,
    correcting,
    counting,
    dictionaries,
    english_contexts,
    evaluating,
    harvesting,
    inspecting,
    inventory,
    learning,
    proposing,
    stored_models,
    tagging,
    training,
)
from topicsig.workspace.resources import Resources


def _method[**Arguments, Result](
    part: Callable[Concatenate[Resources, Arguments], Result],
) -> Callable[Concatenate[Workspace, Arguments], Result]:
    """A part's function as a method, with its own signature and docstring."""

    @wraps(part)
    def method(self: Workspace, /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        return part(self.resources, *arguments, **keywords)

    return method


class Workspace:
    """Corpora, a lexicon, senses and models, on one of the two stacks.

    `Workspace()` is set up by the `TOPICSIG_*` variables. Keyword arguments, named like the fields of
    `Settings`, override them. Nothing is opened until it is needed. Threads may share a workspace.
    """

    def __init__(self, settings: Settings | None = None, *, progress: Progress | None = None, **overrides: Any) -> None:
        self.settings = replace(settings, **overrides) if settings else Settings.from_environment(**overrides)
        self.resources = Resources(self.settings, progress or Progress())

    @property
    def progress(self) -> Progress:
        return self.resources.progress

    @progress.setter
    def progress(self, progress: Progress) -> None:
        self.resources.progress = progress

    ingest = _method(corpus.ingest)
    ingest_texts = _method(corpus.ingest_texts)
    corpora = _method(corpus.corpora)
    remove_corpus = _method(corpus.remove_corpus)
    status = _method(corpus.status)
    repair = _method(corpus.repair)
    harvest = _method(harvesting.harvest)
    contexts = _method(concordance.contexts)
    count_contexts = _method(counting.count_contexts)
    collocations = _method(concordance.collocations)
    english_contexts = _method(english_contexts.english_contexts)

    import_lexicon = _method(dictionaries.import_lexicon)
    download_lexicon = _method(dictionaries.download_lexicon)
    lookup = _method(dictionaries.lookup)

    senses = _method(inventory.senses)
    count_senses = _method(inventory.count_senses)
    set_senses = _method(inventory.set_senses)
    import_senses = _method(inventory.import_senses)
    merge_senses = _method(inventory.merge_senses)
    rename_sense = _method(inventory.rename_sense)
    drop_senses = _method(inventory.drop_senses)
    restore_senses = _method(inventory.restore_senses)
    propose_senses = _method(inventory.propose_senses)
    ambiguous_nouns = _method(proposing.ambiguous_nouns)

    train = _method(training.train)
    train_all = _method(tagging.train_all)
    learn = _method(learning.learn)
    correct = _method(correcting.correct)
    labels = _method(learning.labels)
    remove_labels = _method(learning.remove_labels)
    models = _method(stored_models.models)
    remove_models = _method(stored_models.remove_models)
    signature = _method(inspecting.signature)
    training_contexts = _method(inspecting.training_contexts)

    tagger = _method(tagging.tagger)
    disambiguate = _method(tagging.disambiguate)
    export = _method(tagging.export)
    evaluate = _method(evaluating.evaluate)
    compare_feature_sets = _method(evaluating.compare_feature_sets)

    def close(self) -> None:
        """Close the connections. They open again if the workspace is used again."""
        self.resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
