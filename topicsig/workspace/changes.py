"""Changing a word's senses. All its new models are made first, and then one transaction stores everything."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from topicsig.errors import ConflictError, NotFoundError, PartialError, TopicsigError, TrainingError
from topicsig.lexicon.inventory import short_name
from topicsig.lexicon.senses import Sense, fingerprint, is_fingerprint_of
from topicsig.methods import table as methods
from topicsig.methods.training_data import Options
from topicsig.models import label_storage
from topicsig.models.label_storage import Label
from topicsig.models.model import Model
from topicsig.models.storage import Listing, list_models, load_dimensions, load_model, load_settings, save_model
from topicsig.support.grouping import by_word
from topicsig.workspace import tables
from topicsig.workspace.learning import learn_again
from topicsig.workspace.resources import Resources
from topicsig.workspace.training_data import StoredData
from topicsig.workspace.workers import Job, train_all

_CHANGED = "Someone else changed the senses of {!r} meanwhile. Look, and try again."


class Change(NamedTuple):
    word: str
    senses: list[Sense]
    new_names: Mapping[str, str] = {}  # by old name, where the user has said so
    undoes: bool = False  # the last change
    based_on: str | None = None  # the `fingerprint` that the word's senses must still have
    needs: Sequence[str] = ()  # unlabelled methods to train it with, if it has no model of theirs


class _Draft(NamedTuple):
    """A word's new state, less the models that are still to be trained."""

    change: Change
    held: list[Sense]
    renamed: list[Model]
    outdated: list[Listing]
    labels: list[Label]
    relabelled: bool


def new_names(old: Sequence[Sense], new: Sequence[Sense]) -> dict[str, str]:
    """For each name that has gone, the one new name with its short form or, failing that, its translations."""
    fresh = [sense for sense in new if sense.sense not in {each.sense for each in old}]
    found = {}
    for sense in (sense for sense in old if sense.sense not in {each.sense for each in new}):
        fits = [each for each in fresh if short_name(each.sense) == short_name(sense.sense)]
        fits = fits or [each for each in fresh if set(each.translations) == set(sense.translations)]
        if len(fits) == 1:
            found[sense.sense] = fits[0].sense
    return found


def _draft(resources: Resources, change: Change, held: list[Sense], listings: Sequence[Listing]) -> _Draft:
    if change.based_on not in (None, fingerprint(held)):
        raise ConflictError(_CHANGED.format(change.word))
    database, names = resources.database, {**new_names(held, change.senses), **change.new_names}

    def rename(senses: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(names.get(sense, sense) for sense in senses))

    old_labels = label_storage.load(database, [change.word]) if held != change.senses else []
    labels = [
        label.with_senses((change.undoes and label.earlier) or rename(label.instance.senses)) for label in old_labels
    ]
    wanted = fingerprint(change.senses)
    only_names = fingerprint(sense._replace(sense=names.get(sense.sense, sense.sense)) for sense in held) == wanted
    renamed, outdated = [], []
    for listing in listings:
        if names and (listing.labelled or (only_names and is_fingerprint_of(listing.inventory, held))):
            model = load_model(database, listing, partial(tables.stored, resources))
            if len(senses := rename(model.senses)) == len(model.senses):
                dimensions, inventory = load_dimensions(database, listing), model.inventory and wanted
                renamed.append(replace(model, senses=senses, inventory=inventory, dimensions=dimensions))
        elif (
            not listing.labelled
            and listing.inventory != wanted
            and (held != change.senses or not is_fingerprint_of(listing.inventory, held))
        ):
            outdated.append(listing)
    relabelled = [label.instance for label in labels] != [label.instance for label in old_labels]
    return _Draft(change, held, renamed, outdated, labels, relabelled)


def _commit(resources: Resources, data: StoredData, draft: _Draft, trained: Sequence[Model]) -> None:
    database, word = resources.database, draft.change.word
    models = [*draft.renamed, *trained]
    if draft.labels and (draft.relabelled or trained):
        instances = [label.instance for label in draft.labels]
        models += learn_again(resources, data, instances, models, every=draft.relabelled)
    with database.transaction(write=True):
        if resources.inventory.all([word]).get(word, []) != draft.held:
            raise ConflictError(_CHANGED.format(word))
        resources.inventory.put({word: draft.change.senses})
        label_storage.update(database, draft.labels)
        for model in models:
            save_model(database, model, newest=False)


def _failures(resources: Resources, changes: Sequence[Change], train: bool) -> dict[str, TopicsigError]:
    """Make the changes. Returns why each word that stays as it was does so."""
    database, words, data = resources.database, [change.word for change in changes], StoredData(resources)
    with database.transaction():
        held, listings = resources.inventory.all(words), by_word(list_models(database, words))
        involved = listings.keys() | label_storage.words(database) | {c.word for c in changes if c.needs}
    resources.inventory.put({change.word: change.senses for change in changes if change.word not in involved})
    failures, waiting = dict[str, TopicsigError](), [change for change in changes if change.word in involved]

    def job(change: Change) -> tuple[_Draft, Job]:
        draft = _draft(resources, change, held.get(change.word, []), own := listings.get(change.word, []))
        settings = [(each.method, load_settings(database, each)) for each in draft.outdated if train]
        if any(each.get("adapted") for _, each in settings):
            data.warn(f"{change.word!r} was adapted to your text. For its new senses, run `train --adapt` again.")
        wanted = [(method, methods.options_of(each)) for method, each in settings]
        had = {listing.method for listing in own if not listing.labelled}
        return draft, Job(change.senses, wanted + [(method, Options()) for method in change.needs if method not in had])

    used = {listing.method for change in waiting for listing in listings.get(change.word, ()) if not listing.labelled}
    with closing(train_all(map(job, waiting), data, used, len(waiting) * train, None)) as outcomes:
        for number, (draft, outcome) in enumerate(outcomes, 1):
            try:
                if isinstance(outcome, Exception):
                    raise outcome
                _commit(resources, data, draft, outcome)
            except (TrainingError, NotFoundError) as error:
                failures[draft.change.word] = error
            resources.progress.advance("Training", number, len(waiting))
    return failures


def change_senses(resources: Resources, changes: Sequence[Change], train: bool) -> list[Sense]:
    """The new senses. Each word changes whole or not at all."""
    failures = _failures(resources, changes, train)
    senses = [sense for change in changes if change.word not in failures for sense in change.senses]
    if problems := [
        f"{word!r} keeps its senses and models, since the new senses cannot be trained. "
        f"{error} (With --no-train, they are stored all the same.)"
        for word, error in failures.items()
    ]:
        raise PartialError(problems, senses)
    return senses


def change_one_word(resources: Resources, change: Change) -> None:
    """The same, with the error that stopped it as it is."""
    for error in _failures(resources, [change], True).values():
        raise error
