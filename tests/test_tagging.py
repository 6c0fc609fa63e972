import json
import pickle
import re
import zipfile

import pandas
import pytest
import samples
import spacy
from conftest import fresh, teach
from hypothesis import given
from hypothesis import strategies as st

import topicsig
from topicsig import InputError
from topicsig.tagging import documents, worker
from topicsig.text import parts

BIRD, MACHINE, *_ = samples.SENTENCES


@pytest.fixture(scope="module")
def exported(tmp_path_factory, corpus_file):
    folder = tmp_path_factory.mktemp("export")
    with fresh(folder) as workspace:
        teach(workspace, corpus_file).learn(samples.chinese_examples())
        workspace.export(folder / "models.topicsig", passages=True)
    return folder / "models.topicsig"


@pytest.fixture(scope="module")
def model(exported):
    return topicsig.load(exported)


PIECES = [
    "Cranes",
    "crane",
    "tank's",
    "marsh",
    "steel",
    "fuel",
    "craneway",
    "😀",
    "İ",
    "\0",
    "\ud800",
    "運動",
    ".",
    "\n",
    "\r\n",
]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map(" ".join)


@given(texts)
def test_every_occurrence_is_found_at_its_offsets(model, text):
    expected = [found.span() for found in re.finditer(r"\b(Cranes|crane|tank|運動)\b", text)]
    assert [(answer.start, answer.end) for answer in model.tag(text)] == expected


@given(st.lists(texts, max_size=6))
def test_an_answer_does_not_depend_on_its_batch(model, batch):
    alone = [answer._replace(item=item) for item, text in enumerate(batch) for answer in model.tag(text)]
    assert list(model.tag(batch)) == alone


def test_large_input_goes_in_blocks_with_the_same_answers(exported, model, tmp_path, monkeypatch):
    text = "\r\n".join(samples.SENTENCES * 20)
    whole, batch = list(model.tag(text)), list(model.tag([BIRD, text, MACHINE]))
    assert [answer.sense for answer in whole] == list(samples.ANSWERS.values()) * 20
    monkeypatch.setattr(parts, "PART_CHARACTERS", 300)
    monkeypatch.setattr(documents, "BATCH_CHARACTERS", 500)
    monkeypatch.setattr(worker, "_MOST_TYPES", 10)
    (tmp_path / "a.txt").write_bytes(text.encode("utf-16"))
    assert [a._replace(file=None) for a in topicsig.load(exported).tag_file(tmp_path / "a.txt")] == whole
    assert list(model.tag([BIRD, text, MACHINE])) == batch


@pytest.mark.parametrize("batch", [50, 100_000])
def test_when_the_texts_fail_all_earlier_answers_come_before_the_error(model, monkeypatch, batch):
    def failing():
        yield from samples.SENTENCES * 5
        raise ConnectionError("the feed is gone")

    monkeypatch.setattr(documents, "BATCH_CHARACTERS", batch)
    found = []
    with pytest.raises(ConnectionError, match="feed"):
        found.extend(model.tag(failing()))
    assert found == list(model.tag(samples.SENTENCES * 5)) != []


def test_a_wrapped_line_is_one_context_and_a_paragraph_is_another(model, tmp_path):
    assert [a.sense for a in model.tag("Over the marsh flew a\ncrane\n\nsteel workers")] == ["crane%bird"]
    (tmp_path / "a.txt").write_text("marsh\ncrane")
    assert [a.sense for a in model.tag_file(tmp_path / "a.txt", lines=True)] == [None]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_offsets_hold_when_the_first_accent_comes_late(model, tmp_path, encoding):
    text = "Plain words.\n" * 30_000 + "At the café they said “look”, and a crane flew over the marsh."
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert [answer.start for answer in model.tag_file(tmp_path / "a.txt")] == [text.index("crane")]


def test_no_guess_without_context_or_confidence(model):
    assert [(a.sense, a.confidence, a.note) for a in model.tag(["It is a crane.", "运动"])] == [
        (None, 0, "no usable context")
    ] * 2
    [unsure] = model.tag("The teacher saw a crane.", min_confidence=0.999)
    assert unsure.sense is None and unsure.note == "below the minimum confidence" and unsure.confidence >= 0.5


def test_an_explanation(model):
    [answer] = model.tag("The teacher saw a crane in the wetland.", explain=True)
    assert (answer.runner_up, answer.evidence[0]) == ("crane%machine", "wetland")
    assert "湿地" in answer.passage and "鹤" in answer.passage and answer.source.startswith("corpus.jsonl#d")


def test_a_chinese_word_inside_another_is_not_an_occurrence(model):
    assert [a.start for a in model.tag("运动员喜欢足球运动。")] == [7]


def test_records_load_into_pandas(model):
    assert pandas.DataFrame(model.tag([BIRD, MACHINE]))["sense"].tolist() == ["crane%bird", "crane%machine"]


def test_an_exported_file_gives_the_workspaces_answers(trained, tmp_path):
    trained.learn(samples.chinese_examples(), method="naive-bayes")
    assert sorted(trained.export(tmp_path / "m", passages=True)) == ["crane", "tank", "运动"]
    batch = [*samples.SENTENCES, "足球运动有益健康。"]
    assert list(topicsig.load(tmp_path / "m").tag(batch, explain=True)) == list(
        trained.disambiguate(batch, explain=True)
    )


def test_damaged_and_newer_files_are_refused(exported, tmp_path):
    data = exported.read_bytes()
    for damaged in b"", data[:-40], data[:300] + b"xxxx" + data[304:], pickle.dumps({}):
        (tmp_path / "m").write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            topicsig.load(tmp_path / "m")
    with zipfile.ZipFile(tmp_path / "m", "w") as archive:
        archive.writestr("manifest.json", '{"format": "topicsig-models", "version": 99}')
    with pytest.raises(InputError, match="newer topicsig"):
        topicsig.load(tmp_path / "m")


def test_spacy(exported, tmp_path):
    (copy := tmp_path / "copy").write_bytes(exported.read_bytes())
    nlp = spacy.blank("en")
    nlp.add_pipe("topicsig", config={"path": str(copy)})
    nlp.to_disk(tmp_path / "pipeline")
    copy.unlink()
    expected = [[(a.sense, a.confidence)] for a in topicsig.load(exported).tag(samples.SENTENCES)]
    for processes in 1, 2:
        docs = spacy.load(tmp_path / "pipeline").pipe(samples.SENTENCES, n_process=processes, batch_size=3)
        assert [[(t._.sense, t._.sense_confidence) for t in doc if t._.sense] for doc in docs] == expected
    assert nlp(BIRD)[1]._.sense == "crane%bird"


def test_a_large_file_is_tagged_in_other_processes_with_the_same_answers(trained, tmp_path, monkeypatch):
    (path := tmp_path / "a.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in samples.SENTENCES * 50))
    expected = list(trained.tagger().tag_file(path, explain=True))
    trained.export(tmp_path / "model", passages=True)
    monkeypatch.setattr("topicsig.tagging.tagger._LARGE_JOB", 0)
    monkeypatch.setattr("topicsig.tagging.tagger.enough_workers", lambda: 3)
    monkeypatch.setattr("topicsig.tagging.documents.BATCH_CHARACTERS", 1000)
    monkeypatch.setattr("topicsig.tagging.worker.Worker.tag", None)  # in this process alone
    for tagger in trained.tagger(), topicsig.load(tmp_path / "model"):
        assert list(tagger.tag_file(path, explain=True)) == expected
