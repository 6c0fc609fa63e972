"""Whether the index holds what the store says, and making it so."""

from topicsig.corpus.storage import Corpora, Corpus, Source
from topicsig.errors import StackError
from topicsig.index import Index


def disagreement(corpora: Corpora, index: Index, corpus: Corpus) -> str | None:
    if corpus.index_name not in index.names():
        return f"The index of the corpus {corpus.name!r} is missing."
    for _ in range(3):  # an ingest beside us can change either side between the two looks
        with corpora.database.transaction():
            scope = corpora.scope([corpus])
            expected = sum(summary.passages for summary in corpora.summaries() if summary.corpus == corpus.name)
        if (held := index.count(scope)) == expected:
            return None
    return f"The corpus {corpus.name!r} should have {expected:,} passages, and its index has {held:,}."


def lost_sources(corpora: Corpora, index: Index, corpus: Corpus) -> list[Source]:
    """The sources of which the index has less than the store recorded. A missing index is made again."""
    index.create(corpus.index_name)
    index.flush(corpus.index_name)
    return [s for s in corpora.sources(corpus) if index.count_source(corpus.index_name, s.id) < s.passages]


def prepare(corpora: Corpora, index: Index, corpus: Corpus) -> None:
    """Before an ingest: never skip a file as done when its passages are gone."""
    sources = corpora.sources(corpus)
    if not any(source.passages for source in sources):
        index.create(corpus.index_name)
    elif problem := disagreement(corpora, index, corpus):
        raise StackError(f"{problem} Run: topicsig repair")


def strays(corpora: Corpora, index: Index) -> list[str]:
    """Indexes under this workspace's name that its store does not know."""
    return sorted(set(index.names()) - {corpus.index_name for corpus in corpora.select()})
