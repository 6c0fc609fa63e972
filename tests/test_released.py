"""What a released version stored opens whole, and gives the same senses. released/make.py wrote the data."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
import samples
from conftest import fresh, stored

import topicsig
from topicsig import Filters, Sense, TrainingError
from topicsig.index import Passage
from topicsig.language.chinese import segment

ARCHIVE = zipfile.ZipFile(Path(__file__).with_name("released") / "ce6598a.zip")
EXPECTED = json.loads(ARCHIVE.read("expected.json"))
pytestmark = pytest.mark.timeout(900)


def restore(workspace, changes=""):
    """`changes` is SQL to run on the store before it is first opened."""
    settings = workspace.settings
    if settings.stack == "embedded":
        settings.folder.mkdir(parents=True)
        for name in (name for name in ARCHIVE.namelist() if name.startswith("embedded/")):
            (settings.folder / Path(name).name).write_bytes(ARCHIVE.read(name))
        with closing(sqlite3.connect(settings.folder / "store.sqlite")) as connection:
            connection.executescript(changes)
        return workspace
    dump = ARCHIVE.read("postgres.sql").decode()
    dump = dump.replace("released.", f"{settings.workspace}.").replace(
        "SCHEMA released", f"SCHEMA {settings.workspace}"
    )
    with psycopg.connect(settings.postgres_url, client_encoding="UTF8") as connection:
        connection.execute(f"{dump}; SET search_path = {settings.workspace}; {changes}")
    index = workspace.resources.index
    for full_name, body in json.loads(ARCHIVE.read("elasticsearch.json")).items():
        name = full_name.split(".")[1]
        layout = {"mappings": body["mappings"], "aliases": {f"{settings.workspace}.{name}": {}}}
        index._client.request("PUT", f"/{settings.workspace}.{name}.data", layout)
        index.add(name, [Passage(**passage) for passage in body["passages"]])
        index.flush(name)
    return workspace


@pytest.fixture(scope="module")
def released(urls, tmp_path_factory):
    with fresh(tmp_path_factory.mktemp("released"), **urls) as workspace:
        yield restore(workspace)


def plain(records):
    return json.loads(json.dumps(list(records)))


def outline(answers):
    return [[answer[key] for key in ("word", "item", "start", "end", "sense", "synset")] for answer in answers]


def test_all_that_was_stored_is_there(released):
    assert released.status().healthy
    assert plain(released.corpora()) == EXPECTED["corpora"]
    assert plain(context[:3] for context in released.contexts("鹤", limit=None, plain=True)) == EXPECTED["contexts"]
    for rows, name in ([sense._asdict() for sense in released.senses()], "senses"), (released.models(), "models"):
        assert [{key: row[key] for key in EXPECTED[name][0]} for row in rows] == EXPECTED[name]
    assert plain(released.signature("bank")) == EXPECTED["signature"]
    assert released.lookup("塔吊")[0].glosses == ["tower crane"]


@pytest.mark.parametrize("method", EXPECTED["answers"])
def test_its_models_and_model_files_give_the_same_senses(released, method, tmp_path):
    (tmp_path / "models").write_bytes(ARCHIVE.read(f"{method}.topicsig"))
    for tagger in released.tagger(method), topicsig.load(tmp_path / "models"):
        answers = [answer._asdict() for answer in tagger.tag(EXPECTED["texts"], explain=True)]
        assert outline(answers) == outline(EXPECTED["answers"][method])
        assert [a["passage"] for a in answers] == [a["passage"] for a in EXPECTED["answers"][method]]


def test_work_goes_on_in_it(workspace, corpus_file):
    restore(workspace)
    assert workspace.ingest(corpus_file, "news").unchanged == 1 and stored(workspace) == 361
    workspace.set_senses([samples.SENSES[2], Sense("tank", "cistern", ["水箱", "阀门"])])
    assert next(workspace.disambiguate("The fuel tank had a leak.")).sense == "cistern"
    with pytest.raises(TrainingError, match="30 labels that are not stored"):
        workspace.learn(samples.chinese_examples(each=2))
    workspace.remove_corpus("news")
    assert next(workspace.disambiguate("The crane flew over the marsh.", explain=True)).source.startswith("text:")


def test_its_index_takes_fields_and_is_measured(workspace, tmp_path):
    restore(workspace)
    before = workspace.count_contexts("鹤")[0]
    words = sum(len(segment(text)) for text in samples.documents())
    assert workspace.count_contexts("鹤", filters=Filters(["news"]))[0].per_million == round(60e6 / words, 2)
    (path := tmp_path / "a.jsonl").write_text('{"text": "一只鹤。", "year": 2020}', "utf-8")
    workspace.ingest(path, "news")
    assert [c.fields for c in workspace.contexts("鹤", filters=Filters(where="year>2000"))] == [{"year": 2020}]
    assert [count.count for count in workspace.count_contexts("鹤", by="year")] == [1, before.count]


def test_a_store_of_format_1_opens_and_trains(workspace):
    restore(workspace, "DROP TABLE space_arrays; DELETE FROM migrations WHERE version > 1")
    for _ in range(2):
        answers = (answer._asdict() for answer in workspace.disambiguate(EXPECTED["texts"], method="topical"))
        assert outline(answers) == outline(EXPECTED["answers"]["topical"])
        workspace.train(["crane", "tank"])
