import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
import samples
import servers
from conftest import command, environment, run
from playwright.sync_api import expect, sync_playwright

TOKEN = "a-long-enough-token"


@contextmanager
def serving(workspace, **changes):
    env = environment(workspace.settings, **changes)
    with subprocess.Popen(command("serve", "--port", 0), env=env, stderr=subprocess.PIPE, text=True) as process:
        try:
            with httpx.Client(base_url=process.stderr.readline().split()[-1], timeout=60) as client:
                yield client
        finally:
            process.terminate()
        assert [line for line in process.stderr if not line.startswith("Warning: ")] == []


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=servers.program("chromium"), args=flags)


def test_the_api_gives_the_librarys_answers_to_many_clients(trained):
    texts = samples.SENTENCES * 16
    expected = [[answer._asdict() for answer in trained.disambiguate(text, explain=True)] for text in texts]
    with serving(trained) as client, ThreadPoolExecutor(16) as threads:

        def ask(text):
            assert len(client.get("/api/contexts", params={"term": "crane", "limit": 2}).json()) == 4
            return client.post("/api/disambiguate", json={"text": text, "explain": True}).json()

        assert list(threads.map(ask, texts)) == expected
        assert "confidence" in client.get("/openapi.json").json()["components"]["schemas"]["Answer"]["properties"]
        missing = client.get("/api/words/bank/signature")
        assert missing.status_code == 404 and "topicsig train bank" in missing.json()["detail"]
        assert (
            client.put("/api/words/bank/senses", json={"senses": [{"sense": "a", "translations": ["x"]}]}).status_code
            == 400
        )
        assert client.get("/api/contexts", params={"term": "\0鹤", "corpus": "\0"}).status_code == 404


def test_the_guard(embedded):
    with serving(embedded) as client:
        assert client.get("/").headers["content-security-policy"].startswith("default-src 'self'")
        assert client.get("/api/status", headers={"Host": "other.example"}).status_code == 403
        assert (
            client.post("/api/training", json={"word": "a"}, headers={"Origin": "http://other.example"}).status_code
            == 403
        )
        assert client.post("/api/disambiguate", json={"text": "a" * 300_000}).status_code == 422
        for body in b"a" * 2_100_000, iter([b"a" * 100_000] * 21):
            assert client.post("/api/disambiguate", content=body).status_code == 413
    assert "TOPICSIG_TOKEN" in run(embedded, "serve", "--host", "0.0.0.0", status=1).err


def test_a_token_and_the_empty_page(embedded, browser):
    with serving(embedded, token=TOKEN) as client:
        assert [
            client.get("/api/status", headers={"Authorization": f"Bearer {t}"}).status_code for t in ("x", TOKEN)
        ] == [401, 200]
        page = browser.new_page()
        page.goto(str(client.base_url))
        page.locator("#token").fill(TOKEN)
        page.keyboard.press("Enter")
        expect(page.locator("#status")).to_contain_text("topicsig ingest")
        page.get_by_label("English or Chinese text").fill("a crane")
        page.keyboard.press("Control+Enter")
        expect(page.locator("#tag-message")).to_contain_text("topicsig train")


def test_the_pages_three_tasks_by_keyboard(trained, browser):
    trained.ingest_texts("<img src=x onerror=alert(1)>湿地里有仙鹤。")
    with serving(trained) as client:
        page, problems = browser.new_page(), []
        page.on("pageerror", problems.append)
        page.goto(str(client.base_url))
        page.keyboard.press("Tab")
        page.keyboard.insert_text("😀 <b>A</b> crane in the wetland.\n\nWorkers lift steel with cranes.")
        page.keyboard.press("Control+Enter")
        expect(page.locator(".mark")).to_contain_text(["crane bird", "cranes machine"])
        expect(page.locator("#tagged")).to_contain_text("😀 <b>A</b> crane")
        expect(page.locator("#detail")).to_contain_text("Decided by: wetland")
        for _ in range(3):
            page.keyboard.press("Tab")
        expect(page.locator("#detail")).to_contain_text("steel")

        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        cards = page.locator(".sense")
        expect(cards.first.locator(".bar")).to_have_count(10)
        expect(cards.last.locator(".concordance li").first).to_contain_text("起重机/crane")
        expect(cards.last.locator("cite").first).to_contain_text("corpus.jsonl")

        cards.first.get_by_label("Translations").fill("仙鹤")
        cards.first.get_by_label("Sense").fill("crane%wader")
        page.keyboard.press("Enter")
        expect(page.locator("#word-message")).to_contain_text("only 1 context", timeout=60_000)
        expect(page.locator(".mark").first).to_contain_text("wader")
        expect(cards.first.locator(".kwic")).to_contain_text("<img src=x")
        assert page.locator("img").count() == 0 and problems == []
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
