"""Reading and changing the senses of words."""

from collections.abc import Iterable, Sequence
from functools import cache, reduce
from typing import Any

from topicsig.corpus.terms import LONGEST_TERM
from topicsig.errors import UsageError
from topicsig.files.text import Location
from topicsig.language import chinese, language_of
from topicsig.lexicon.inventory import choose
from topicsig.lexicon.senses import Sense, checked_together, headword, merged, read_senses
from topicsig.workspace.changes import Change, change_senses
from topicsig.workspace.proposing import propose
from topicsig.workspace.resources import Resources, as_list
from topicsig.workspace.training_data import StoredData


def senses(resources: Resources, words: str | Iterable[str] = ()) -> list[Sense]:
    """The senses of these words, or of all."""
    groups = [resources.inventory.of(word) for word in as_list(words)] or resources.inventory.all().values()
    return [sense for group in groups for sense in group]


def count_senses(resources: Resources, senses: Iterable[Sense]) -> list[dict[str, Any]]:
    """Each sense as a row, with its number of contexts and each translation's."""
    search = resources.search() if resources.corpora.select() else None
    counted = cache(lambda terms: search.count_contexts(terms) if search else 0)

    def count(sense: Sense, terms: Sequence[str]) -> int:
        searchable = tuple(term for term in terms if len(term) <= LONGEST_TERM)  # a store of format 2 took any
        return counted((sense.word,) if language_of(sense.word) is chinese else searchable)

    return [
        sense._asdict()
        | {"contexts": count(sense, sense.translations)}
        | {"counts": {term: count(sense, [term]) for term in sense.translations if chinese.has_chinese(term)}}
        for sense in senses
    ]


def set_senses(resources: Resources, senses: Iterable[Sense], *, train: bool = True) -> list[Sense]:
    """Replace the senses of these senses' words.

    A trained word is trained again in the same step. If that fails it stays as it was, and `PartialError` names it.
    With `train=False` its senses change all the same, and it has no answers until it is trained.
    """
    grouped = checked_together(sense._replace(proposed=False) for sense in senses)
    return change_senses(resources, [Change(word, own) for word, own in grouped.items()], train)


def import_senses(
    resources: Resources, path: Location, *, encoding: str | None = None, train: bool = True
) -> list[Sense]:
    """Replace the senses of the words in a sense file, as `set_senses` does."""
    return set_senses(resources, read_senses(path, encoding), train=train)


def _edit(resources: Resources, word: str, names: Sequence[str], into: str | None, train: bool) -> list[Sense]:
    """Make the named senses one, called `into`; or, with None, drop them. The senses become the user's own."""
    held = resources.inventory.of(word)
    word = held[0].word
    chosen = list(dict.fromkeys(choose([sense.sense for sense in held], name, word) for name in names))
    kept = [sense for position, sense in enumerate(held) if position not in chosen]
    if into is not None:
        one = reduce(merged, [held[position] for position in chosen])
        kept.insert(min(chosen), one._replace(sense=into or one.sense))
    kept = checked_together(sense._replace(proposed=False) for sense in kept).get(word, [])
    new_names = {} if into is None else {held[position].sense: kept[min(chosen)].sense for position in chosen}
    return change_senses(resources, [Change(word, kept, new_names)], train and bool(kept))


def merge_senses(
    resources: Resources, word: str, names: Sequence[str], into: str = "", *, train: bool = True
) -> list[Sense]:
    """Make several senses one, named `into` or else like the first. Their labels follow."""
    if len(as_list(names)) < 2:
        raise UsageError("Name at least two senses to merge.")
    return _edit(resources, word, names, into, train)


def rename_sense(resources: Resources, word: str, name: str, new_name: str) -> list[Sense]:
    """Give a sense another name, in its models and labels too."""
    return _edit(resources, word, [name], new_name, True)


def drop_senses(resources: Resources, word: str, names: str | Iterable[str], *, train: bool = True) -> list[Sense]:
    """Remove these senses of a word, and return the others."""
    return _edit(resources, word, as_list(names), None, train)


def restore_senses(resources: Resources, word: str, *, train: bool = True) -> list[Sense]:
    """Undo the last change to a word's senses, and to its labels' names. Doing it twice redoes the change."""
    previous = resources.inventory.previous(word)
    return change_senses(resources, [Change(previous[0].word, previous, undoes=True)], train)


def propose_senses(resources: Resources, word: str, *, source: str = "lexicon") -> list[Sense]:
    """Group a word's translations into senses. They are stored, unless the word has senses of your own."""
    word = headword(word)
    proposed = propose(resources, word, StoredData(resources), source)
    if all(sense.proposed for sense in resources.inventory.all([word]).get(word, [])):
        change_senses(resources, [Change(word, proposed)], True)
    else:
        resources.progress.warn(f"{word!r} keeps your own senses. To take these, drop yours and propose again.")
    return proposed
