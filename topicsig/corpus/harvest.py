"""Pages from a MediaWiki site's search. This is the only code that fetches text from the network."""

import re
from collections.abc import Iterator
from importlib.metadata import version
from time import monotonic, sleep
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import orjson
import urllib3

from topicsig.errors import StackError, UsageError
from topicsig.progress import Progress

WIKIPEDIA = "https://zh.wikipedia.org/w/api.php"
_TRIES = 6
_LONGEST_WAIT = 300  # seconds
_LARGEST_REPLY = 64_000_000
PAUSE = 0.35  # seconds from one request to the next: under 200 a minute
_BUSY_STATUSES = 429, 502, 503, 504
_BUSY_CODES = "maxlag", "ratelimited", "cirrussearch-too-busy-error", "cirrussearch-backend-error"


class Page(NamedTuple):
    url: str
    text: str


class Wiki:
    """Asks one thing at a time, says who is asking, and waits when it is told to, as the API's etiquette wants."""

    def __init__(self, api: str, contact: str | None = None, progress: Progress | None = None) -> None:
        try:
            parts = urlsplit(api)
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in api or parts.query:
            raise UsageError(f"--site must be the address of a wiki's api.php, with no password, like {WIKIPEDIA}")
        if contact and not (contact.isascii() and contact.isprintable()):
            raise UsageError("--contact must be an email or web address.")
        self._api, self._progress, self._due = api, progress or Progress(), 0.0
        about = "; ".join(filter(None, [contact, "word sense research"]))
        agent = f"topicsig/{version('topicsig')} ({about}) urllib3/{version('urllib3')}"
        headers = {"User-Agent": agent, "Accept-Encoding": "gzip"}
        proxy = None if proxy_bypass(parts.hostname) else getproxies().get(parts.scheme)
        self._http = urllib3.ProxyManager(proxy, headers=headers) if proxy else urllib3.PoolManager(headers=headers)

    def _get(self, query: dict[str, Any]) -> Any:
        fields = {"action": "query", "format": "json", "formatversion": 2, "maxlag": 5, **query}
        for attempt in range(_TRIES):
            if (early := self._due - monotonic()) > 0:
                sleep(early)
            self._due = monotonic() + PAUSE
            try:
                response = self._http.request(
                    "GET", self._api, fields=fields, timeout=60, retries=False, preload_content=False
                )
                body = response.read(_LARGEST_REPLY)
                response.release_conn()
                reply = orjson.loads(body) if response.status == 200 else {}
                error = reply.get("error", {})
                wait = (
                    urllib3.Retry().get_retry_after(response) if "Retry-After" in response.headers else 5 * 2**attempt
                )
            except urllib3.exceptions.HTTPError:
                raise StackError(f"{self._api} does not answer. Check the network, and --site.") from None
            except ValueError, AttributeError:
                raise StackError(
                    f"{self._api} is not a MediaWiki API. Give --site the address of its api.php."
                ) from None
            if response.status not in _BUSY_STATUSES and error.get("code") not in _BUSY_CODES:
                if response.status != 200 or error:
                    cause = error.get("info") or f"status {response.status} {response.headers.get('Location', '')}"
                    raise StackError(f"{self._api} refused the search ({cause.strip()}). Check --site and --contact.")
                return reply
            cause = error.get("code") or f"status {response.status}"
            if (wait := wait or 0) > _LONGEST_WAIT or attempt == _TRIES - 1:
                break
            self._progress.warn(f"The wiki is busy ({cause}). Waiting {wait:.0f} s before asking again.")
            sleep(wait)
        raise StackError(f"{self._api} is too busy ({cause}). Try again later.")

    def search(self, term: str, limit: int) -> Iterator[Page]:
        """Up to `limit` articles that have the term."""
        query = {
            "generator": "search",
            # In quotation marks, and with none of its own, a term is not search syntax.
            "gsrsearch": '"' + re.sub(r'["\\]', " ", term) + '"',
            "gsrwhat": "text",
            "gsrnamespace": 0,
            "gsrlimit": min(limit, 20),
            "prop": "extracts|info",
            "inprop": "url",
            "explaintext": 1,
            "exsectionformat": "plain",
        }
        seen: set[str] = set()
        continuation: dict[str, Any] = {}
        addresses: dict[int, str] = {}
        # Whole extracts come one to a reply, so this many replies are enough.
        for _ in range(2 * limit + 20):
            reply = self._get(query | continuation)
            if "extracts" in str(reply.get("warnings", {}).get("query", "")):
                raise StackError(f"{self._api} lacks the TextExtracts extension. Use `ingest` on a dump of it.")
            for page in reply.get("query", {}).get("pages", ()):
                url = addresses.setdefault(page.get("pageid"), page.get("fullurl", ""))
                if page.get("extract") and url and url not in seen:
                    seen.add(url)
                    yield Page(url, page["extract"].replace("\n", "\n\n"))
                    if len(seen) == limit:
                        return
            if not (continuation := reply.get("continue")):
                return
