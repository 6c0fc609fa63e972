"""The senses that a user's word stands for: their own, or else WordNet's."""

import re

from topicsig.errors import NotFoundError
from topicsig.lexicon.inventory import choose
from topicsig.lexicon.senses import Sense, headword
from topicsig.lexicon.wordnet import storage as wordnet_storage
from topicsig.table import proposing
from topicsig.workspace import tables
from topicsig.workspace.resources import Resources

_SYNSET = re.compile(r"\d{8}-[nvasr]")
_KEY = re.compile(r"([^%]+)%\d:\d\d:\d\d:.*")


def names_a_synset(term: str) -> bool:
    return bool(_SYNSET.fullmatch(term) or _KEY.fullmatch(term))


def _of_synset(resources: Resources, name: str) -> Sense:
    table = tables.with_senses(resources).senses
    if not (numbers := table.named(name)):
        raise NotFoundError(
            f"WordNet has no {name!r}. Give a synset such as 02012849-n, or a key such as crane%1:05:00::"
        )
    [synset] = wordnet_storage.synsets(resources.database, [table.ids[numbers[0]]]).values()
    word = (key[1].replace("_", " ") if (key := _KEY.fullmatch(name)) else synset.lemmas[0]).lower()
    [group, *_] = (g for g in proposing.groups_of(word, table, fine=True) if table.synsets[g.members[0]] == numbers[0])
    return proposing.as_sense(word, group, table, table.keys[group.members[0]])


def senses_of(resources: Resources, term: str, sense: str | None = None) -> list[Sense]:
    """All of a word's, or the one called `sense`. Either may be one of WordNet's synsets or sense keys."""
    if names_a_synset(term := term.strip()):
        return [_of_synset(resources, term)]
    word = headword(term)
    senses = resources.inventory.all([word]).get(word, [])
    if sense and names_a_synset(sense) and sense not in {each.sense for each in senses}:
        return [_of_synset(resources, sense)]
    if not senses and tables.has_wordnet(resources) and word.isascii():
        table = tables.with_senses(resources).senses
        senses = [proposing.as_sense(word, group, table) for group in proposing.groups_of(word, table)]
    if sense:
        senses = senses or resources.inventory.of(word)
        return [senses[choose([each.sense for each in senses], sense, word)]]
    return senses
