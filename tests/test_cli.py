import csv
import io
import json
import os
import subprocess
import sys

import pytest
import samples
import servers
from conftest import command, environment, run

from topicsig.cli.output import width

BIRD = next(iter(samples.SENTENCES))


def test_the_fixed_commands_and_keys(workspace, corpus_file, tmp_path):
    def rows(*arguments, **options):
        return run(workspace, *arguments, "--json", **options).rows

    assert (
        rows("ingest", "-", "--corpus", "news", stdin=corpus_file.read_bytes())[-1].items()
        >= {"documents": 360, "passages": 360, "skipped": 0}.items()
    )
    assert rows("status")[0]["passages"] == rows("corpora", "list")[0]["passages"] == 360
    assert rows("contexts", "鶴", "--count")[0]["count"] == 60
    assert [row["match"] for row in rows("contexts", "鹤", "--limit", 2, "--corpus", "news")] == ["鹤", "鹤"]
    assert "起重机" in [row["word"] for row in rows("lexicon", "lookup", "crane")]

    (senses := tmp_path / "senses.tsv").write_text(
        "word\tsense\ttranslations\ncrane\tcrane%bird\t鹤 仙鹤\ncrane\t=machine\t起重机\n"
    )
    rows("senses", "import", senses)
    assert rows("senses", "show", "crane")[0]["counts"] == {"鹤": 60, "仙鹤": 0}
    exported = run(workspace, "senses", "export").out
    assert exported == senses.read_text().replace("=", "'=")
    assert rows("senses", "import", "-", stdin=exported.encode())[1]["sense"] == "=machine"
    rows("senses", "rename", "crane", "=machine", "crane%machine")
    assert sorted(row["translations"] for row in rows("senses", "propose", "tank")) == [["坦克"], ["水箱"]]

    (tmp_path / "words.txt").write_text("# mine\ntank,12\nzzyzx\n")
    assert [row["word"] for row in rows("train", "crane", "--vocabulary", tmp_path / "words.txt", status=1)] == [
        "crane",
        "tank",
    ]
    assert rows("signature", "crane", "--sense", "crane%bird", "--top", 3)[2].keys() >= {
        "sense",
        "concept",
        "weight",
        "count",
    }
    [answer] = rows("disambiguate", BIRD)
    assert (
        answer.items() >= {"word": "crane", "start": 4, "end": 9, "sense": "crane%bird"}.items()
        and answer["confidence"] > 0.9
    )

    (gold := tmp_path / "gold.csv").write_text(
        "sentence,sense\n"
        + "".join(f"{e.text.replace('crane', '[[crane]]')},{e.senses[0]}\n" for e in samples.english_examples())
    )
    rows("learn", gold)
    word, overall = rows("evaluate", gold, "--against", "topical")
    assert (word["instances"], word["accuracy"], word["macro_f1"], overall["word"], overall["mean_accuracy"]) == (
        30,
        1,
        1,
        "ALL",
        1,
    )
    [*_, topical] = rows("evaluate", gold, "--method", "topical")
    assert overall["difference"] == pytest.approx(1 - topical["accuracy"])
    assert (overall["settings"]["gold"], overall["settings"]["labels"], topical["settings"]["labels"]) == (
        str(gold),
        30,
        0,
    )
    assert "Mean accuracy" in run(workspace, "evaluate", gold).out
    assert rows("feature-sets", gold)[-1]["A1"] > 0.8

    rows("export", tmp_path / "m", "--method", "topical")
    closed = f"127.0.0.1:{servers.free_port()}"
    nowhere = {"postgres_url": f"postgresql://{closed}/none", "elasticsearch_url": f"http://{closed}"}
    assert rows("disambiguate", "--model", tmp_path / "m", "--file", "-", stdin=BIRD.encode(), **nowhere) == [
        answer | {"file": "-"}
    ]
    run(workspace, "models", "remove", "tank", "--yes")
    assert [row["method"] for row in rows("models", "list")] == ["topical", "linear"]


def test_the_demo(embedded):
    rows = run(embedded, "demo", "--json").rows
    interests = [row["translation"] for row in rows if row["step"] == "all" and row["form"] == "interest"]
    assert interests[0] != interests[1] == "利息" and rows[-1]["step"] == "all"
    answers = [row["sense"] for row in rows if row["step"] == "disambiguate"]
    assert [sense.partition("%")[2] for sense in answers] == [
        "city",
        "money",
        "political",
        "celebration",
        "living",
        "factory",
    ]
    assert embedded.corpora() == []


@pytest.mark.parametrize(
    ("arguments", "status", "advice"),
    [
        (["ingest", "no-such-file"], 1, "no-such-file: no such file"),
        (["disambiguate", "a crane"], 1, "topicsig train"),
        (["signature", "crane"], 1, "topicsig train crane"),
        (["train", "crane"], 1, "topicsig ingest"),
        (["senses", "show", "crane"], 1, "senses propose crane"),
        (["corpora", "remove", "none"], 1, "corpora list"),
        (["train", "crane", "--method", "magic"], 2, "topical, context-group"),
        (["ingest", "-", "--encoding", "magic"], 2, "gb18030"),
        (["train"], 2, "WORD"),
    ],
)
def test_a_mistake_gives_one_line_of_advice(embedded, arguments, status, advice):
    [line] = run(embedded, *arguments, status=status).err.splitlines()
    assert advice in line


def test_removing_a_corpus_asks_first(workspace):
    workspace.ingest_texts("湿地里有鹤。")
    run(workspace, "corpora", "remove", "main", status=1)
    run(workspace, "corpora", "remove", "main", stdin=b"n\n", status=1)
    assert workspace.status().passages == 1
    run(workspace, "corpora", "remove", "main", stdin=b"y\n")
    assert workspace.corpora() == [] and workspace.resources.index.names() == []


def test_the_concordance_is_aligned_and_its_text_is_only_text(embedded, tmp_path):
    (file := tmp_path / "a\x1b[2J.jsonl").write_text(
        "".join(
            json.dumps({"text": t, "id": "\x1b]0;x\x07"}) + "\n"
            for t in ["=1+2 [red]a[/] 鹤 \x1b[31m\x9b飞。", "湿地里有一只鹤。"]
        )
    )
    embedded.ingest(file)
    table = run(embedded, "contexts", "鹤").out
    assert len({width(line[: line.index("鹤")]) for line in table.splitlines()}) == 1
    assert "[red]a[/]" in table and not {"\x1b", "\x9b", "\x07"} & set(table)
    assert "'=1+2 [red]a[/] " in [
        row["left"] for row in csv.DictReader(io.StringIO(run(embedded, "contexts", "鹤", "--csv").out))
    ]


def test_a_closed_pipe_is_quiet(embedded, corpus_file):
    embedded.ingest(corpus_file)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        command("contexts", "有", "--limit", 0),
        env=environment(embedded.settings),
        stdout=writer,
        stderr=subprocess.PIPE,
    )
    os.close(writer)
    assert done.stderr == b""


def test_help_and_the_core_import_little():
    script = "import sys, topicsig.cli; a = set(sys.modules); import topicsig.workspace; print(*a, '|', *sys.modules)"
    for_help, for_core = (
        set(part.split()) for part in subprocess.check_output([sys.executable, "-c", script], text=True).split("|")
    )
    assert "numpy" not in for_help and not {"scipy", "elasticsearch", "psycopg", "torch", "pyarrow"} & for_core


def test_a_missing_extra_gives_the_install_command(embedded):
    script = "import sys; sys.modules['torch'] = None; from topicsig.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "train", "crane", "--method", "encoder"],
        env=environment(embedded.settings),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "pip install '.[neural]'" in done.stderr
