"""What a model learned, and what it learned from."""

import sys
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from topicsig.errors import NotFoundError
from topicsig.evaluation.formats import senseval
from topicsig.lexicon.inventory import choose
from topicsig.lexicon.senses import headword
from topicsig.models.storage import list_models
from topicsig.text.occurrences import Instance
from topicsig.workspace.resources import Resources
from topicsig.workspace.stored_models import load, no_model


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
    """The strongest concepts of each sense, or of one, in the word's newest unlabelled model."""
    word = headword(word)
    listings = [each for each in list_models(resources.database, [word]) if method in (None, each.method)]
    if not (unlabelled := [each for each in listings if not each.labelled]):
        raise (
            NotFoundError(f"{word!r} was learned from labels, which gives no signature.")
            if listings
            else no_model(word, method)
        )
    model = load(resources, unlabelled[-1])
    return [
        SignatureEntry(word, model.senses[number], *row)
        for number in ([choose(model.senses, sense, word)] if sense else range(len(model.senses)))
        for own in [model.signatures[number]]
        for row in list(zip(own.concepts, own.words, own.weights, own.counts, strict=True))[:top]
    ]


def training_contexts(
    resources: Resources, word: str, *, sense: str | None = None, limit: int = 6000
) -> Iterator[TrainingContext]:
    """Up to `limit` contexts of each sense, or of one, translated word by word as in the paper. 0 is all."""
    from topicsig.methods.context_group import content_words

    senses, search = resources.inventory.of(word), resources.search()
    for each in [senses[choose([s.sense for s in senses], sense, word)]] if sense else senses:
        hits = search.distinct(each.translations, limit or sys.maxsize // 2)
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
