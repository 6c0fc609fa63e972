"""The index on Elasticsearch: one index for each corpus, always reached through its alias."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import orjson

from topicsig.ahead import one_ahead
from topicsig.errors import StackError
from topicsig.index.base import FORMAT_VERSION, Clauses, Passage, Scope, id_range
from topicsig.index.elastic_client import Client, Refused
from topicsig.settings import Settings

_PAGE = 10_000  # the default `index.max_result_window`
_SOURCES_PER_QUERY = 500
_MAPPING = {
    "dynamic": "strict",
    "_meta": {"topicsig_format": FORMAT_VERSION},
    "properties": {
        "id": {"type": "long"},
        "key": {"type": "long"},
        "document": {"type": "object", "enabled": False},
        "words": {"type": "text", "analyzer": "whitespace", "index_options": "docs", "norms": False},
        "original": {"type": "object", "enabled": False},
    },
}


def _sources(sources: Sequence[int]) -> list[dict[str, Any]]:
    """Range queries for the sources' passages. Neighbours share one, since a query's size is limited."""
    ranges: list[list[int]] = []
    for first, last in map(id_range, sorted(sources)):
        if ranges and ranges[-1][1] + 1 == first:
            ranges[-1][1] = last
        else:
            ranges.append([first, last])
    return [{"range": {"id": {"gte": first, "lte": last}}} for first, last in ranges]


def _query(scope: Scope, clauses: Clauses, **keys: int) -> dict[str, Any]:
    filters: list[dict[str, Any]] = [
        {"term": {"words": clause[0]}} if len(clause) == 1 else {"terms": {"words": clause}} for clause in clauses
    ]
    if keys:
        filters.append({"range": {"key": keys}})
    return {"bool": {"filter": filters, "must_not": _sources(scope.hidden)}}


class ElasticIndex:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._client = Client(settings)
        # A workspace's name holds no dot, so one prefix is never the start of another.
        self._prefix = f"{settings.workspace}."

    def _path(self, *names: str) -> str:
        return "/" + ",".join(self._prefix + name for name in names)

    def names(self) -> list[str]:
        names = []
        for index, body in self._client.request("GET", self._path("*") + "/_mapping").items():
            version = body["mappings"].get("_meta", {}).get("topicsig_format")
            if version and version > FORMAT_VERSION:
                raise StackError(f"The index {index} was written by a newer topicsig. Upgrade.")
            if version:
                names.append(index.removeprefix(self._prefix).removesuffix(".data"))
        return sorted(names)

    def create(self, name: str) -> None:
        settings: dict[str, Any] = {"number_of_shards": self._settings.elasticsearch_shards, "refresh_interval": "60s"}
        if self._settings.elasticsearch_replicas is None:
            settings["auto_expand_replicas"] = "0-1"
        else:
            settings["number_of_replicas"] = self._settings.elasticsearch_replicas
        body = {"settings": settings, "mappings": _MAPPING, "aliases": {self._prefix + name: {}}}
        try:
            self._client.request("PUT", self._path(name) + ".data", body)
        except Refused as refusal:
            if refusal.kind != "resource_already_exists_exception":
                raise

    def is_damaged(self, name: str) -> bool:
        return False  # a lost shard may come back with its node, so giving it up is for the cluster's owner

    def drop(self, name: str) -> None:
        self._client.request("DELETE", self._path(name) + ".data", ignore_unavailable=True)

    def add(self, name: str, passages: Sequence[Passage]) -> None:
        actions = [b'{"index":{"_id":"%d"}}\n%b\n' % (p.id, orjson.dumps(p._asdict())) for p in passages]
        self._client.bulk(self._prefix + name, actions)

    def flush(self, name: str) -> None:
        if self._client.request("POST", self._path(name) + "/_refresh")["_shards"]["failed"]:
            raise StackError("Elasticsearch could not refresh every shard. Check the cluster and run this again.")

    def remove(self, name: str, sources: Sequence[int]) -> None:
        self.flush(name)
        for start in range(0, len(sources), _SOURCES_PER_QUERY):
            query = {"bool": {"should": _sources(sources[start : start + _SOURCES_PER_QUERY])}}
            for hits in self._scroll([name], query, False):
                actions = [b'{"delete":{"_id":"%b"}}\n' % hit["_id"].encode() for hit in hits]
                self._client.bulk(self._prefix + name, actions)
        self.flush(name)

    def count(self, scope: Scope, clauses: Clauses = ()) -> int:
        return self._count(scope.indexes, _query(scope, clauses))

    def count_source(self, name: str, source: int) -> int:
        return self._count([name], _sources([source])[0])

    def _count(self, names: Sequence[str], query: dict[str, Any]) -> int:
        return int(self._client.query(self._path(*names) + "/_count", {"query": query})["count"]) if names else 0

    def search(self, scope: Scope, clauses: Clauses, expected: int, start: int = 0) -> Iterator[Passage]:
        body: dict[str, Any] = {
            "query": _query(scope, clauses, **({"gte": start} if start else {})),
            "sort": ["key", "id"],
            "size": min(max(expected, 1), _PAGE),
            "track_total_hits": False,
        }
        while scope.indexes:
            # No `filter_path`: it makes the server parse every passage again.
            reply = self._client.query(self._path(*scope.indexes) + "/_search", body)
            page = [Passage(**hit["_source"]) for hit in reply["hits"]["hits"]]
            yield from page
            if len(page) < body["size"]:
                return
            body |= {"search_after": [page[-1].key, page[-1].id], "size": min(max(body["size"], 200) * 2, _PAGE)}

    def scan(self, scope: Scope, below: int) -> Iterator[tuple[int, str]]:
        if scope.indexes:
            for hits in one_ahead(self._scroll(scope.indexes, _query(scope, (), lte=below - 1), True)):
                yield from ((hit["_source"]["key"], hit["_source"]["words"]) for hit in hits)

    def _scroll(self, names: Sequence[str], query: dict[str, Any], source: bool) -> Iterator[list[Any]]:
        body = {"query": query, "sort": ["_doc"], "size": _PAGE, "_source": source, "track_total_hits": True}
        reply = self._client.query(self._path(*names) + "/_search", body, scroll="5m")
        missing = reply["hits"]["total"]["value"]
        try:
            while hits := reply["hits"]["hits"]:
                missing -= len(hits)
                yield hits
                reply = self._client.query("/_search/scroll", {"scroll_id": reply["_scroll_id"]}, scroll="5m")
        finally:
            with suppress(Refused):  # it has expired already
                self._client.request("DELETE", "/_search/scroll", {"scroll_id": reply["_scroll_id"]})
        if missing:  # a scroll request that was sent twice skips a page
            raise StackError("Elasticsearch gave only part of a result. Run this again.")

    def close(self) -> None:
        self._client.close()
