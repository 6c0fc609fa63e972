"""Labelled examples, and the models learned from them."""

from collections.abc import Iterable, Sequence

from topicsig.errors import NotFoundError, TrainingError
from topicsig.evaluation import gold
from topicsig.files.text import Location
from topicsig.lexicon.inventory import choose
from topicsig.lexicon.senses import headword
from topicsig.methods import table as methods
from topicsig.methods.training_data import Options
from topicsig.models import label_storage
from topicsig.models.model import Model
from topicsig.models.storage import delete_models, list_models, load_settings, save_model
from topicsig.support.grouping import by_word
from topicsig.text.occurrences import Instance
from topicsig.workspace.resources import Resources, as_list
from topicsig.workspace.stored_models import Trained
from topicsig.workspace.training_data import StoredData


def learn(
    resources: Resources,
    examples: gold.Gold | None = None,
    *,
    method: str = "linear",
    key: Location | None = None,
    encoding: str | None = None,
    options: Options | None = None,
) -> list[Trained]:
    """Add labelled files, folders or `Instance`s to the stored labels, and learn their words from all of those.

    A label for an occurrence that has one replaces it. In a CoarseWSD folder, the training split is read.
    With no `examples`, every word that has labels is learned again.
    """
    methods.module(method, methods.LABELLED)
    database, data, trained = resources.database, StoredData(resources), []
    if examples is None:
        groups: dict[str, list[Instance]] = {word: [] for word in sorted(label_storage.words(database))}
        if not groups:
            raise NotFoundError("No labels are stored. Run: topicsig learn GOLD")
    else:
        groups = by_word(map(label_storage.storable, gold.load(examples, "train", key, encoding, data.warn)))
    for word, given in groups.items():
        stored = label_storage.load(database, [word])
        if not stored:
            _spare_unstored_labels(resources, word, method, len(given))
        again = {instance[:4] for instance in given}
        kept = [label.instance for label in stored if label.instance[:4] not in again]
        model = methods.learn(method, kept + given, data, options or Options())
        with database.transaction(write=True):
            label_storage.remove(database, [label for label in stored if label.instance[:4] in again])
            label_storage.add(database, given)
            save_model(database, model)
        trained.append(Trained.of(model))
        resources.progress.advance("Learning", len(trained), len(groups))
    return trained


def _spare_unstored_labels(resources: Resources, word: str, method: str, count: int) -> None:
    """A store of format 2 kept no labels, so a model may be all that is left of them."""
    for listing in list_models(resources.database, [word]):
        if listing.labelled and (before := load_settings(resources.database, listing)["examples"]) > count:
            raise TrainingError(
                f"{word!r} was learned from {before:,} labels that are not stored, and {count:,} would take their "
                f"place. Name their file too, or first run: topicsig models remove {word} --method {listing.method}"
            )


def learn_again(
    resources: Resources, data: StoredData, instances: Sequence[Instance], drafts: Sequence[Model], every: bool
) -> list[Model]:
    """A word's labelled models anew: `every` one, or those that build on one of its `drafts`. Nothing is stored."""
    database, bases = resources.database, {model.method for model in drafts if not model.labelled}
    with data.seeing(drafts):
        return [
            methods.learn(each.method, instances, data, methods.options_of(load_settings(database, each)))
            for each in list_models(database, [instances[0].word])
            if each.labelled and (every or methods.BUILDS_ON.get(each.method) in bases)
        ]


def labels(resources: Resources, words: str | Iterable[str] = ()) -> list[Instance]:
    """The stored labels of these words, or of all."""
    wanted = list(map(headword, as_list(words))) or sorted(label_storage.words(resources.database))
    return [label.instance for label in label_storage.load(resources.database, wanted)]


def remove_labels(
    resources: Resources, word: str, *, sense: str | None = None, ids: str | Iterable[str] = ()
) -> list[Instance]:
    """Delete a word's labels, or those of one sense or with these ids, and return them.

    Its labelled models are learned again from the rest, or deleted if none is left.
    """
    database, word, ids = resources.database, headword(word), as_list(ids)
    stored = label_storage.load(database, [word])
    if stored and sense:
        names = sorted({name for label in stored for name in label.instance.senses})
        sense = names[choose(names, sense, word)]
    gone = {
        label.number: label
        for label in stored
        if (not sense or sense in label.instance.senses) and (not ids or label.instance.id in ids)
    }
    if not gone:
        raise NotFoundError(f"{word!r} has no such label. See: topicsig labels export {word}")
    rest = [label.instance for label in stored if label.number not in gone]
    models = learn_again(resources, StoredData(resources), rest, (), every=True) if rest else []
    with database.transaction(write=True):
        label_storage.remove(database, gone.values())
        if not rest:
            delete_models(database, [listing for listing in list_models(database, [word]) if listing.labelled])
        for model in models:
            save_model(database, model, newest=False)
    return [label.instance for label in gone.values()]
