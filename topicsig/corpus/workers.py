"""Worker processes that analyse batches of documents and write them to the index."""

from collections.abc import Callable, Generator, Iterable
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from topicsig.corpus.documents import Document
from topicsig.corpus.passages import analyse, fingerprint, opening
from topicsig.corpus.storage import Corpus
from topicsig.index import Index, Passage, facets, open_index
from topicsig.settings import Settings
from topicsig.support.processes import enough_workers, in_order

Job = list[tuple[int, Document]]  # each document after its first passage's id


class Outcome(NamedTuple):
    passages: int
    garbled: int
    fingerprint: int
    opening: str
    words: int
    fields_hash: int
    field_kinds: set[str]


def _index_documents(index: Index, corpus: Corpus, job: Job) -> list[Outcome]:
    analyses = analyse(job, corpus.segmenter)
    if passages := [passage for each in analyses for passage in each.passages]:
        index.add(corpus.index_name, passages)
    return [_outcome(*analysis) for analysis in analyses]


def _outcome(passages: list[Passage], garbled: int) -> Outcome:
    if not passages:
        return Outcome(0, garbled, 0, "", 0, 0, set())
    first, size = passages[0], sum(passage.size for passage in passages)
    described = xxh3_64_intdigest(first.fields.encode(), first.key) if first.fields else 0
    kinds = set(map(facets.kind_of, facets.of_fields(first.fields)))
    return Outcome(len(passages), garbled, fingerprint(passages), opening(first.words), size, described, kinds)


def _worker(settings: Settings, corpus: Corpus) -> Callable[[Job], list[Outcome]]:
    return partial(_index_documents, open_index(settings), corpus)


def run[Ticket](
    jobs: Iterable[tuple[Ticket, Job]], corpus: Corpus, index: Index, settings: Settings, workers: int | None
) -> Generator[tuple[Ticket, list[Outcome]]]:
    """The outcomes of the jobs, in their order."""
    jobs = iter(jobs)
    first = list(islice(jobs, 2))
    workers = workers or enough_workers(waiting=settings.stack == "server")
    workers = workers if len(first) > 1 else 1  # for one job, starting them would take longer
    if workers == 1:
        for ticket, job in chain(first, jobs):
            yield ticket, _index_documents(index, corpus, job)
    else:
        yield from in_order(chain(first, jobs), partial(_worker, settings, corpus), workers)
