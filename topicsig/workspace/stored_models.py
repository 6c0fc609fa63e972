"""Which of the stored models is in use, and whether it is current."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple, Self

from topicsig.errors import NotFoundError, OutdatedError
from topicsig.lexicon.inventory import choose
from topicsig.lexicon.senses import headword, is_fingerprint_of
from topicsig.methods import table as methods
from topicsig.models.model import Model
from topicsig.models.storage import Listing, delete_models, list_models, load_model
from topicsig.workspace import tables
from topicsig.workspace.resources import Resources, as_list


class Trained(NamedTuple):
    word: str
    method: str
    senses: list[str]
    examples: int  # Chinese contexts, or labelled instances
    adapted: int  # unlabelled occurrences

    @classmethod
    def of(cls, model: Model) -> Self:
        examples = model.settings.get("examples") or sum(signature.contexts for signature in model.signatures)
        return cls(model.word, model.method, model.senses, examples, model.settings.get("adapted", 0))


def no_model(word: str, method: str | None) -> NotFoundError:
    labelled = method not in (None, *methods.UNLABELLED)
    command = ("learn GOLD" if labelled else f"train {word}") + (f" --method {method}" if method else "")
    return NotFoundError(f"{word!r} has no {method or 'trained'} model. Run: topicsig {command}")


def in_use(resources: Resources, method: str | None, words: str | Iterable[str] = ()) -> dict[str, Listing]:
    """Each word's newest labelled model or, if it has none, its newest."""
    methods.check(method)
    wanted = list(map(headword, as_list(words)))
    listings = sorted(list_models(resources.database, wanted or None), key=lambda listing: listing.labelled)
    chosen = {listing.word: listing for listing in listings if method in (None, listing.method)}
    if missing := [word for word in wanted if word not in chosen]:
        raise no_model(missing[0], method)
    return chosen


def is_current(resources: Resources, listing: Listing) -> bool:
    word = listing.word
    return listing.labelled or is_fingerprint_of(listing.inventory, resources.inventory.all([word]).get(word, []))


def load(resources: Resources, listing: Listing, signatures: bool = True) -> Model:
    with resources.database.transaction():
        model = load_model(resources.database, listing, partial(tables.stored, resources), signatures)
        if not is_current(resources, listing._replace(inventory=model.inventory)):
            raise OutdatedError(
                f"The senses of {listing.word!r} have changed since it was trained. "
                f"Run: topicsig train {listing.word} --method {listing.method}"
            )
    return model


def sense_names(resources: Resources, listing: Listing, sense: str | None = None) -> list[str]:
    """A model's senses, or only the one that a user calls `sense`."""
    names = load(resources, listing, signatures=False).senses
    return [names[choose(names, sense, listing.word)]] if sense else names


def models(resources: Resources) -> list[dict[str, object]]:
    """Each stored model, oldest first, and whether its senses are still the word's."""
    return [
        {"word": each.word, "method": each.method, "labelled": each.labelled, "current": is_current(resources, each)}
        for each in list_models(resources.database)
    ]


def remove_models(resources: Resources, word: str, method: str | None = None) -> None:
    """Delete a word's models, or those of one method. Its senses and labels stay."""
    [word] = in_use(resources, method, word)
    database = resources.database
    delete_models(database, [each for each in list_models(database, [word]) if method in (None, each.method)])
