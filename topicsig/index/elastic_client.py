"""Requests to Elasticsearch that are retried where that can help, and are whole or an error."""

import time
from collections import deque
from typing import Any
from urllib.parse import unquote, urlsplit

import elasticsearch
from elasticsearch.serializer import OrjsonSerializer

from topicsig.errors import StackError
from topicsig.settings import Settings

BULK_BYTES = 5_000_000
_BUSY = (429, 502, 503, 504)


class Refused(StackError):
    """A request or a bulk item that Elasticsearch answered with an error."""

    def __init__(self, status: int, body: Any) -> None:
        error = body.get("error") if isinstance(body, dict) else None
        details = error if isinstance(error, dict) else {}
        self.status, self.kind = status, details.get("type", "")
        reason = " ".join(str(details.get("reason") or error or "no reason given").split())[:500]
        # A full disk is a 429 too, but waiting does not cure it.
        self.passing = (status in _BUSY and self.kind != "cluster_block_exception") or "SERVICE_UNAVAILABLE" in reason
        if status == 401:
            message = (
                "Elasticsearch refused the user, password or API key. Check TOPICSIG_ELASTICSEARCH_USER, "
                "TOPICSIG_ELASTICSEARCH_PASSWORD or TOPICSIG_ELASTICSEARCH_API_KEY."
            )
        elif self.kind == "index_not_found_exception":
            message = f"Elasticsearch has lost an index ({reason}). Run: topicsig repair"
        elif self.kind == "cluster_block_exception":
            message = f"Elasticsearch blocks the index ({reason}). If its disk is full, free space and run this again."
        elif status == 403:
            message = f"Elasticsearch does not allow this ({reason}). docs/servers.md lists the privileges needed."
        else:
            message = f"Elasticsearch answered {status} ({self.kind}: {reason}). Check the cluster and run this again."
        super().__init__(message)

    def __reduce__(self) -> tuple[Any, ...]:
        """How it travels from a worker process to the parent, which needs only the message."""
        return StackError, self.args


class _Backoff:
    def __init__(self, patience: float) -> None:
        self._deadline, self._pause = time.monotonic() + patience, 0.025

    def wait(self) -> bool:
        """Sleep, longer each time, unless patience has run out."""
        if patient := time.monotonic() < self._deadline:
            time.sleep(self._pause)
            self._pause = min(2 * self._pause, 2)
        return patient


class Client:
    def __init__(self, settings: Settings) -> None:
        credentials = None
        self._addresses = []
        try:
            for url in map(urlsplit, (settings.elasticsearch_url or "").split()):
                if url.password:
                    credentials = unquote(url.username or ""), unquote(url.password)
                if (
                    url.scheme not in ("http", "https")
                    or not url.hostname
                    or "@" in url.path + url.query + url.fragment
                ):
                    raise ValueError
                host = f"[{url.hostname}]" if ":" in url.hostname else url.hostname
                port = url.port or (443 if url.scheme == "https" else 80)
                self._addresses.append(f"{url.scheme}://{host}:{port}{url.path.rstrip('/')}")
            if settings.elasticsearch_password:
                credentials = settings.elasticsearch_user, settings.elasticsearch_password
            options: dict[str, Any] = {}
            if settings.elasticsearch_ca_file:
                options["ca_certs"] = settings.elasticsearch_ca_file
            self._client = elasticsearch.Elasticsearch(
                self._addresses,
                basic_auth=None if settings.elasticsearch_api_key else credentials,
                api_key=settings.elasticsearch_api_key,
                serializer=OrjsonSerializer(),
                request_timeout=120,
                max_retries=len(self._addresses) - 1,
                retry_on_status=(),
                connections_per_node=32,
                **options,
            )
        except ValueError:
            # The cause is dropped because it may quote the password.
            raise StackError(
                "TOPICSIG_ELASTICSEARCH_URL must be like http://localhost:9200, with any password percent-encoded. "
                "TOPICSIG_ELASTICSEARCH_CA_FILE, if set, must exist and needs https."
            ) from None
        self._patience = settings.retry_seconds
        self._bulk_bytes = BULK_BYTES
        self._reached = False

    def request(self, method: str, path: str, body: Any = None, **params: Any) -> Any:
        """The body of a whole reply. `body` is JSON, or bytes of JSON Lines."""
        kind = "application/x-ndjson" if isinstance(body, bytes) else "application/json"
        headers = {"accept": "application/json"} | ({} if body is None else {"content-type": kind})
        backoff, bulk = _Backoff(self._patience), isinstance(body, bytes)
        while True:
            try:
                reply = self._client.perform_request(method, path, params=params, headers=headers, body=body).body
            except elasticsearch.ApiError as error:
                refusal = Refused(error.status_code, error.body)
                if bulk or not (refusal.passing and backoff.wait()):  # `bulk` has its own way to back off
                    raise refusal from None
            except elasticsearch.TransportError as error:
                # A server that is down from the start fails at once. Work under way waits for a restart.
                if not ((self._reached or bulk) and backoff.wait()):
                    raise StackError(self._unreachable(error)) from None
            else:
                self._reached = True
                return reply

    def _unreachable(self, error: Exception) -> str:
        where = ", ".join(self._addresses)
        if isinstance(error, elasticsearch.SSLError):
            return (
                f"No TLS connection to Elasticsearch at {where}. Check the address and TOPICSIG_ELASTICSEARCH_CA_FILE."
            )
        return f"Elasticsearch does not answer at {where}. Start it, or correct TOPICSIG_ELASTICSEARCH_URL."

    def query(self, path: str, body: Any, **params: Any) -> Any:
        """A search or count. With a shard lost or out of time, Elasticsearch answers 200 with part of the data."""
        reply = self.request("POST", path, body, **params)
        shards = reply["_shards"]
        if reply.get("timed_out") or shards["successful"] < shards["total"]:
            raise StackError(
                f"Elasticsearch gave only part of a result ({shards['successful']} of {shards['total']} shards "
                f"answered{', and time ran out' * bool(reply.get('timed_out'))}). Check the cluster's health."
            )
        return reply

    def bulk(self, alias: str, actions: list[bytes]) -> None:
        """Send actions in requests of bounded size, and send again those that the server was too busy for."""
        pending, backoff = deque(actions), _Backoff(self._patience)
        while pending:
            request = [pending.popleft()]
            size = len(request[0])
            while pending and (size := size + len(pending[0])) <= self._bulk_bytes:
                request.append(pending.popleft())
            refused = self._send(alias, request)
            if len(refused) < len(request):  # patience is for a server that takes nothing
                backoff = _Backoff(self._patience)
                self._bulk_bytes = min(BULK_BYTES, self._bulk_bytes * 33 // 32)
            if refused:
                worst = min(refused.values(), key=lambda refusal: refusal.passing)
                if not (worst.passing and backoff.wait()):
                    raise worst
                pending.extend(request[offset] for offset in refused)

    def _send(self, alias: str, actions: list[bytes]) -> dict[int, Refused]:
        try:
            # `require_alias` keeps a write from bringing a deleted index back with the wrong mapping.
            reply = self.request(
                "POST",
                f"/{alias}/_bulk",
                b"".join(actions),
                require_alias=True,
                filter_path="errors,items.*.status,items.*.error",
            )
        except Refused as refusal:
            return self._too_much(refusal, actions)
        results = (next(iter(item.values())) for item in reply["items"]) if reply["errors"] else ()
        return {offset: Refused(item["status"], item) for offset, item in enumerate(results) if "error" in item}

    def _too_much(self, refusal: Refused, actions: list[bytes]) -> dict[int, Refused]:
        """A request can be too large ever to pass, under `http.max_content_length` or the indexing pressure limit."""
        if len(actions) > 1 and refusal.status in (413, 429) and refusal.kind != "cluster_block_exception":
            self._bulk_bytes = sum(map(len, actions)) // 2
            refusal.passing = True
        return dict.fromkeys(range(len(actions)), refusal)

    def close(self) -> None:
        self._client.close()
