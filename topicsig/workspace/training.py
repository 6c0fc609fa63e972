"""Making models, with labels and without."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

from topicsig.corpus.report import IngestReport
from topicsig.errors import InputError, PartialError, TrainingError, UsageError
from topicsig.evaluation import gold
from topicsig.files.folders import as_paths
from topicsig.files.text import Location, open_text
from topicsig.grouping import by_word
from topicsig.language.chinese import has_chinese
from topicsig.models import methods
from topicsig.models.material import Options
from topicsig.models.model import Model
from topicsig.models.storage import save_model
from topicsig.processes import check_workers
from topicsig.workspace.base import as_list
from topicsig.workspace.corpora import CorpusManagement
from topicsig.workspace.material import StoredMaterial
from topicsig.workspace.senses import SenseManagement, english_headword
from topicsig.workspace.workers import Job, train_all, worker_count


class Trained(NamedTuple):
    word: str
    method: str
    senses: list[str]
    examples: int  # Chinese contexts, or labelled instances
    adapted: int  # unlabelled occurrences


def read_vocabulary(path: Location, encoding: str | None = None) -> list[str]:
    """The first cell of each line. Lines that start with `#` are left out."""
    with open_text(path, encoding) as file:
        cells = [re.split("[\t,;]", line)[0].strip().strip('"') for line in file.read().splitlines()]
        words = [cell for cell in cells if cell and not cell.startswith("#")]
        if not words:
            raise InputError("has no words. Put one on each line.")
    return words


class Training(SenseManagement, CorpusManagement):
    def _save(self, model: Model) -> Trained:
        save_model(self._database, model)
        examples = model.settings.get("examples") or sum(signature.contexts for signature in model.signatures)
        return Trained(model.word, model.method, model.senses, examples, model.settings.get("adapted", 0))

    def train(
        self,
        words: str | Iterable[str],
        *,
        method: str = "topical",
        adapt: Location | Iterable[Location] = (),
        encoding: str | None = None,
        options: Options | None = None,
        workers: int | None = None,
    ) -> list[Trained]:
        """Train English words from the corpora, with no labels. A word with no senses gets proposed ones.

        `adapt` names files or folders of unlabelled English from the domain that will be tagged.
        Many words are shared among `workers` processes, of about 0.5 GB each.
        If some words cannot be trained, the others still are, and then `PartialError` names them.
        """
        from topicsig.models.adaptation import collect

        methods.module(method, methods.UNLABELLED)  # an unknown method or a missing extra fails before any work
        check_workers(workers)
        material, problems, wanted = StoredMaterial(self), [], []
        for word in as_list(words):
            try:
                wanted.append(english_headword(word))
            except UsageError as error:
                problems.append(str(error))
        wanted = list(dict.fromkeys(wanted))
        paths = as_paths(adapt)
        unlabelled = collect(gold.unlabelled_text(paths, encoding), wanted) if paths and wanted else {}
        self._search()
        trained: list[Trained] = []
        failed: dict[str, TrainingError] = {}

        def jobs() -> Iterator[tuple[str, Job]]:
            for word in wanted:
                self.progress.advance("Training", len(trained) + len(failed), len(wanted))
                if paths and not unlabelled[word]:
                    material.warn(f"{word!r} is not in the text to adapt to, so it is trained without.")
                try:
                    yield word, (self._senses_or_proposal(word, material), unlabelled.get(word, ()))
                except TrainingError as error:
                    failed[word] = error

        workers = workers or worker_count(method, len(wanted))
        with closing(train_all(jobs(), material, method, options or Options(), workers)) as outcomes:
            for word, outcome in outcomes:
                if isinstance(outcome, Model):
                    trained.append(self._save(outcome))
                else:
                    failed[word] = outcome
        self.progress.advance("Training", len(wanted), len(wanted))
        if problems := problems + [str(failed[word]) for word in wanted if word in failed]:
            raise PartialError(problems, trained)
        return trained

    def ambiguous_nouns(self, count: int) -> list[str]:
        """The nouns with two senses or more whose translations are most frequent. Their proposals are stored."""
        from topicsig.signatures.proposal import frequent_nouns

        self._search()
        material = StoredMaterial(self)
        found: list[str] = []
        for word in frequent_nouns(material.bridge(), material.concepts):
            if len(found) >= count:
                break
            self.progress.advance("Proposing senses", len(found), count)
            try:
                senses = self._inventory.all([word]).get(word) or self._propose(word, material)
            except TrainingError:
                continue
            if len(senses) > 1:
                if senses[0].proposed:
                    self._inventory.put_proposal(senses)
                found.append(word)
        self.progress.advance("Proposing senses", count, count)
        return found

    def learn(
        self,
        examples: gold.Gold,
        *,
        method: str = "linear",
        key: Location | None = None,
        encoding: str | None = None,
        options: Options | None = None,
    ) -> list[Trained]:
        """Learn words from labelled files, folders or `Instance`s. In a CoarseWSD folder that is the training split."""
        methods.module(method, methods.LABELLED)
        groups = by_word(gold.load(examples, "train", key, encoding, self.progress.warn))
        material, trained = StoredMaterial(self), []
        for instances in groups.values():
            trained.append(self._save(methods.learn(method, instances, material, options or Options())))
            self.progress.advance("Learning", len(trained), len(groups))
        return trained

    def harvest(
        self,
        words: str | Iterable[str],
        *,
        site: str | None = None,
        corpus: str = "harvest",
        below: int = 200,
        pages: int = 20,
        contact: str | None = None,
    ) -> IngestReport:
        """Search a wiki for the translations of each sense with fewer than `below` contexts, and ingest the pages.

        `site` is the address of its api.php: by default, Chinese Wikipedia's. `pages` is for each translation.
        """
        from topicsig.corpus.harvest import WIKIPEDIA, Wiki
        from topicsig.corpus.inputs import text_input

        wiki, material = Wiki(site or WIKIPEDIA, contact), StoredMaterial(self)
        senses = [
            sense for word in as_list(words) for sense in self._senses_or_proposal(english_headword(word), material)
        ]
        terms = list(
            dict.fromkeys(
                t for row in self.count_senses(senses) if row["contexts"] < below for t in row["translations"]
            )
        )
        if not terms:
            self.progress.warn(f"No sense has fewer than {below} contexts. Raise --below to harvest all the same.")
        report = IngestReport()
        for done, term in enumerate(terms, 1):
            # Term by term, so that a site that fails part-way has not wasted what it gave.
            if found := [page for page in wiki.search(term, pages) if has_chinese(page.text)]:
                report = report.plus(self._ingest([text_input(page.text, page.url) for page in found], corpus))
            else:
                self.progress.warn(f"The site has no page with {term}.")
            self.progress.advance("Harvesting", done, len(terms))
        return report
