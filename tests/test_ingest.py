import json
import os
import random
import signal
import subprocess
import time

import psutil
import pytest
import samples
from conftest import command, environment, held, run, stored

from topicsig import InputError, PartialError, UsageError
from topicsig.corpus import ingest
from topicsig.index import Scope

A, B, C = "湿地里有一只鹤。", "工地上有起重机。", "学校里有学生。"


def test_counts_and_a_second_run(workspace, tmp_path):
    file = samples.write_jsonl(tmp_path / "a.jsonl", [A, "", "English only", B, "坏了\ufffd"])
    assert workspace.ingest(file) == (2, 2, 3, 0, 1)
    assert workspace.ingest(file) == (0, 0, 0, 1, 0)
    assert sorted(held(workspace)) == [(B, f"{file}#d3"), (A, f"{file}#d0")]
    assert workspace.corpora() == [("main", "rjieba", 1, 2, 2)]


def test_a_changed_file_leaves_nothing_stale(workspace, tmp_path):
    workspace.ingest(samples.write_jsonl(tmp_path / "a.jsonl", [A, B]))
    workspace.ingest(samples.write_jsonl(tmp_path / "a.jsonl", [C]))
    assert [text for text, _ in held(workspace)] == [C]
    assert stored(workspace) == 1


def test_copies_count_once_and_outlive_each_other(workspace, tmp_path):
    first, second = (samples.write_jsonl(tmp_path / name, [A]) for name in ("a.jsonl", "b.jsonl"))
    assert workspace.ingest([first, second]).passages == 1
    workspace.ingest(samples.write_jsonl(first, [B]))
    assert sorted(held(workspace)) == [(B, f"{first}#d0"), (A, f"{second}#d0")]


def test_files_that_swap_contents(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(ingest, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(ingest, "BATCH_CHARACTERS", 1)
    paths = tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    workspace.ingest(map(samples.write_jsonl, paths, ([A], [B]), strict=True), workers=1)
    workspace.ingest(map(samples.write_jsonl, paths, ([C], [A]), strict=True), workers=1)
    assert sorted(held(workspace)) == [(C, f"{paths[0]}#d0"), (A, f"{paths[1]}#d0")]


def test_a_member_that_left_its_archive_goes(workspace, tmp_path):
    from test_formats import zipped

    for members in {"a.txt": A, "b.txt": B}, {"a.txt": A}:
        (tmp_path / "all.zip").write_bytes(zipped(members))
        workspace.ingest(tmp_path / "all.zip")
    assert [text for text, _ in held(workspace)] == [A]


def test_a_file_that_breaks_late_keeps_its_old_version_and_spares_the_others(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(ingest, "BATCH_CHARACTERS", 5000)
    workspace.ingest(bad := samples.write_jsonl(tmp_path / "a.jsonl", [A]))
    bad.write_bytes(samples.write_jsonl(bad, [C] * 6000).read_bytes() + b"\xff\xfe")
    good = samples.write_jsonl(tmp_path / "b.jsonl", [B])
    with pytest.raises(PartialError) as caught:
        workspace.ingest([bad, tmp_path / "missing", good], workers=1)
    assert ["--encoding" in caught.value.problems[0], "no such file" in caught.value.problems[1]] == [True, True]
    assert caught.value.result.passages == 1
    assert sorted(text for text, _ in held(workspace)) == [B, A]
    assert stored(workspace) == 2


def test_a_bad_record_is_named_and_the_rest_goes_in(embedded, tmp_path):
    (tmp_path / "a.jsonl").write_text(f'{{"text": "{A}"}}\n{{"text": oops\n{{"other": "乙"}}\n{{"text": "{B}"}}\n')
    with pytest.raises(PartialError, match=r"line 2 is not JSON(.|\n)*line 3 has Chinese") as caught:
        embedded.ingest(tmp_path / "a.jsonl")
    assert caught.value.result[:3] == (2, 2, 2)


def test_no_chinese_is_a_failure(workspace):
    with pytest.raises(InputError, match="no Chinese"):
        workspace.ingest_texts(["Only English."])


def test_a_corpus_records_its_segmenter(workspace, tmp_path):
    file = samples.write_jsonl(tmp_path / "a.jsonl", [B])
    workspace.ingest(file, "新闻 2020", segmenter="jieba")
    assert workspace.corpora()[0].segmenter == "jieba" and len(held(workspace, "起重机")) == 1
    with pytest.raises(UsageError, match="cut by jieba"):
        workspace.ingest(file, "新闻 2020", segmenter="rjieba")


def test_a_stopped_run_goes_on_where_it_was(workspace, corpus_file, monkeypatch):
    monkeypatch.setattr(ingest, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(ingest, "BATCH_CHARACTERS", 2000)

    def stop(task, done, total=None):
        if done > 200:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(workspace.progress, "advance", stop)
        workspace.ingest(corpus_file, workers=1)
    assert held(workspace) == [] and workspace.status().healthy
    assert 0 < workspace.ingest(corpus_file).passages < 220
    assert sorted(text for text, _ in held(workspace)) == sorted(samples.documents())
    assert workspace.status().passages == stored(workspace) == 360


@pytest.fixture(scope="session")
def large(tmp_path_factory):
    """Enough for worker processes and several checkpoints."""
    folder, rng = tmp_path_factory.mktemp("large"), random.Random(1)
    for number in range(6):
        texts = ["".join(samples.document("鹤", rng) for _ in range(40)) for _ in range(700)]
        samples.write_jsonl(folder / f"{number}.jsonl", texts)
    return folder


def start(workspace, *arguments):
    return subprocess.Popen(
        command(*arguments),
        env=environment(workspace.settings),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )


def fingerprint(workspace, corpus):
    scope = workspace.resources.corpora.scope(workspace.resources.corpora.select([corpus]))
    return sorted(workspace.resources.index.scan(Scope(scope.indexes), 1 << 63))


def kill_ingest(workspace, arguments, delay, interrupt):
    """Stop an ingest after a delay, and wait for all its processes to go."""
    process = start(workspace, "ingest", *arguments)
    time.sleep(delay)
    family = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT) if interrupt else process.kill()
    process.communicate(timeout=60)
    _, alive = psutil.wait_procs(family, timeout=1)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []


def test_kills_lose_and_double_nothing(workspace, large):
    began = time.monotonic()
    clean = run(workspace, "ingest", large, "--corpus", "clean", "--json").rows[0]
    duration, rng = time.monotonic() - began, random.Random(2)
    for number in range(int(os.environ.get("TOPICSIG_TEST_KILLS", 4))):
        if number % 4 == 0:
            corpus = f"killed{number}"
        kill_ingest(
            workspace, [large, "--corpus", corpus], rng.uniform(0.15, 0.9) * duration, interrupt=number % 3 == 2
        )
        if number % 4 == 3:
            run(workspace, "ingest", large, "--corpus", corpus)
            assert fingerprint(workspace, corpus) == fingerprint(workspace, "clean")
    assert {summary[3:] for summary in workspace.corpora()} == {(clean["documents"], clean["passages"])}


def test_ingests_beside_each_other_and_beside_training(trained, large):
    jobs = [start(trained, "ingest", large, "--corpus", "more", "--json") for _ in range(2)]
    while any(job.poll() is None for job in jobs):
        trained.train("tank")
        assert next(trained.disambiguate("The army's tank fired on enemy soldiers.")).sense == "tank%vehicle"
    assert [job.returncode for job in jobs] == [0, 0], [job.stderr.read() for job in jobs]
    passages = max(json.loads(job.communicate()[0])["passages"] for job in jobs)
    assert trained.status().healthy and trained.status().passages == stored(trained) >= passages + 360
    assert trained.corpora()[1].documents == 4200
