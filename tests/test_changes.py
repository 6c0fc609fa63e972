"""Changing senses, labels, dictionaries and files loses nothing, and shares no more than was asked."""

import gzip
import zipfile

import pytest
import samples
from conftest import run, senses_of

import topicsig
from topicsig import InputError, NotFoundError, PartialError, Sense, UsageError, Workspace

BIRD, MACHINE, VEHICLE, CONTAINER = samples.SENTENCES
RIGHT = list(samples.ANSWERS.values())
ZORP = "The zorp and zorp near the crane had a zorp."


def test_two_dictionaries_from_standard_input_both_stay(workspace):
    workspace.lookup("鹤")
    for line in "塔吊\ttower crane\n", "灰鹤\tcommon crane\n":
        run(workspace, "lexicon", "import", "-", stdin=line.encode())
    assert workspace.lookup("塔吊") and workspace.lookup("灰鹤")


def test_merging_keeps_synsets_and_a_lone_prior(workspace):
    fuel = Sense("tank", "fuel", ["油箱"], prior=0.3, synset="00000002-n")
    workspace.set_senses([samples.SENSES[2], samples.SENSES[3]._replace(synset="00000001-n"), fuel])
    merged = workspace.merge_senses("tank", ["container", "fuel"])[1]
    assert (merged.synset, merged.prior) == ("00000001-n 00000002-n", 0.3)


@pytest.mark.parametrize("prior", [90, 1])
def test_a_prior_that_leaves_nothing_is_refused(workspace, prior):
    with pytest.raises(UsageError, match=r"0.9 or 90%"):
        workspace.set_senses([samples.SENSES[0]._replace(prior=prior), samples.SENSES[1]])


def test_senses_with_the_same_translations(trained):
    trained.set_senses([Sense("bank", "a", ["银行"]), Sense("bank", "b", ["銀行"])])
    with pytest.raises(PartialError, match="same translations"):
        trained.train("bank")
    trained.set_senses([Sense("bank", "a", ["银行"]), Sense("bank", "b", ["银行", "学校"])])
    trained.train("bank")
    assert "share the translation 银行" in trained.progress.warnings[0]


def test_a_sense_file_of_millions_of_rows_is_refused(workspace, tmp_path):
    (tmp_path / "senses.gz").write_bytes(gzip.compress("a,b,鹤\n".encode() * 100_000) * 170)
    with pytest.raises(InputError, match="over 2,000,000 lines"):
        workspace.import_senses(tmp_path / "senses.gz")


def test_senses_that_cannot_be_trained_change_nothing(trained):
    before = trained.senses("crane")
    with pytest.raises(PartialError, match=r"'crane' keeps its senses and models.*no contexts"):
        trained.set_senses([before[0], Sense("crane", "fly", ["大蚊"]), *samples.SENSES[2:]])
    assert trained.senses("crane") == before and senses_of(trained, samples.SENTENCES) == RIGHT


def test_a_change_is_trained_at_once_and_can_be_undone(trained):
    before = trained.senses("crane")
    with Workspace(trained.settings) as other:
        other.set_senses([Sense("crane", "school", ["学校"]), Sense("crane", "hoist", ["起重机"])])
    assert senses_of(trained, MACHINE) == ["hoist"]
    assert trained.restore_senses("crane") == before and senses_of(trained, samples.SENTENCES) == RIGHT


def test_one_outdated_word_stops_nothing_else(trained, tmp_path):
    trained.set_senses([Sense("crane", "fly", ["大蚊"]), samples.SENSES[1]], train=False)
    crane, tank = trained.disambiguate(f"{BIRD} {CONTAINER}")
    assert crane.sense is None and "topicsig train crane" in crane.note and tank.sense == "tank%container"
    assert trained.export(tmp_path / "m") == ["tank"] and "'crane' is left out" in trained.progress.warnings[-1]
    with pytest.raises(NotFoundError, match="topicsig train crane"):
        trained.export(tmp_path / "m", "crane")
    assert topicsig.load(tmp_path / "m").words == ["tank"] and not list(tmp_path.glob(".*"))


def test_labels_add_up_stay_in_use_and_can_be_removed(trained):
    trained.learn(samples.english_examples())
    [added] = trained.learn([samples.marked("The quux and the [crane].", "crane%machine")._replace(id="last")])
    assert added.examples == len(trained.labels("crane")) == 31
    trained.train("crane")
    assert senses_of(trained, ZORP) == ["crane%bird"] and "has labels" in trained.progress.warnings[-1]
    trained.rename_sense("crane", "bird", "wader")
    assert senses_of(trained, ZORP) == ["wader"] == trained.labels("crane")[0].senses
    assert len(trained.remove_labels("crane", ids="last")) == 1 and len(trained.labels()) == 30
    trained.remove_labels("crane")
    assert senses_of(trained, [ZORP, BIRD]) == [None, "wader"]


def test_exported_labels_can_be_learned_again(workspace, tmp_path):
    workspace.learn(samples.chinese_examples())
    before = [label[:5] for label in workspace.labels()]
    (tmp_path / "labels.csv").write_text(run(workspace, "labels", "export").out)
    run(workspace, "labels", "remove", "运动", "--yes")
    workspace.learn(tmp_path / "labels.csv")
    assert [label[:5] for label in workspace.labels()] == before


def test_only_a_file_of_the_same_kind_is_replaced_and_it_keeps_its_mode(trained, tmp_path):
    (gold := tmp_path / "gold.csv").write_text(text := "sentence,sense\nA [[crane]] in the marsh,crane%bird\n")
    for write in trained.export, trained.evaluate(gold).write_answers:
        with pytest.raises(InputError, match="so it stays"):
            write(gold)
        write(own := tmp_path / "own")
        own.chmod(0o600)
        write(own)
        assert gold.read_text() == text and own.stat().st_mode & 0o777 == 0o600
        own.unlink()


def test_an_export_holds_passages_only_on_request_and_none_of_a_removed_corpus(trained, tmp_path):
    def holds_the_corpus(**options):
        trained.export(tmp_path / "m", **options)
        with zipfile.ZipFile(tmp_path / "m") as archive:
            content = b"".join(map(archive.read, archive.namelist()))
        return [mark.encode() in content for mark in ("我们看到了", "corpus.jsonl")]

    assert holds_the_corpus() == [False, False] and holds_the_corpus(passages=True) == [True, True]
    trained.remove_corpus("main")
    assert holds_the_corpus(passages=True) == [False, False]
    assert senses_of(trained, samples.SENTENCES, explain=True) == RIGHT


def test_one_correction_keeps_a_words_other_senses(trained):
    trained.train("tank", method="context-group")
    trained.remove_models("tank", "topical")
    trained.set_senses([Sense("运动", "sport", ["student"], "school exam"), Sense("运动", "movement", ["war"], "army")])
    trained.train("运动")
    trained.correct(samples.marked("The [tank] by the zorp.", "container"))
    assert senses_of(trained, samples.SENTENCES[2:]) == ["tank%vehicle", "tank%container"]
    assert trained.correct(samples.marked("学生的[运动]。", "sport")).senses == ["sport", "movement"]
    with pytest.raises(NotFoundError, match="no sense 'pond'"):
        trained.correct(samples.marked("The [tank].", "pond"))
