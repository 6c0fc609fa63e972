"""A file that is read again never costs the corpus its text, and never goes in twice."""

import gzip
import io
import os
import tarfile

import pytest
import samples
from conftest import held, run, stored

from topicsig import PartialError, Workspace
from topicsig.corpus import ingest

TEXTS = samples.documents()[:30]
ERROR_PAGE = "<!DOCTYPE html><html><body><h1>404</h1><p>页面不存在。</p></body></html>"


def texts(workspace):
    return sorted(text for text, _ in held(workspace))


@pytest.fixture
def file(workspace, tmp_path):
    workspace.ingest(path := samples.write_jsonl(tmp_path / "a.jsonl", TEXTS))
    return path


@pytest.mark.parametrize(
    "options",
    [{"field": "id"}, {"format": "gigaword"}, {"encoding": "latin-1"}, {"encoding": "gb18030", "skip_bad_bytes": True}],
    ids=str,
)
def test_wrong_options_leave_the_old_passages(workspace, file, options):
    with pytest.raises(PartialError, match=r"30 earlier passages stay.*--replace"):
        workspace.ingest(file, **options)
    assert texts(workspace) == sorted(TEXTS) and stored(workspace) == 30


@pytest.mark.parametrize("content", [ERROR_PAGE, "<html><body>Not Found</body></html>", ""])
def test_a_failed_download_leaves_the_old_passages_until_asked(workspace, file, content):
    file.write_text(content)
    with pytest.raises(PartialError, match="earlier passages stay"):
        workspace.ingest(file)
    assert texts(workspace) == sorted(TEXTS) and stored(workspace) == 30
    workspace.ingest(file, format="text", replace=True)
    assert not set(TEXTS) & set(texts(workspace)) and stored(workspace) == (content == ERROR_PAGE)


def test_the_advice_for_one_file_does_not_harm_its_folder(workspace, file):
    (file.parent / "big5.txt").write_bytes("許多社區開設有書法課程。".encode("big5") + b"\xff")
    with pytest.raises(PartialError, match=r"a.jsonl.*passages stay"):
        workspace.ingest([file, file.parent / "big5.txt"], encoding="big5", skip_bad_bytes=True)
    assert set(TEXTS) <= set(texts(workspace))


@pytest.mark.parametrize("cut", [1024, 1024 + 100])
def test_a_tar_cut_at_a_header_keeps_its_later_members(workspace, tmp_path, cut):
    with tarfile.open(path := tmp_path / "a.tar", "w", format=tarfile.USTAR_FORMAT) as archive:
        for number, text in enumerate(TEXTS[:3]):
            (entry := tarfile.TarInfo(f"{number}.txt")).size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
    workspace.ingest(path)
    os.truncate(path, cut)
    with pytest.raises(PartialError, match="cut short"):
        workspace.ingest(path)
    assert texts(workspace) == sorted(TEXTS[:3])


def test_the_same_text_goes_in_once(workspace, file):
    file.with_name("copy.jsonl.gz").write_bytes(gzip.compress(file.read_bytes()))
    assert workspace.ingest(file.with_name("copy.jsonl.gz")) == (0, 0, 0, 1, 0)
    assert workspace.ingest(file, encoding="utf-8") == (0, 0, 0, 1, 0)
    assert texts(workspace) == sorted(TEXTS) and stored(workspace) == 30


def test_a_file_that_was_renamed_and_then_added_to(workspace, file):
    longer = samples.documents()[:40]
    workspace.ingest(samples.write_jsonl(file.rename(file.with_name("b.jsonl")), longer))
    assert texts(workspace) == sorted(longer) and stored(workspace) == 40


def test_overlapping_ingests_of_a_file_that_changes(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(ingest, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(ingest, "BATCH_CHARACTERS", 2000)
    path, waiting = samples.write_jsonl(tmp_path / "a.jsonl", samples.documents()), [True]

    def overtake(task, done, total=None):
        if done > 100 and waiting and waiting.pop():
            samples.write_jsonl(tmp_path / "new", TEXTS[:3]).replace(path)
            with Workspace(workspace.settings) as second:
                second.ingest(path)

    monkeypatch.setattr(workspace.progress, "advance", overtake)
    with pytest.raises(PartialError, match="another ingest has replaced it"):
        workspace.ingest(path, workers=1)
    assert texts(workspace) == sorted(TEXTS[:3])
    assert workspace.status().healthy and workspace.status().passages == stored(workspace) == 3


def test_a_link_to_a_pipe_is_passed_over(workspace, tmp_path):
    (folder := tmp_path / "texts").mkdir()
    os.mkfifo(tmp_path / "pipe")
    (folder / "link").symlink_to(tmp_path / "pipe")
    (folder / "a.txt").write_text(TEXTS[0])
    assert workspace.ingest(folder)[:3] == (1, 1, 1)


def test_jieba_is_quiet_and_leaves_no_cache(workspace, tmp_path, monkeypatch):
    (shared := tmp_path / "shared").mkdir()
    monkeypatch.setenv("TMPDIR", str(shared))
    monkeypatch.setenv("PYTHONWARNINGS", "default:::jieba._compat")
    assert run(workspace, "ingest", "-", "--segmenter", "jieba", stdin=TEXTS[0].encode()).err == ""
    assert list(shared.iterdir()) == []
