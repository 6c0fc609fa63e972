"""Topping up thin senses from a wiki."""

from collections.abc import Iterable

from topicsig.corpus.report import IngestReport
from topicsig.errors import PartialError, StackError
from topicsig.language.chinese.words import has_chinese
from topicsig.lexicon.senses import headword
from topicsig.workspace.corpus import ingest_inputs
from topicsig.workspace.inventory import count_senses
from topicsig.workspace.proposing import senses_or_proposal
from topicsig.workspace.resources import Resources, as_list
from topicsig.workspace.training_data import StoredData


def harvest(
    resources: Resources,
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
    If the site fails part-way, the pages that it gave are kept.
    """
    from topicsig.corpus.harvest import WIKIPEDIA, Page, Wiki
    from topicsig.corpus.inputs import text_input

    progress, data = resources.progress, StoredData(resources)
    wiki = Wiki(site or WIKIPEDIA, contact, progress)
    senses = [s for word in as_list(words) for s in senses_or_proposal(resources, headword(word), data)]
    thin = (row for row in count_senses(resources, senses) if row["contexts"] < below)
    if not (
        terms := list(
            dict.fromkeys(term for row in thin for term in row["counts"] or [row["word"]] if has_chinese(term))
        )
    ):
        progress.warn(f"No sense has fewer than {below} contexts. Raise --below to harvest all the same.")
    report = IngestReport()
    try:
        for done, term in enumerate(terms, 1):
            found: list[Page] = []
            try:
                found.extend(page for page in wiki.search(term, pages) if has_chinese(page.text))
            finally:
                if found:
                    report = report.plus(ingest_inputs(resources, [text_input(p.text, p.url) for p in found], corpus))
            if not found:
                progress.warn(f"The site has no page with {term}.")
            progress.advance("Harvesting", done, len(terms))
    except StackError as error:
        if any(report):
            raise PartialError([str(error)], report) from error
        raise
    return report
