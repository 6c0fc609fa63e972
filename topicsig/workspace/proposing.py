"""Senses for words that have none."""

from topicsig.errors import NotFoundError, TrainingError, UsageError
from topicsig.language import chinese, language_of
from topicsig.lexicon.senses import Sense, checked_together, headword
from topicsig.support.grouping import by_word
from topicsig.workspace.resources import Resources
from topicsig.workspace.training_data import StoredData

SOURCES = ("lexicon", "wordnet")


def english_headword(word: str) -> str:
    if language_of(word := headword(word)) is chinese:
        raise UsageError(f"{word!r} is Chinese. Its senses come from labelled examples: run `topicsig learn GOLD`.")
    return word


def propose(resources: Resources, word: str, data: StoredData, source: str = "lexicon") -> list[Sense]:
    from topicsig.signatures import proposal
    from topicsig.signatures.synsets import from_synsets, with_synsets

    if source not in SOURCES:
        raise UsageError(f"Unknown source {source!r}. Choose from: {', '.join(SOURCES)}.")
    resources.search()
    lexicon = resources.lexicon
    synsets = [entry for entry in lexicon.entries([word]) if entry.synset]
    if source == "wordnet":
        if not synsets:
            raise NotFoundError(
                f"No synset of {word!r} is known. Import Princeton WordNet 3.0 with `topicsig lexicon import`."
            )
        members = lexicon.synset_members(entry.synset for entry in synsets)
        senses = from_synsets(word, synsets, members, data.bridge())
    else:
        usages = data.usages(word)
        entries = lexicon.entries({usage.word for usage in usages})
        grouped = proposal.propose(usages, data.bridge(), by_word(entries)) if usages else []
        senses = with_synsets(grouped, synsets, entries)
    if not senses:
        raise TrainingError(
            f"The {source} has no translation of {word!r} that is in the corpora. Check the spelling, "
            "ingest more text, or give its senses with: topicsig senses import FILE"
        )
    return checked_together(senses)[word]


def _needs_proposal(held: list[Sense]) -> bool:
    """One proposed sense is no inventory, so the word is looked at again: the corpora may have grown."""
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


def ambiguous_nouns(resources: Resources, count: int) -> list[str]:
    """The nouns with two senses or more whose translations are most frequent. Their proposals are stored."""
    from topicsig.signatures.proposal import frequent_nouns

    resources.search()
    data = StoredData(resources)
    found: list[str] = []
    for word in frequent_nouns(data.bridge(), data.concepts):
        if len(found) >= count:
            break
        resources.progress.advance("Proposing senses", len(found), count)
        try:
            senses = resources.inventory.all([word]).get(word) or propose(resources, word, data)
        except TrainingError:
            continue
        if len(senses) > 1:
            _store_first_proposal(resources, senses)
            found.append(word)
    resources.progress.advance("Proposing senses", count, count)
    return found
