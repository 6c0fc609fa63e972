"""Senses for words that have none."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from topicsig.errors import NotFoundError, TrainingError, UsageError
from topicsig.language import chinese, english, language_of
from topicsig.language.classes import NOUN
from topicsig.lexicon.entries import meanings
from topicsig.lexicon.senses import Sense, checked_together
from topicsig.lexicon.wordnet.storage import NO_WORDNET
from topicsig.support.grouping import by_word
from topicsig.table import proposing as from_wordnet
from topicsig.workspace import tables
from topicsig.workspace.resources import Resources
from topicsig.workspace.training_data import StoredData

SOURCES = ("lexicon", "wordnet", "dictionary")
_BETTER = "With WordNet, proposed senses have glosses and miss less. Run: topicsig lexicon download"
_UNLIKE = 0.2  # the highest cosine with any of WordNet's groups that a sense of the dictionary's own may have
_MINOR_SENSE = 0.1  # a second sense with less of the first one's frequency does not compete with it


def _from_dictionary(resources: Resources, word: str, data: StoredData) -> list[Sense]:
    from topicsig.signatures import proposal
    from topicsig.signatures.synsets import with_synsets

    usages = data.usages(word)
    entries = resources.lexicon.entries({usage.word for usage in usages})
    grouped = proposal.propose(usages, data.bilingual(), by_word(entries)) if usages else []
    return with_synsets(grouped, [entry for entry in resources.lexicon.entries([word]) if entry.synset], entries)


def _dictionarys_own(
    resources: Resources, word: str, data: StoredData, groups: Sequence[from_wordnet.Group]
) -> list[Sense]:
    """Senses that WordNet lacks, where the corpus bears them out."""
    from topicsig.signatures import proposal

    table, bilingual, usages = data.table(), data.bilingual(), data.usages(word)
    in_chinese = table.lemmas(chinese.CODE)
    centres = np.array([from_wordnet.centre(group, table.senses) for group in groups])
    taken = {term for group in from_wordnet.groups_of(word, table.senses) for term in group.translations}

    def is_new(terms: Sequence[str]) -> bool:
        common = bilingual.frequency(terms[0]) >= proposal.WELL_ATTESTED and len(terms[0]) > 1
        return common and taken.isdisjoint(terms) and (centres @ in_chinese.direction(terms)).max() < _UNLIKE

    found = []
    if any(not usage.others and not usage.is_verb and is_new([usage.word]) for usage in usages):
        found = [s._replace(synset="") for s in _from_dictionary(resources, word, data) if is_new(s.translations)][:1]
    for usage in proposal.names_of(usages, bilingual)[:1]:
        gloss = f"{usage.meaning.text} ({usage.meaning.note})".removesuffix(" ()")
        found.append(Sense(word, f"{word}%company", [usage.word], gloss, proposed=True, pos="name"))
    return found


def _from_groups(resources: Resources, word: str, data: StoredData) -> list[Sense]:
    table = data.table().senses
    if not (groups := from_wordnet.everyday_groups(word, table, data.bilingual().frequency)):
        return []
    more = _dictionarys_own(resources, word, data, groups)
    typical = float(np.median([group.frequency for group in groups]))
    nouns = [group for group in groups if group.pos == NOUN][: from_wordnet.MOST_SENSES[NOUN] - len(more)]
    groups = nouns + [group for group in groups if group.pos != NOUN]
    senses = [from_wordnet.as_sense(word, group, table) for group in groups]
    more = [sense for sense in more if sense.sense not in {each.sense for each in senses}]
    return from_wordnet.with_priors(senses + more, [group.frequency for group in groups] + [typical] * len(more))


def _from_synsets(resources: Resources, word: str, data: StoredData) -> list[Sense]:
    """A sense for each synset. A store of format 2 has WordNet's synsets among its entries."""
    from topicsig.signatures.synsets import from_synsets

    if tables.has_wordnet(resources):
        table = data.table().senses
        groups = from_wordnet.groups_of(word, table, fine=True)
        return [
            from_wordnet.as_sense(word, g, table, f"{word}%{table.ids[table.synsets[g.members[0]]]}") for g in groups
        ]
    if not (synsets := [entry for entry in resources.lexicon.entries([word]) if entry.synset]):
        raise NotFoundError(NO_WORDNET)
    return from_synsets(word, synsets, resources.lexicon.synset_members(e.synset for e in synsets), data.bilingual())


def _for_chinese(resources: Resources, word: str, data: StoredData) -> list[Sense]:
    from topicsig.signatures import chinese_senses, proposal

    entries = resources.lexicon.entries([word])
    plain = {
        meaning.text
        for entry in entries
        for meaning in meanings(entry)
        if meaning.text.isalpha() and meaning.text.isascii()
    }
    usages = (
        usage for text in sorted(plain) for usage in proposal.names_of(data.usages(text.lower()), data.bilingual())
    )
    names = resources.lexicon.entries(usage.word for usage in usages if word in usage.word and word != usage.word)
    return chinese_senses.propose(
        word, entries, names, lambda text: data.table().lemmas(english.CODE).direction(english.content_lemmas(text))
    )


def propose(resources: Resources, word: str, data: StoredData, source: str = "lexicon") -> list[Sense]:
    if source not in SOURCES:
        raise UsageError(f"Unknown source {source!r}. Choose from: {', '.join(SOURCES)}.")
    if not (has_wordnet := tables.has_wordnet(resources)):
        resources.search()
    if language_of(word) is chinese:
        senses = _for_chinese(resources, word, data)
    elif source == "wordnet":
        senses = _from_synsets(resources, word, data)
    else:
        senses = _from_groups(resources, word, data) if has_wordnet and source == "lexicon" else []
        senses = senses or _from_dictionary(resources, word, data)
        if senses and not has_wordnet:
            data.warn(_BETTER)
    if not senses:
        raise TrainingError(
            f"The {source} has no translation of {word!r} that is in the corpora. Check the spelling, "
            "ingest more text, or give its senses with: topicsig senses import FILE"
        )
    return checked_together(senses)[word]


def _needs_proposal(held: list[Sense]) -> bool:
    """A word with one proposed sense is looked at again: the corpora may have grown."""
    return len(held) < 2 and all(sense.proposed for sense in held)


def _store_first_proposal(resources: Resources, senses: list[Sense]) -> None:
    word = senses[0].word
    with resources.database.transaction(write=True):
        if _needs_proposal(resources.inventory.all([word]).get(word, [])):
            resources.inventory.put({word: senses})


def senses_or_proposal(resources: Resources, word: str, data: StoredData) -> list[Sense]:
    if _needs_proposal(resources.inventory.all([word]).get(word, [])):
        _store_first_proposal(resources, propose(resources, word, data))
    return resources.inventory.of(word)


def _competing_in_the_dictionary(resources: Resources, data: StoredData) -> Iterator[str]:
    from topicsig.signatures.proposal import frequent_nouns

    bilingual = data.bilingual()
    for word in frequent_nouns(bilingual, data.concepts):
        try:
            senses = resources.inventory.all([word]).get(word) or propose(resources, word, data)
        except TrainingError:
            continue
        counts = sorted((sum(map(bilingual.frequency, sense.translations)) for sense in senses), reverse=True)
        if len(senses) > 1 and counts[1] >= _MINOR_SENSE * counts[0]:
            _store_first_proposal(resources, senses)
            yield word


def ambiguous_nouns(resources: Resources, count: int) -> list[str]:
    """The commonest nouns whose senses really compete: at least two are well used, and unlike each other."""
    data, found = StoredData(resources), list[str]()
    if tables.has_wordnet(resources):
        nouns = from_wordnet.competing_nouns(data.table().senses)
    else:
        resources.search()
        nouns = _competing_in_the_dictionary(resources, data)
    for word in islice(nouns, count):
        resources.progress.advance("Choosing words", len(found), count)
        found.append(word)
    resources.progress.advance("Choosing words", count, count)
    return found
