"""Whether the index holds what the store says, and making it so."""

from typing import NamedTuple

from topicsig.corpus.storage import Corpora, Corpus, Source
from topicsig.errors import StackError
from topicsig.index import Index


class Differences(NamedTuple):
    lost: dict[int, Source]  # whole sources of which the index has another number of passages than the store
    unknown: list[int]  # sources that the index alone has
    held: dict[int, int]  # each source's passages in the index


def _expected(corpora: Corpora, corpus: Corpus) -> int:
    return sum(summary.passages for summary in corpora.summaries() if summary.corpus == corpus.name)


def disagreement(corpora: Corpora, index: Index, corpus: Corpus) -> str | None:
    if _expected(corpora, corpus) and corpus.index_name not in index.names():
        return f"The index of the corpus {corpus.name!r} is missing."
    for _ in range(3):  # an ingest beside us can change either side between the two looks
        with corpora.database.transaction():
            scope, expected = corpora.scope([corpus]), _expected(corpora, corpus)
        if (held := index.count(scope)) == expected:
            return None
    return f"The corpus {corpus.name!r} should have {expected:,} passages, and its index has {held:,}."


def problem(corpora: Corpora, index: Index, corpus: Corpus, thorough: bool) -> str | None:
    if thorough and corpus.index_name in index.names() and index.is_damaged(corpus.index_name):
        return f"The index of the corpus {corpus.name!r} is damaged."
    return disagreement(corpora, index, corpus)


def differences(corpora: Corpora, index: Index, corpus: Corpus) -> Differences:
    """The store is read before and after the index, so that the work of an ingest beside us is no difference."""
    known, before = corpora.ids(corpus), corpora.sources(corpus)
    index.flush(corpus.index_name)
    held = index.sizes(corpus.index_name)
    whole = corpora.sources(corpus, (source.id for source in before.values() if source.state == "whole"))
    lost = {s.id: s for s in whole.values() if s.state == "whole" and held.get(s.id, 0) != s.passages}
    return Differences(lost, sorted(held.keys() - known - corpora.ids(corpus)), held)


def prepare(corpora: Corpora, index: Index, corpus: Corpus) -> dict[int, Source]:
    """Before an ingest: the lost sources, whose files must not be skipped as done."""
    if not any(source.passages for source in corpora.sources(corpus).values()):
        index.create(corpus.index_name)
    elif corpus.index_name not in index.names():
        raise StackError(f"The index of the corpus {corpus.name!r} is missing. Run: topicsig repair")
    elif found := disagreement(corpora, index, corpus):
        lost, unknown, _ = differences(corpora, index, corpus)
        if unknown:  # a new source could be given one of their ids
            raise StackError(f"{found} Run: topicsig repair")
        return lost
    return {}


def mend_index(corpora: Corpora, index: Index, corpus: Corpus) -> Differences:
    """Make the index readable, and rid it of what belongs to no file. The store forgets nothing."""
    name = corpus.index_name
    begun = [source for source in corpora.sources(corpus).values() if source.state == "loading"]
    index.create(name)
    if index.is_damaged(name):
        index.salvage(name, sorted(corpora.sources(corpus)))
    found = differences(corpora, index, corpus)
    if found.unknown:
        index.remove(name, found.unknown)
    corpora.purge(corpus, index, [source.id for source in begun if found.held.get(source.id, 0) < source.passages])
    return found


def accept_loss(corpora: Corpora, corpus: Corpus, found: Differences) -> None:
    """Record what is left of each lost source as all of it. An ingest of its file will read that again."""
    with corpora.database.transaction(write=True):
        for source in found.lost.values():
            source.passages, source.fingerprint, source.opening = found.held.get(source.id, 0), None, None
            source.words = None
            source.documents = min(source.documents, source.passages)
        corpora.save(found.lost.values(), "whole")
        files = {file: found.lost[n] for file, n in corpora.files(corpus).items() if n in found.lost}
        left = {file._replace(digest=""): source.id for file, source in files.items() if source.passages}
        corpora.link(corpus, left, [file.path for file in files])


def strays(corpora: Corpora, index: Index) -> list[str]:
    """Indexes under this workspace's name that its store does not know."""
    return sorted(set(index.names()) - {corpus.index_name for corpus in corpora.select()})
