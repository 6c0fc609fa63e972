"""Corrections from a reader: of a word's senses, and of one answer."""

from collections.abc import Iterable, Sequence

from topicsig.errors import NotFoundError
from topicsig.lexicon.inventory import choose
from topicsig.lexicon.senses import Sense, checked_together, fingerprint, headword
from topicsig.methods import table as methods
from topicsig.models.storage import Listing, list_models, load_settings
from topicsig.table import proposing
from topicsig.text.occurrences import Instance
from topicsig.workspace import tables
from topicsig.workspace.changes import Change, change_one_word
from topicsig.workspace.learning import learn
from topicsig.workspace.resources import Resources
from topicsig.workspace.stored_models import Trained, sense_names

_LEARNER = "linear"
_BASE = methods.BUILDS_ON[_LEARNER]


def save_and_train(resources: Resources, senses: Iterable[Sense], based_on: str | None) -> None:
    """One word's, whole or not at all. It keeps its methods and its labels, and with no method gets the default."""
    [(word, own)] = checked_together(sense._replace(proposed=False) for sense in senses).items()
    is_trained = any(not listing.labelled for listing in list_models(resources.database, [word]))
    change_one_word(resources, Change(word, own, based_on=based_on, needs=[] if is_trained else [_BASE]))


def _with_wordnets(resources: Resources, word: str, held: list[Sense], name: str) -> tuple[list[Sense], str]:
    """The word's senses with those that it lacks in the named sense's part of speech, and that sense's name there."""
    table = tables.with_senses(resources).senses
    groups = proposing.groups_of(word, table)
    offered = [proposing.as_sense(word, group, table) for group in groups]
    named = [table.ids[number] for number in table.named(name)]
    number = next((n for n, sense in enumerate(offered) if set(named) & set(sense.synset.split())), None)
    if number is None:
        number = choose([sense.sense for sense in offered], name.rpartition("%")[2], word)
    wanted = (named or offered[number].synset.split())[0]
    if own := [sense.sense for sense in held if wanted in sense.synset.split() or sense.sense == offered[number].sense]:
        return held, own[0]
    taken = {synset for sense in held for synset in sense.synset.split()} | {sense.sense for sense in held}
    new = [
        n
        for n, sense in enumerate(offered)
        if n == number
        or (groups[n].pos == groups[number].pos and taken.isdisjoint([sense.sense, *sense.synset.split()]))
    ]
    added = [offered[n] for n in new]
    if all(sense.prior for sense in held):
        added = proposing.with_priors(added, [groups[n].frequency for n in new])
    return checked_together([*held, *added])[word], offered[number].sense


def _known(names: Sequence[str], name: str, word: str) -> str | None:
    try:
        return names[choose(names, name, word)]
    except NotFoundError:
        return None


def correct(resources: Resources, instance: Instance) -> Trained:
    """Store the right sense of one occurrence as a label, and learn its word again without losing its other senses.

    The sense may be one of WordNet's, as `all` names it. Its word then gets WordNet's senses in that part of speech.
    """
    database, word, name = resources.database, headword(instance.word), instance.senses[0]
    listings, held = list_models(database, [word]), resources.inventory.all([word]).get(word, [])
    learned: Listing | None = next((each for each in reversed(listings) if each.labelled), None)
    sense = _known(sense_names(resources, learned), name, word) if learned else None
    if not sense:
        senses, sense = held, _known([each.sense for each in held], name, word)
        if not sense and tables.has_wordnet(resources):
            senses, sense = _with_wordnets(resources, word, held, name)
        if not sense:
            raise NotFoundError(f"{word!r} has no sense {name!r}. Add it to the word's senses first.")
        change_one_word(resources, Change(word, senses, based_on=fingerprint(held), needs=[_BASE]))
    options = methods.options_of(load_settings(database, learned)) if learned else None
    label = instance._replace(word=word, senses=[sense])
    return learn(resources, [label], method=learned.method if learned else _LEARNER, options=options)[0]
