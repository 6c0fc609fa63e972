"""What a model learned, and what it learned from."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from topicsig.errors import NotFoundError
from topicsig.evaluation.formats import senseval
from topicsig.lexicon.inventory import choose
from topicsig.lexicon.senses import Sense, headword
from topicsig.methods.training_data import Options
from topicsig.models.storage import list_models
from topicsig.signatures.records import Signature
from topicsig.signatures.settings import Gathering
from topicsig.text.occurrences import Instance
from topicsig.workspace import tables
from topicsig.workspace.looking_up import names_a_synset, senses_of
from topicsig.workspace.resources import Resources
from topicsig.workspace.stored_models import load, no_model
from topicsig.workspace.training_data import StoredData


class SignatureEntry(NamedTuple):
    word: str
    sense: str
    concept: str  # its English translations
    chinese: str
    weight: float
    count: int  # type: ignore[assignment]


class TrainingContext(NamedTuple):
    """A Chinese passage as an English example of a sense."""

    word: str
    sense: str
    concepts: list[str]  # in the order of the Chinese
    position: int  # how many of them stand before the translation
    text: str
    source: str


def signature(
    resources: Resources, word: str, *, sense: str | None = None, top: int = 20, method: str | None = None
) -> list[SignatureEntry]:
    """The strongest concepts of each sense, or of one, in the word's newest unlabelled model.

    With no such model they are of WordNet's senses. `word` or `sense` may be a synset or a sense key.
    """
    of_wordnet = names_a_synset(word) or names_a_synset(sense or "")
    word = word if of_wordnet else headword(word)
    listings = [each for each in list_models(resources.database, [word]) if method in (None, each.method)]
    if (unlabelled := [each for each in listings if not each.labelled]) and not of_wordnet:
        model = load(resources, unlabelled[-1])
        numbers = [choose(model.senses, sense, word)] if sense else range(len(model.senses))
        found = [(word, model.senses[number], model.signatures[number]) for number in numbers]
    elif (of_wordnet or tables.has_wordnet(resources)) and (senses := senses_of(resources, word, sense)):
        found = [(each.word, each.sense, own) for each, own in zip(senses, _signatures(resources, senses), strict=True)]
    elif listings:
        raise NotFoundError(f"{word!r} was learned from labels, which gives no signature.")
    else:
        raise no_model(word, method)
    return [
        SignatureEntry(lemma, name, *row)
        for lemma, name, own in found
        for row in list(zip(own.concepts, own.words, own.weights, own.counts, strict=True))[:top]
    ]


def _signatures(resources: Resources, senses: Sequence[Sense]) -> list[Signature]:
    from topicsig.methods import topical

    data = StoredData(resources)
    return list(
        topical.train([each._replace(proposed=True) for each in senses], data, Options(cap=Gathering.cap)).signatures
    )


def training_contexts(
    resources: Resources, word: str, *, sense: str | None = None, limit: int = 6000
) -> Iterator[TrainingContext]:
    """Up to `limit` contexts of each sense, or of one, translated word by word as in the paper. 0 is all."""
    from topicsig.methods.context_group import content_words

    senses, search = resources.inventory.of(word), resources.search()
    for each in [senses[choose([s.sense for s in senses], sense, word)]] if sense else senses:
        hits = search.contexts(each.translations, limit or sys.maxsize // 2)
        concepts = resources.lexicon.concepts(word for hit in hits for word in hit.words)
        for hit, (_, source) in zip(hits, resources.citations(hits), strict=True):
            before = content_words(hit._replace(words=hit.words[: hit.last]), concepts)
            labels = [concepts[word].label for word in content_words(hit, concepts)]
            position = len(set(labels[: len(before)]))
            yield TrainingContext(
                each.word, each.sense, list(dict.fromkeys(labels)), position, hit.passage.text, source
            )


def as_senseval(contexts: Iterable[TrainingContext]) -> Iterator[str]:
    """Training contexts as Senseval XML, in pieces, with the English word where its translation stood."""

    def instance(number: int, context: TrainingContext) -> Instance:
        word, sense, concepts, position, *_ = context
        left, right = (" ".join(side).replace(",", "") for side in (concepts[:position], concepts[position:]))
        return Instance(
            word, f"{left} {word} {right}", len(left) + 1, len(left) + 1 + len(word), [sense], f"{word}.{number}", word
        )

    return senseval.write(map(instance, count(1), contexts))
