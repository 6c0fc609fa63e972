"""The web page in Chromium, on a real server."""

import re
from contextlib import contextmanager

import pytest
import samples
import servers
from conftest import serving
from playwright.sync_api import expect, sync_playwright

from topicsig import Sense

TOKEN = "a-long-enough-token"
TEXT = "😀 <b>A</b> crane in the wetland.\n\nWorkers lift steel with cranes.\n\nThe bank makes loans of cash."
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=servers.program("chromium"), args=flags)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        problems = []
        context.on("weberror", lambda error: problems.append(error.error))
        yield context.new_page()
    assert problems == []


@contextmanager
def opened(workspace, page, address="", **changes):
    with serving(workspace, **changes) as client:
        page.goto(f"{client.base_url}{address}")
        yield client


def tag(page, text):
    page.get_by_label("English or Chinese text").fill(text)
    page.keyboard.press("Control+Enter")


def look_up(page, term):
    page.locator("#word").fill(term)
    page.keyboard.press("Enter")


def field(page, name, card=0):
    return page.locator(f".sense [name={name}]").nth(card)


def save(page, outcome):
    page.locator("#train").click()
    expect(page.locator("#senses-message")).to_contain_text(outcome)


def translations(workspace, word="crane"):
    return [list(sense.translations) for sense in workspace.senses(word)]


def test_reading_a_text_with_no_training_and_correcting_it(workspace, corpus_file, wordnet_file, page):
    workspace.ingest(corpus_file)
    workspace.import_lexicon(wordnet_file)
    long = TEXT + "\n\nThe heavy tank was by the lake." * 30
    with opened(workspace, page):
        for width in 390, 1280:
            page.set_viewport_size({"width": width, "height": 700})
            tag(page, long)
            expect(page.locator("#tag-message")).to_contain_text("words tagged")
            page.keyboard.press("Tab")
            page.keyboard.press("Tab")
            page.keyboard.press("Home")
            expect(page.locator("#answer")).to_contain_text(re.compile("鹤.*wading bird.*Decided by: wetland"))
            expect(page.locator("#answer b")).to_be_in_viewport(ratio=1)
            page.keyboard.press("End")
            expect(page.locator("#answer h3")).to_be_in_viewport(ratio=1)
            assert (
                page.locator(".mark").last.bounding_box()["y"] < page.locator("#detail").bounding_box()["y"]
                or width > 390
            )
            page.keyboard.press("Tab")
            expect(page.locator("#answer a")).to_be_focused()
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        copied = "() => (getSelection().selectAllChildren(document.querySelector('#tagged')), String(getSelection()))"
        assert page.evaluate(copied) == long

        tag(page, TEXT)
        expect(page.locator("#tagged")).to_have_text(TEXT)
        page.locator(".mark").first.click()
        page.locator(".choice", has_text="lifts steel").click()
        expect(page.locator("#answer")).to_contain_text("You chose this sense")
        [label] = workspace.labels()
        machine = next(sense for sense in workspace.senses("crane") if "steel" in sense.gloss)
        assert (label.text[label.start : label.end], label.senses) == ("crane", [machine.sense])
        [other] = workspace.disambiguate("A crane builds its nest in the reeds of the marsh, a wading bird with wings.")
        assert "bird" in other.gloss
        page.reload()
        expect(page.locator("#text")).to_have_value(TEXT)
        page.locator(".mark.corrected").click()
        page.get_by_role("button", name="Undo my correction").click()
        expect(page.locator("#answer")).to_contain_text("wading bird")
        assert workspace.labels() == []


def test_looking_up_and_the_concordance(trained, tmp_path, page):
    (path := tmp_path / "dated.jsonl").write_text('{"text": "<x onclick=a>起重机很高。", "year": 2020}', "utf-8")
    trained.set_senses(Sense(word, name, [term]) for word in "pqr" for name, term in (("a", "银行"), ("b", "学校")))
    trained.train(list("pqr"))
    with opened(trained, page, "?term=cranes"):
        expect(page.locator("#word-message")).to_contain_text("“crane” is tagged by its topical model")
        expect(page.locator(".sense").first.locator(".bar")).to_have_count(6)
        page.get_by_role("button", name="Show its lines").last.click()
        expect(page.locator(".kwic mark")).to_have_text(["起重机"] * 15)

        trained.ingest(path)
        expect(page.locator("#status")).to_contain_text("361 passages")
        look_up(page, "起重機")
        expect(page.locator("#about a").first).to_have_text("crane")
        page.get_by_label("Order").select_option("right")
        page.get_by_role("button", name="Next").click()
        expect(page.locator("#lines-message")).to_contain_text("Lines 16 to 30")
        page.reload()
        expected = [context.right[:18] for context in trained.contexts("起重机", sort="right", offset=15, limit=15)]
        expect(page.locator(".kwic span:last-child")).to_have_text(expected)
        page.locator("#collocations button").last.click()
        expect(page.locator("#lines-message")).to_contain_text("Lines 1 to")
        near = page.get_by_label("Near").input_value()
        assert near and near in page.locator("#lines li p").first.text_content()
        page.get_by_label("Near").fill("")
        page.get_by_label("Fields").fill("year>=2020")
        page.keyboard.press("Enter")
        expect(page.locator(".kwic")).to_have_text(["<x onclick=a>起重机很高。"])
        page.locator(".kwic").click()
        expect(page.get_by_text("year: 2020")).to_be_visible()
        page.go_back()
        expect(page.get_by_label("Near")).to_have_value(near)
        look_up(page, "鹤")
        page.set_viewport_size({"width": 390, "height": 700})
        expect(page.locator(".kwic").nth(1)).to_be_visible()
        assert page.locator(".kwic, .kwic *").evaluate_all("all => all.every(e => e.scrollWidth <= e.offsetWidth)")

        money, school = "and a loan of cash.\n\n", "and a student at the university.\n\n"
        tag(page, "\n\n".join([*samples.SENTENCES, *(f"The {w} {rest}" for w in "pqr" for rest in (money, school))]))
        expect(page.locator(".mark")).to_have_count(10)
        assert len(set(page.locator(".mark").evaluate_all("all => all.map(e => getComputedStyle(e).background)"))) == 10


def test_a_faulty_edit_is_refused_at_its_field_and_changes_nothing(trained, page):
    with opened(trained, page, "?term=crane"):
        for name, value, advice in (
            ("translations", "鸵鸟", "No passage in the corpora"),
            ("translations", "鹤" * 102, "over 100 characters"),
            ("translations", "qizhongji", "in Chinese characters"),
            ("sense", "crane%bird", "a name of its own"),
            ("prior", "-1", "such as 0.8 or 80%"),
        ):
            page.locator(".sense details").last.evaluate("details => details.open = true")
            field(page, name, 1).fill(value)
            save(page, "is not saved")
            expect(page.get_by_role("alert")).to_contain_text(advice)
            expect(page.get_by_role("alert")).to_be_in_viewport()
            expect(page.get_by_role("alert")).not_to_contain_text(re.compile("topicsig|Excel|--"))
            expect(field(page, name, 1)).to_be_focused()
            assert trained.senses("crane") == [sense._replace(hints=[]) for sense in samples.SENSES[:2]]
            page.locator("#discard").click()
            expect(field(page, name, 1)).not_to_have_value(value)
        page.locator(".remove").last.click()
        save(page, "Trained “crane”")
        assert [answer.sense for answer in trained.disambiguate(samples.SENTENCES[1])] == ["crane%bird"]

        look_up(page, "zorp")
        expect(page.locator("#word-message")).to_contain_text("has no senses")
        page.locator("#add-sense").click()
        field(page, "sense").fill("a")
        field(page, "translations").fill("鸵鸟")
        save(page, "is not saved")
        assert "zorp" not in {sense.word for sense in trained.senses()}
        page.locator("#text").evaluate("text => text.value = 'a'.repeat(200001)")
        page.get_by_role("button", name="Tag").click()
        expect(page.locator("#tag-message")).to_contain_text("Tag up to 200,000 at a time")


def test_no_edit_is_lost(trained, page):
    trained.train("tank", method="context-group")
    trained.remove_models("tank", "topical")
    trained.learn([*samples.english_examples(each=2), *samples.chinese_examples(each=2)])
    with opened(trained, page, "?term=crane") as client:
        (other := page.context.new_page()).goto(f"{client.base_url}?term=crane")
        field(other, "translations").fill("鹤 湿地")
        field(page, "translations").fill("鹤 候鸟")
        look_up(page, "运动")
        expect(page.locator("#word-message")).to_contain_text("linear model, with 4 labels")
        look_up(page, "crane")
        page.reload()
        expect(field(page, "translations")).to_have_value("鹤 候鸟")
        with trained.resources.database.transaction(write=True):  # so that training cannot end
            page.locator("#train").click()
            expect(page.locator("#senses-message")).to_contain_text("…")
            field(page, "translations", 1).fill("起重机 工地")
        expect(page.locator("#senses-message")).to_contain_text("Trained “crane”. The edits that you made meanwhile")
        expect(page.locator("#word-message")).to_contain_text("linear model, with 4 labels")
        assert translations(trained) == [["鹤", "候鸟"], ["起重机"]]
        save(page, re.compile(r"^Trained “crane”\.\s*$"))
        assert translations(trained) == [["鹤", "候鸟"], ["起重机", "工地"]]

        save(other, "Someone else has changed")
        assert translations(trained)[0] == ["鹤", "候鸟"]
        other.get_by_role("button", name="Save mine instead").click()
        expect(other.locator("#senses-message")).to_contain_text("Trained")
        assert translations(trained) == [["鹤", "湿地"], ["起重机"]]

        look_up(page, "tank")
        expect(field(page, "translations")).to_have_value("坦克")
        field(page, "translations").fill("坦克 装甲")
        save(page, "Trained “tank”")
        assert [(m["method"], m["current"]) for m in trained.models() if m["word"] == "tank"] == [
            ("context-group", True)
        ]


def test_a_server_that_goes_down_hangs_or_breaks_off(trained, page):
    with opened(trained, page, "?term=crane") as client, trained.resources.database.transaction(write=True):
        field(page, "translations").fill("鹤 湿地")
        page.locator("#train").click()
        expect(page.locator("#senses-message")).to_contain_text("…")
        client.process.kill()
        tag(page, TEXT)
        expect(page.locator("#tag-message")).to_contain_text("does not answer")
    with serving(trained, port=client.base_url.port) as client:
        client.post("/api/training", json={"word": "tank"})  # another job's end is not this one's
        expect(page.locator("#senses-message")).to_contain_text("Training “crane” was cut off")
        assert translations(trained)[0] == ["鹤"]
        while client.get("/api/training").json()["state"] == "running":
            page.wait_for_timeout(50)
        page.locator("#senses-message").get_by_role("button", name="Try again").click()
        expect(page.locator("#senses-message")).to_contain_text("Trained “crane”")
        assert translations(trained)[0] == ["鹤", "湿地"]

        again = page.locator("#tag-message").get_by_role("button", name="Try again")
        page.route("**/api/disambiguate", lambda route: route.fulfill(body='[{"word": "cra'), times=1)
        again.click()
        expect(page.locator("#tag-message")).to_contain_text("cut short")
        page.clock.install()
        page.route("**/api/disambiguate", lambda route: None, times=1)
        with page.expect_request("**/api/disambiguate"):
            again.click()
        page.clock.fast_forward(31_000)
        expect(page.locator("#tag-message")).to_contain_text("too long")
        again.click()
        expect(page.locator(".mark")).to_have_text(["crane", "cranes"])


def test_a_token_and_the_empty_page(workspace, page):
    with opened(workspace, page, token=TOKEN) as client:
        replies = [client.get("/api/status", headers={"Authorization": f"Bearer {t}"}) for t in ("x", TOKEN)]
        assert [reply.status_code for reply in replies] == [401, 200]
        for wrong in "another-long-token", f"“{TOKEN}”":
            page.locator("#token").fill(wrong)
            page.keyboard.press("Enter")
            expect(page.locator("#token-message")).to_contain_text("That token is wrong")
            page.reload()
        page.locator("#token").fill(TOKEN)
        page.keyboard.press("Enter")
        expect(page.locator("#token-form")).to_be_hidden()
        expect(page.locator("#status")).to_contain_text("topicsig ingest")
        tag(page, "a crane")
        expect(page.locator("#tag-message")).to_contain_text("topicsig lexicon download")
