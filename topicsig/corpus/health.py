"""Whether the index holds what the store says, and making it so."""

from topicsig.corpus.storage import Corpora, Corpus, File
from topicsig.errors import StackError
from topicsig.index import Index


def disagreement(corpora: Corpora, index: Index, corpus: Corpus) -> str | None:
    if any(source.passages for source in corpora.sources(corpus)) and corpus.index_name not in index.names():
        return f"The index of the corpus {corpus.name!r} is missing."
    for _ in range(3):  # an ingest beside us can change either side between the two looks
        with corpora.database.transaction():
            scope = corpora.scope([corpus])
            expected = sum(summary.passages for summary in corpora.summaries() if summary.corpus == corpus.name)
        if (held := index.count(scope)) == expected:
            return None
    return f"The corpus {corpus.name!r} should have {expected:,} passages, and its index has {held:,}."


def forget_lost(corpora: Corpora, index: Index, corpus: Corpus) -> list[File]:
    """Forget each source of which the index has less than the store recorded, and return its files.

    An index that holds more than the store knows of, or cannot be read at all, is made anew.
    """
    name, files, sources = corpus.index_name, corpora.files(corpus), corpora.sources(corpus)
    index.create(name)
    if index.is_damaged(name):
        index.drop(name)
        index.create(name)
    index.flush(name)
    held = {source.id: index.count_source(name, source.id) for source in sources}
    lost = {source.id for source in sources if held[source.id] < source.passages}
    corpora.purge(corpus, index, sorted(lost))
    if disagreement(corpora, index, corpus):
        index.drop(name)
        index.create(name)
        corpora.purge(corpus, index, list(held))
        return list(files)
    return [file for file, source in files.items() if source in lost]


def prepare(corpora: Corpora, index: Index, corpus: Corpus) -> None:
    """Before an ingest: never skip a file as done when its passages are gone."""
    if not any(source.passages for source in corpora.sources(corpus)):
        index.create(corpus.index_name)
    elif problem := disagreement(corpora, index, corpus):
        raise StackError(f"{problem} Run: topicsig repair")


def strays(corpora: Corpora, index: Index) -> list[str]:
    """Indexes under this workspace's name that its store does not know."""
    return sorted(set(index.names()) - {corpus.index_name for corpus in corpora.select()})
