"""The context index: passages, found by their words."""

from topicsig.index.base import IDS_PER_SOURCE, KEYS, Clauses, Condition, Index, Passage, Scope
from topicsig.settings import Settings

__all__ = ["IDS_PER_SOURCE", "KEYS", "Clauses", "Condition", "Index", "Passage", "Scope", "open_index"]


def open_index(settings: Settings) -> Index:
    if settings.stack == "server":
        from topicsig.index.elastic import ElasticIndex

        return ElasticIndex(settings)
    from topicsig.index.sqlite import SQLiteIndex

    return SQLiteIndex(settings)
