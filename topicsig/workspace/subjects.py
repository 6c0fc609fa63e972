"""What a concordance, a count or a list of collocations is about: a term, or the senses of a word."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import batched, chain
from typing import TYPE_CHECKING, NamedTuple

from topicsig.corpus.contexts import Hit, Search
from topicsig.corpus.lines import tidied
from topicsig.errors import UsageError
from topicsig.language import chinese, language_of
from topicsig.lexicon.senses import Sense, headword
from topicsig.tagging.answers import Answer
from topicsig.text.occurrences import Instance
from topicsig.workspace import tagging
from topicsig.workspace.looking_up import names_a_synset, senses_of
from topicsig.workspace.resources import Resources
from topicsig.workspace.stored_models import in_use, sense_names
from topicsig.workspace.training_data import StoredData

if TYPE_CHECKING:
    from topicsig.table.judging import Judge

JUDGED = 2000  # lines are ranked so many at a time


class Subject(NamedTuple):
    terms: Sequence[str]
    sense: str | None = None
    judge: Callable[..., list[Hit]] | None = None  # keeps the sense's, or only its `clear` ones, the best first
    is_translated: bool = False  # its terms are a sense's translations

    def lines(self, search: Search, expected: int, plain: bool = False) -> Iterator[Hit]:
        """A Chinese word's sense is judged even in the `plain` sample, since nothing else tells it."""
        judge = None if plain and self.is_translated else self.judge
        found = chain.from_iterable(search.passages(self.terms, JUDGED if judge else expected))
        hits = found if plain else tidied(found, keep=not judge)
        return chain.from_iterable(map(judge, batched(hits, JUDGED))) if judge else hits


def state_of(resources: Resources) -> str:
    """It changes with anything that a sense's lines depend on."""
    return repr([resources.database.counters(), resources.corpora.summaries()])


def english_senses(resources: Resources, term: str, sense: str | None) -> list[Sense]:
    """The senses to go through, if the term is an English word that has some."""
    try:
        if not names_a_synset(term) and language_of(headword(term)) is chinese:
            return []
    except UsageError:
        return []
    if not (senses := senses_of(resources, term, sense)) and term.isalpha():
        resources.progress.warn(
            f"{term!r} has no senses, so it is searched as text. See: topicsig senses propose {term}"
        )
    return senses


def _judge(resources: Resources, senses: Sequence[Sense]) -> Judge:
    from topicsig.methods import topical

    return resources.cached(
        "judge", (senses, state_of(resources)), lambda: topical.judge_of(senses, StoredData(resources))
    )


def _of_translations(resources: Resources, chosen: Sequence[Sense]) -> Iterator[Subject]:
    @cache
    def every() -> list[Sense]:
        """The word's senses, among which a synset stands in the place of the sense that holds it."""
        held, synsets = senses_of(resources, chosen[0].word), set(chosen[0].synset.split())
        return held if chosen[0] in held else [*chosen, *(s for s in held if synsets.isdisjoint(s.synset.split()))]

    def judge(sense: Sense, hits: list[Hit], clear: bool = False) -> list[Hit]:
        return _judge(resources, every())(hits, every().index(sense), clear)

    return (Subject(sense.translations, sense.sense, partial(judge, sense), True) for sense in chosen)


def answers(resources: Resources, word: str, method: str | None, hits: Iterable[Hit]) -> list[Answer]:
    """Of a Chinese word's model."""
    tagger = tagging.tagger(resources, method, word := headword(word))
    return tagger.answer(Instance(word, hit.passage.text, *hit.span()) for hit in hits)


def _of_model(resources: Resources, term: str, sense: str, method: str | None) -> Subject:
    [listing] = in_use(resources, method, term).values()
    [name] = sense_names(resources, listing, sense)

    def judge(hits: list[Hit], clear: bool = False) -> list[Hit]:
        pairs = zip(hits, answers(resources, term, method, hits), strict=True)
        return [hit for hit, answer in sorted(pairs, key=lambda pair: -pair[1].confidence) if answer.sense == name]

    return Subject([term], name, judge)


def subjects(resources: Resources, term: str, sense: str | None, method: str | None) -> list[Subject]:
    if senses := english_senses(resources, term, sense):
        return list(_of_translations(resources, senses))
    return [_of_model(resources, term, sense, method) if sense else Subject([term])]
