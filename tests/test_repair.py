"""`status` tells the truth, and `repair` forgets nothing."""

import os
import subprocess

import pytest
import samples
from conftest import command, environment, held, run, stored

from topicsig import PartialError, StackError
from topicsig.corpus import ingest
from topicsig.index import IDS_PER_SOURCE, Passage

A, B = "湿地里有一只鹤。", "工地上有起重机。"


def lose_the_index(workspace):
    index = workspace.resources.index
    index.drop(*index.names())


def test_status_notices_a_deleted_index_and_repair_mends_it(workspace, corpus_file):
    workspace.ingest(corpus_file)
    lose_the_index(workspace)
    assert "topicsig repair" in run(workspace, "status", status=1).err
    with pytest.raises(StackError, match="topicsig repair"):
        workspace.ingest(corpus_file)
    assert workspace.repair().passages == 360
    assert workspace.status().healthy and len(held(workspace)) == 360


def test_a_file_that_is_away_stays_on_record(workspace, tmp_path):
    workspace.ingest(file := samples.write_jsonl(tmp_path / "a.jsonl", [A, B]))
    lose_the_index(workspace)
    away = file.rename(tmp_path / "away")
    with pytest.raises(PartialError, match=r"a.jsonl is lost.*--accept-loss"):
        workspace.repair()
    assert not workspace.status().healthy
    away.rename(file)
    assert workspace.repair().passages == 2 and workspace.status().healthy


def test_an_interrupted_repair_can_be_run_again(workspace, corpus_file, monkeypatch):
    workspace.ingest(corpus_file)
    lose_the_index(workspace)

    def stop(task, done, total=None):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(ingest, "CHECKPOINT_SECONDS", 0)
        patch.setattr(workspace.progress, "advance", stop)
        workspace.repair()
    assert not workspace.status().healthy
    workspace.repair()
    assert workspace.status().healthy and len(held(workspace)) == stored(workspace) == 360


def test_a_surplus_goes_and_text_with_no_file_stays(workspace):
    workspace.ingest_texts([A])
    index = workspace.resources.index
    index.add(*index.names(), [Passage(77 * IDS_PER_SOURCE, 1, "", "多余 。", None)])
    assert stored(workspace) == 2 and not workspace.status().healthy
    workspace.repair()
    assert workspace.status().healthy and [text for text, _ in held(workspace)] == [A]


def test_a_loss_is_given_up_only_when_asked(workspace, tmp_path):
    workspace.ingest(samples.write_jsonl(tmp_path / "a.jsonl", [A]))
    workspace.ingest_texts([B])
    workspace.resources.index.remove(*workspace.resources.index.names(), [2])
    with pytest.raises(PartialError, match=r"text:.* is lost"):
        workspace.repair()
    assert "should have 2 passages" in workspace.status().problems[0]
    workspace.repair(accept_loss=True)
    assert workspace.status().healthy and [text for text, _ in held(workspace)] == [A]


def test_an_unknown_index_goes_only_when_asked(workspace):
    workspace.resources.index.create("stray")
    workspace.repair()
    assert "--drop-unknown" in workspace.status().problems[0]
    workspace.repair(drop_unknown=True)
    assert workspace.status().healthy


@pytest.mark.parametrize("start", [0, 5 * 16384], ids=["header", "page"])
def test_a_damaged_embedded_index(embedded, corpus_file, start):
    embedded.ingest(corpus_file)
    embedded.close()
    with next(embedded.settings.folder.glob("*.index")).open("r+b") as file:
        file.seek(start)
        file.write(bytes(16384))
    assert "damaged. Run: topicsig repair" in run(embedded, "status", status=1).err
    embedded.repair()
    assert embedded.status().healthy and sorted(text for text, _ in held(embedded)) == sorted(samples.documents())


def test_a_read_only_workspace_can_be_searched(embedded):
    embedded.ingest_texts([A])
    embedded.close()
    for path in [*embedded.settings.folder.iterdir(), embedded.settings.folder]:
        path.chmod(0o555)
    bound_by_modes = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)

    def attempt(*arguments):
        call = [*bound_by_modes, *command(*arguments)]
        return subprocess.run(call, env=environment(embedded.settings), input=B, capture_output=True, text=True)

    assert "湿地里有一只" in attempt("contexts", "鹤").stdout
    assert "is read-only" in attempt("ingest", "-").stderr
    embedded.settings.folder.chmod(0o755)
