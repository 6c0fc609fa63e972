"""Against a real MediaWiki on loopback, and never a public site."""

import http.server
import threading
import urllib.request

import pytest
import samples
import servers
from conftest import run

from topicsig import PartialError, Sense, StackError, UsageError
from topicsig.corpus import harvest

PAGES = {f"湖泊{n}": f"第{n}个[[湖泊]]里有很多'''鲈鱼'''，渔民用渔网捕捞它们。" for n in range(23)} | {
    "音乐": "他在乐队里演奏低音。",
    "学校": "学校很大。",
}


@pytest.fixture(scope="module")
def site():
    with servers.MediaWiki(PAGES) as wiki:
        yield wiki.url


def test_thin_senses_are_topped_up(workspace, corpus_file, site):
    workspace.ingest(corpus_file)
    workspace.set_senses(
        [Sense("bass", "fish", ["鲈鱼"]), Sense("bass", "music", ["低音"]), Sense("bass", "school", ["学校"])]
    )
    arguments = "harvest", "bass", "--site", site, "--below", samples.EACH, "--pages", 22, "--json"
    assert run(workspace, *arguments).rows[0]["documents"] == 23
    assert [count.count for count in workspace.count_contexts("bass")] == [22, 1, samples.EACH]
    [context] = workspace.contexts("低音")
    assert context.corpus == "harvest" and context.source.startswith(site.removesuffix("api.php"))
    assert run(workspace, *arguments).rows[0]["documents"] == 0


def test_it_names_itself_and_waits_when_told(site, monkeypatch):
    """A relay asks the wiki for a negative lag once, which brings its real maxlag reply."""
    requests, waits = [], []

    class Relay(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.headers["User-Agent"])
            query = self.path.partition("?")[2].replace("maxlag=5", "maxlag=-2" if len(requests) == 1 else "maxlag=5")
            with urllib.request.urlopen(f"{site}?{query}") as reply:
                self.send_response(429 if len(requests) == 2 else 200)
                self.send_header("Retry-After", reply.headers["Retry-After"] or "7")
                self.end_headers()
                self.wfile.write(reply.read())

    monkeypatch.setattr(harvest, "sleep", waits.append)
    with http.server.HTTPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        pages = list(harvest.Wiki(f"http://127.0.0.1:{relay.server_port}/api.php", "me@example.org").search('低音"', 5))
        relay.shutdown()
    assert [page.text for page in pages] == [PAGES["音乐"]] and [wait for wait in waits if wait > 1] == [5, 7]
    assert 0 < min(waits) <= harvest.PAUSE
    assert requests[0].startswith("topicsig/") and "me@example.org" in requests[0]


def test_a_busy_site_is_asked_again_and_its_pages_are_kept(workspace, site, monkeypatch):
    """A relay is busy in two ways, passes three requests to the wiki, and then stays down."""
    busy = b'{"error": {"code": "cirrussearch-too-busy-error"}}'
    script = [(200, busy), (504, b""), None, None, None]

    class Relay(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            step = script.pop(0) if script else (503, b"")
            status, body = step or (200, urllib.request.urlopen(f"{site}?{self.path.partition('?')[2]}").read())
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    monkeypatch.setattr(harvest, "sleep", lambda seconds: None)
    workspace.set_senses([Sense("bass", "fish", ["鲈鱼"]), Sense("bass", "music", ["低音"])])
    with http.server.HTTPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        with pytest.raises(PartialError, match="too busy"):
            workspace.harvest("bass", site=f"http://127.0.0.1:{relay.server_port}/api.php")
        relay.shutdown()
    assert workspace.count_contexts("鲈鱼")[0].count == 3
    first, second, *_ = workspace.progress.warnings
    assert "cirrussearch-too-busy-error). Waiting 5 s" in first and "status 504" in second


def test_wrong_sites(site):
    for address, cause in (
        (f"http://127.0.0.1:{servers.free_port()}/api.php", "does not answer"),
        (site.replace("api", "load"), "not a MediaWiki API"),
    ):
        with pytest.raises(StackError, match=cause):
            list(harvest.Wiki(address).search("鹤", 1))
    with pytest.raises(UsageError):
        harvest.Wiki("file:///api.php")
