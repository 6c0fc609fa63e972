"""All that a reader is shown of a workspace, and of a term that they look up."""

from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple

from topicsig.errors import NotFoundError, TrainingError, UsageError
from topicsig.language import chinese, english, language_of
from topicsig.language.english.morphology import lemmas
from topicsig.lexicon.entries import Entry, meanings
from topicsig.lexicon.senses import Sense, fingerprint, headword
from topicsig.models import label_storage
from topicsig.models.storage import list_models
from topicsig.table.inventory import spelled
from topicsig.workspace import corpus, tables
from topicsig.workspace.inventory import count_senses
from topicsig.workspace.proposing import propose
from topicsig.workspace.resources import Resources
from topicsig.workspace.stored_models import in_use, is_current
from topicsig.workspace.training_data import StoredData

_MOST_ENTRIES = 8


class Overview(NamedTuple):
    passages: int
    words: list[str]  # that have a model
    fields: list[str]  # of the documents
    wordnet: bool
    ready: bool  # whether the shared table is built and current
    problems: list[str]


class LookedUp(NamedTuple):
    word: str | None  # the headword that it is a form of, if it is a word at all
    language: str
    related: list[str]  # a Chinese term's English words, or the other words that an English form may be
    entries: list[Entry]
    senses: list[dict[str, Any]]  # as `count_senses` gives them
    stored: bool  # whether those are the word's own, and not only a proposal
    revision: str  # of its stored senses
    method: str | None  # of the model in use
    current: bool
    labels: dict[str, int]  # for each sense


def overview(resources: Resources) -> Overview:
    status = corpus.status(resources, thorough=False)
    store = resources.corpora
    has_wordnet = tables.has_wordnet(resources)
    fields = sorted({kind.partition("\t")[0] for kind in store.field_kinds(store.select())})
    ready = not (status.passages or has_wordnet) or tables.is_current(resources)
    return Overview(status.passages, sorted(in_use(resources, None)), fields, has_wordnet, ready, status.problems)


def _headwords(resources: Resources, typed: str) -> list[str]:
    """Those that an English form may stand for, the likeliest first. A phrase inflects its first word or its last."""
    first, *rest = words = typed.split()
    forms = [" ".join([*words[:-1], base]) for base, _ in lemmas(words[-1])]
    forms = list(dict.fromkeys([*forms, *(" ".join([base, *rest]) for base, _ in lemmas(first))]))
    forms.sort(key=lambda form: form != typed)
    own = {*resources.inventory.all(forms), *(listing.word for listing in list_models(resources.database, forms))}
    if tables.has_wordnet(resources):
        listed = tables.with_senses(resources).senses.headwords.numbers
        known = [form for form in forms if spelled(form) in listed]
    else:
        known = [form for form in forms if form == " ".join(map(english.lemma, words))]
    return list(dict.fromkeys([*(form for form in forms if form in own), *known])) or [typed]


def _english_words(resources: Resources, term: str, entries: list[Entry]) -> list[str]:
    senses = (sense for own in resources.inventory.all().values() for sense in own)
    found = [sense.word for sense in senses if term in map(chinese.normalise, sense.translations)]
    for meaning in (meaning for entry in entries for meaning in meanings(entry)):
        with suppress(UsageError):
            found.append(english.headword(meaning.text.removeprefix("to ")))
    return list(dict.fromkeys(found))


def _proposal(resources: Resources, word: str) -> list[Sense]:
    if language_of(word) is english and tables.has_wordnet(resources):
        with suppress(TrainingError, NotFoundError):
            return propose(resources, word, StoredData(resources))
    return []


def describe_term(resources: Resources, term: str) -> LookedUp:
    """Nothing is stored. A word with no senses and no labels is shown with WordNet's."""
    try:
        word = headword(term)
    except UsageError:
        return LookedUp(None, language_of(term).CODE, [], [], [], False, "", None, False, {})
    if language_of(word) is chinese:
        entries = resources.lexicon.lookup(word)
        related = _english_words(resources, word, entries)
    else:
        word, *related = _headwords(resources, word)
        entries = resources.lexicon.lookup(word)
    held, listing = resources.inventory.all([word]).get(word, []), in_use(resources, None).get(word)
    labels = Counter(name for label in label_storage.load(resources.database, [word]) for name in label.instance.senses)
    senses = count_senses(resources, held or ([] if listing else _proposal(resources, word)))
    model = listing and listing.method, bool(listing and is_current(resources, listing))
    described = related, entries[:_MOST_ENTRIES], senses, bool(held), fingerprint(held), *model, dict(labels)
    return LookedUp(word, language_of(word).CODE, *described)
