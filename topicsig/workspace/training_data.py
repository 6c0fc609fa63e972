"""The workspace as the methods see it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING

from topicsig.corpus.contexts import Hit, Search
from topicsig.errors import NotFoundError, TrainingError
from topicsig.language import chinese, language_of
from topicsig.lexicon.concepts import Concept
from topicsig.lexicon.senses import Sense
from topicsig.lexicon.wordnet.records import Synset
from topicsig.lexicon.wordnet.storage import synsets
from topicsig.models.model import Model
from topicsig.models.storage import list_models
from topicsig.signatures.candidates import Usage, parts_of_speech, terms_of, usages
from topicsig.table.shared import SharedTable
from topicsig.workspace import tables
from topicsig.workspace.resources import Resources
from topicsig.workspace.stored_models import is_current, load

if TYPE_CHECKING:
    from topicsig.signatures.translation import BilingualSpace
    from topicsig.table.judging import SpaceInTable

_USAGES_REMEMBERED = 300


class StoredData:
    """For one job: it sees the corpora and the concept space as they are at its start."""

    def __init__(self, resources: Resources, builds: bool = True) -> None:
        """Unless it `builds`, it takes the concept space that is stored, however old."""
        self._resources, self._builds, self.settings = resources, builds, resources.settings
        self._drafts: Sequence[Model] = ()
        self._usages: dict[str, list[Usage]] = {}
        self._warned: set[str] = set()

    @cached_property
    def search(self) -> Search:
        try:
            return self._resources.search()
        except NotFoundError as error:
            raise TrainingError(str(error)) from error

    def fetch(self, terms: Sequence[str], limit: int, clues: Sequence[str] = ()) -> list[Hit]:
        return self.search.contexts(terms, limit, clues)

    def citations(self, hits: Sequence[Hit]) -> list[tuple[str, str]]:
        """Models get passed around, so they name a file without the user's folders."""
        return self._resources.citations(hits, folders=False)

    def parts_of_speech(self, senses: Sequence[Sense]) -> list[str]:
        if all(sense.pos for sense in senses) or language_of(senses[0].word) is chinese:
            return [sense.pos for sense in senses]
        entries = self._resources.lexicon.entries(term for sense in senses for term in terms_of(sense))
        return [parts_of_speech(sense, self.usages(sense.word), entries) for sense in senses]

    def usages(self, word: str) -> list[Usage]:
        if word not in self._usages:
            if len(self._usages) > _USAGES_REMEMBERED:
                self._usages.clear()
            entries = self._resources.lexicon.holding(word)
            self._usages[word] = usages(word, entries, self.concepts(entry.word for entry in entries))
        return self._usages[word]

    @cached_property
    def _concepts(self) -> dict[str, Concept | None]:
        """Those that have been asked for."""
        return self._resources.cached("concepts", self._resources.lexicon.revision, dict)

    def concepts(self, words: Iterable[str]) -> dict[str, Concept]:
        held, wanted = self._concepts, dict.fromkeys(words)
        if missing := [word for word in wanted if word not in held]:
            held |= dict.fromkeys(missing) | self._resources.lexicon.concepts(missing)
        return {word: concept for word in wanted if (concept := held[word])}

    def bilingual(self) -> BilingualSpace:
        return self._bilingual

    @cached_property
    def _bilingual(self) -> BilingualSpace:
        return tables.bilingual_space(self._resources, self._builds)

    def synsets(self, ids: Iterable[str]) -> dict[str, Synset]:
        return synsets(self._resources.database, ids)

    def table(self) -> SharedTable:
        return self._table

    @cached_property
    def _table(self) -> SharedTable:
        return tables.current(self._resources, self._builds)

    def space_in_table(self) -> SpaceInTable:
        from topicsig.table.judging import SpaceInTable

        table = self.table()
        make = partial(SpaceInTable.of, self.bilingual(), table.lemmas(chinese.CODE))
        return self._resources.cached("space in table", table.revision, make)

    @contextmanager
    def seeing(self, drafts: Sequence[Model]) -> Iterator[None]:
        """For a while, take these models as if they were stored."""
        self._drafts = drafts
        try:
            yield
        finally:
            self._drafts = ()

    def unlabelled(self, word: str, method: str) -> Model | None:
        resources = self._resources
        drafts = (
            model for model in self._drafts if (model.word, model.method, model.labelled) == (word, method, False)
        )
        listings = (each for each in list_models(resources.database, [word]) if each[1:3] == (method, False))
        return next(chain(drafts, (load(resources, each) for each in listings if is_current(resources, each))), None)

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._resources.progress.warn(message)
