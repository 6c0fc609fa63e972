"""The index on Elasticsearch: one index for each corpus, always reached through its alias."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import batched, takewhile
from typing import Any

import orjson

from topicsig.errors import StackError
from topicsig.index import facets
from topicsig.index.base import FORMAT_VERSION, IDS_PER_SOURCE, Clauses, Passage, Scope, id_range
from topicsig.index.elastic_client import Client, Refused
from topicsig.settings import Settings
from topicsig.support.ahead import one_ahead

_PAGE = 10_000  # the default `index.max_result_window`
_SOURCES_PER_QUERY = 500  # a query may be limited to 1,024 clauses
_SIZE = {"size": {"sum": {"field": "size"}}}
_INDEXES_PER_REQUEST = 40  # a request line is limited to 4 kB
_MAPPING = {
    "dynamic": "strict",
    "_meta": {"topicsig_format": FORMAT_VERSION},
    "properties": {
        "id": {"type": "long"},
        "key": {"type": "long"},
        "document": {"type": "object", "enabled": False},
        "words": {"type": "text", "analyzer": "whitespace", "index_options": "docs", "norms": False},
        "original": {"type": "object", "enabled": False},
        "fields": {"type": "object", "enabled": False},
        "facets": {"type": "keyword"},
        "size": {"type": "integer", "index": False},
    },
}


def _action(passage: Passage) -> bytes:
    id, key, document, words, original, fields = passage
    body: dict[str, Any] = {"id": id, "key": key, "document": document, "words": words, "original": original}
    if fields:
        body |= {"fields": fields, "facets": list(facets.of_fields(fields)), "size": passage.size}
    return b'{"index":{"_id":"%d"}}\n%b\n' % (id, orjson.dumps(body))


def _passage(hit: Any) -> Passage:
    return Passage._make(map(hit["_source"].get, Passage._fields))


def _sources(sources: Sequence[int]) -> list[dict[str, Any]]:
    """Range queries for the sources' passages. Neighbours share one, since a query's size is limited."""
    ranges: list[list[int]] = []
    for first, last in map(id_range, sorted(sources)):
        if ranges and ranges[-1][1] + 1 == first:
            ranges[-1][1] = last
        else:
            ranges.append([first, last])
    return [{"range": {"id": {"gte": first, "lte": last}}} for first, last in ranges]


def _queries(scope: Scope, clauses: Clauses, **keys: int) -> Iterator[tuple[list[str], dict[str, Any]]]:
    """Indexes and a query for each request that a search needs. No passage matches two of them."""
    filters: list[dict[str, Any]] = [
        {"term": {"words": clause[0]}} if len(clause) == 1 else {"terms": {"words": clause}} for clause in clauses
    ]
    for condition in scope.where:
        ranges = [{"range": {"facets": {"gte": low, "lt": high}}} for low, high in condition]
        filters.append({"bool": {"should": ranges}} if ranges else {"match_none": {}})
    if keys:
        filters.append({"range": {"key": keys}})
    groups = list(batched(_sources(scope.hidden), _SOURCES_PER_QUERY)) or [()]
    starts = [group[0]["range"]["id"]["gte"] for group in groups[1:]]
    for hidden, low, high in zip(groups, [None, *starts], [*starts, None], strict=True):
        stretch = [{"range": {"id": {"gte": low, "lt": high}}}] if starts else []
        for names in batched(scope.indexes, _INDEXES_PER_REQUEST):
            yield list(names), {"bool": {"filter": [*filters, *stretch], "must_not": hidden}}


class ElasticIndex:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._client = Client(settings)
        # A workspace's name holds no dot, so one prefix is never the start of another.
        self._prefix = f"{settings.workspace}."
        self._take_fields: set[str] = set()  # the indexes that are known to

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
        # Elastic's Serverless refuses all settings about shards and replicas.
        shards, replicas = self._settings.elasticsearch_shards, self._settings.elasticsearch_replicas
        settings = {"refresh_interval": "60s", "number_of_shards": shards, "number_of_replicas": replicas}
        body = {
            "settings": {setting: value for setting, value in settings.items() if value is not None},
            "mappings": _MAPPING,
            "aliases": {self._prefix + name: {}},
        }
        try:
            self._client.request("PUT", self._path(name) + ".data", body)
        except Refused as refusal:
            if refusal.kind != "resource_already_exists_exception":
                raise
        else:
            if replicas is None:
                with suppress(Refused):  # without it, the index is merely yellow on a single node
                    self._client.request("PUT", self._path(name) + "/_settings", {"auto_expand_replicas": "0-1"})

    def is_damaged(self, name: str) -> bool:
        return False  # a lost shard may come back with its node, so giving it up is for the cluster's owner

    def salvage(self, name: str, sources: Sequence[int]) -> None:
        raise StackError("Only the cluster's owner can give up a damaged shard. Check the cluster's health.")

    def drop(self, name: str) -> None:
        self._client.request("DELETE", self._path(name) + ".data", ignore_unavailable=True)

    def add(self, name: str, passages: Sequence[Passage]) -> None:
        if name not in self._take_fields and any(passage.fields for passage in passages):
            [held] = self._client.request("GET", self._path(name) + "/_mapping").values()
            if held["mappings"]["_meta"]["topicsig_format"] < FORMAT_VERSION:
                self._client.request("PUT", self._path(name) + "/_mapping", _MAPPING)
            self._take_fields.add(name)
        self._client.bulk(self._prefix + name, list(map(_action, passages)))

    def flush(self, name: str) -> None:
        if self._client.request("POST", self._path(name) + "/_refresh")["_shards"]["failed"]:
            raise StackError("Elasticsearch could not refresh every shard. Check the cluster and run this again.")

    def remove(self, name: str, sources: Sequence[int]) -> None:
        self.flush(name)
        for start in range(0, len(sources), _SOURCES_PER_QUERY):
            query = {"bool": {"should": _sources(sources[start : start + _SOURCES_PER_QUERY])}}
            for hits in self._scroll([name], query, _source=False):
                actions = [b'{"delete":{"_id":"%b"}}\n' % hit["_id"].encode() for hit in hits]
                self._client.bulk(self._prefix + name, actions)
        self.flush(name)

    def count(self, scope: Scope, clauses: Clauses = ()) -> int:
        return sum(
            self._client.query(self._path(*names) + "/_count", {"query": query})["count"]
            for names, query in _queries(scope, clauses)
        )

    def count_each(self, scope: Scope, words: Sequence[str]) -> list[int]:
        each, counts = {"filters": {"filters": [{"term": {"words": word}} for word in words]}}, [0] * len(words)
        for names, query in _queries(scope, ()) if words else ():
            for number, bucket in enumerate(self._aggregate(names, query, each)["buckets"]):
                counts[number] += bucket["doc_count"]
        return counts

    def words(self, scope: Scope) -> int:
        return int(sum(self._aggregate(*request, _SIZE["size"])["value"] for request in _queries(scope, ())))

    def words_by_facet(self, scope: Scope, low: str, high: str) -> dict[str, int]:
        sizes, by = Counter[str](), {"terms": {"field": "facets"}}
        for names, query in _queries(scope._replace(where=[*scope.where, [(low, high)]]), ()):
            for bucket in takewhile(lambda b: b["key"]["by"] < high, self._buckets(names, query, by, low, _SIZE)):
                sizes[bucket["key"]["by"]] += int(bucket["size"]["value"])
        return sizes

    def sizes(self, name: str) -> dict[int, int]:
        buckets = self._buckets([name], {"match_all": {}}, {"histogram": {"field": "id", "interval": IDS_PER_SOURCE}})
        return {int(bucket["key"]["by"]) // IDS_PER_SOURCE: bucket["doc_count"] for bucket in buckets}

    def _aggregate(self, names: Sequence[str], query: Any, aggregation: Any) -> Any:
        body = {"query": query, "size": 0, "track_total_hits": False, "aggs": {"it": aggregation}}
        return self._client.query(self._path(*names) + "/_search", body)["aggregations"]["it"]

    def _buckets(self, names: Sequence[str], query: Any, by: Any, after: str = "", within: Any = None) -> Iterator[Any]:
        """All of them, in the order of their keys."""
        page = {"sources": [{"by": by}], "size": _PAGE} | ({"after": {"by": after}} if after else {})
        while True:
            found = self._aggregate(names, query, {"composite": page, "aggs": within or {}})
            yield from found["buckets"]
            if len(found["buckets"]) < _PAGE:
                return
            page["after"] = found["after_key"]

    def read(self, name: str, source: int) -> Iterator[Passage]:
        return self._sorted([name], _sources([source])[0], ["id"], 100)

    def get(self, scope: Scope, ids: Sequence[int]) -> list[Passage]:
        return [
            passage
            for names, query in _queries(scope, ())
            for some in batched(ids, _PAGE - 1)
            for passage in self._sorted(names, {"bool": {"filter": [query, {"terms": {"id": some}}]}}, ["id"], _PAGE)
        ]

    def matches(self, scope: Scope, clauses: Clauses) -> Iterator[Passage]:
        for names, query in _queries(scope, clauses):
            for hits in one_ahead(self._scroll(names, query)):
                yield from map(_passage, hits)

    def keys(self, scope: Scope, clauses: Clauses) -> set[int]:
        return {
            hit["fields"]["key"][0]
            for names, query in _queries(scope, clauses)
            for hits in self._scroll(names, query, stored_fields="_none_", docvalue_fields=["key"])
            for hit in hits
        }

    def search(self, scope: Scope, clauses: Clauses, expected: int, start: int = 0) -> Iterator[Passage]:
        queries = _queries(scope, clauses, **({"gte": start} if start else {}))
        found = [self._sorted(names, query, ["key", "id"], expected) for names, query in queries]
        return heapq.merge(*found, key=lambda passage: (passage.key, passage.id))

    def _sorted(self, names: Sequence[str], query: Any, order: list[str], expected: int) -> Iterator[Passage]:
        body = {"query": query, "sort": order, "size": min(max(expected, 1), _PAGE), "track_total_hits": False}
        while True:
            # No `filter_path`: it makes the server parse every passage again.
            hits = self._client.query(self._path(*names) + "/_search", body)["hits"]["hits"]
            yield from map(_passage, hits)
            if len(hits) < body["size"]:
                return
            body |= {"search_after": hits[-1]["sort"], "size": min(max(body["size"], 200) * 2, _PAGE)}

    def scan(self, scope: Scope, below: int) -> Iterator[tuple[int, str]]:
        for names, query in _queries(scope, (), lte=below - 1):
            for hits in one_ahead(self._scroll(names, query)):
                yield from ((hit["_source"]["key"], hit["_source"]["words"]) for hit in hits)

    def _scroll(self, names: Sequence[str], query: dict[str, Any], **wanted: Any) -> Iterator[list[Any]]:
        body = {"query": query, "sort": ["_doc"], "size": _PAGE, "track_total_hits": True, **wanted}
        reply = self._client.query(self._path(*names) + "/_search", body, scroll="5m")
        missing = reply["hits"]["total"]["value"]
        try:
            while hits := reply["hits"]["hits"]:
                missing -= len(hits)
                yield hits
                if not missing:
                    break
                reply = self._client.query("/_search/scroll", {"scroll_id": reply["_scroll_id"]}, scroll="5m")
        finally:
            with suppress(Refused):  # it has expired already
                self._client.request("DELETE", "/_search/scroll", {"scroll_id": reply["_scroll_id"]})
        if missing:  # a scroll request that was sent twice skips a page
            raise StackError("Elasticsearch gave only part of a result. Run this again.")

    def close(self) -> None:
        self._client.close()
