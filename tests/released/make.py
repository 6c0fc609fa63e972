"""Write what a release stores, for test_released.py to open in every later version.

    PYTHONPATH=CHECKOUT_OF_THE_RELEASE:tests:scripts python tests/released/make.py NAME

It starts its own servers. The lexicon in the result is an extract of CC-CEDICT (MDBG, CC BY-SA 4.0).
"""

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
import zipfile
from pathlib import Path

import samples
import servers

from topicsig import Options, Sense, Settings, Workspace
from topicsig.lexicon import storage

TEXTS = [
    *samples.SENTENCES,
    "The bank raised the interest on the loan.",
    "A zorp stood by the heron in the marsh.",
    "足球运动有益健康。",
    "工人发起了抗议的运动。",
]
ENCODERS = {"masked": "distilbert/distilbert-base-uncased", "english": "sentence-transformers/all-MiniLM-L6-v2"}
METHODS = "topical", "context-group", "encoder", "linear", "naive-bayes"


def fill(workspace, folder):
    """Returns what the workspace answers."""
    workspace.ingest(samples.write_jsonl(folder / "corpus.jsonl", samples.documents()), "news")
    workspace.ingest_texts(["河岸上长满了芦苇，濕地裡有鶴。"], "notes")
    (folder / "terms.tsv").write_text("塔吊\ttower crane\n", "utf-8")
    workspace.import_lexicon(folder / "terms.tsv", name="terms")
    banks = [
        Sense("bank", "money", ["银行"], "a lender", ["loan"], 0.8, "08420278-n"),
        Sense("bank", "river", ["河岸"]),
    ]
    workspace.set_senses([*samples.SENSES, *banks])
    workspace.train("crane", method="encoder", options=Options(encoders=ENCODERS))
    workspace.train("tank", method="context-group")
    workspace.train(["crane", "tank", "bank"])
    herons = [samples.marked(e.text.replace("crane", "[heron]"), e.senses[0][6:]) for e in samples.english_examples()]
    workspace.learn(samples.chinese_examples() + herons, method="encoder", options=Options(encoders=ENCODERS))
    for method in "naive-bayes", "linear":
        workspace.learn(samples.chinese_examples() + herons, method=method)
    return {
        "texts": TEXTS,
        "answers": {m: [a._asdict() for a in workspace.disambiguate(TEXTS, method=m, explain=True)] for m in METHODS},
        "corpora": workspace.corpora(),
        "contexts": [context[:3] for context in workspace.contexts("鹤", limit=None)],
        "senses": [sense._asdict() for sense in workspace.senses()],
        "models": workspace.models(),
        "signature": workspace.signature("bank"),
    }


def get(url):
    with urllib.request.urlopen(url) as reply:
        return json.load(reply)


if __name__ == "__main__":
    text = "".join([*samples.documents(), *(each.text for each in samples.chinese_examples()), "河岸"])
    entries = [entry for entry in storage.built_in_entries() if entry.word in text]
    storage.built_in_entries = lambda: entries
    with (
        tempfile.TemporaryDirectory(prefix="texts-") as name,
        servers.Elasticsearch() as elasticsearch,
        servers.Postgres() as postgres,
        zipfile.ZipFile(Path(__file__).with_name(f"{sys.argv[1]}.zip"), "w", zipfile.ZIP_LZMA) as archive,
    ):
        folder = Path(name)
        with Workspace(Settings("released", folder)) as workspace:
            archive.writestr("expected.json", json.dumps(fill(workspace, folder), ensure_ascii=False))
            for method in METHODS:
                workspace.export(folder / "models", method=method)
                archive.write(folder / "models", f"{method}.topicsig")
        for path in (folder / "released").iterdir():
            archive.write(path, f"embedded/{path.name}")
        with Workspace(Settings("released", folder, postgres.url, elasticsearch.url)) as workspace:
            fill(workspace, folder)
        dump = [postgres.bin / "pg_dump", "--inserts", "--no-owner", "--schema=released", postgres.url]
        lines = subprocess.check_output(dump, text=True, env=os.environ | {"PGCLIENTENCODING": "UTF8"}).splitlines()
        archive.writestr("postgres.sql", "\n".join(line for line in lines if not line.startswith(("--", "\\"))))
        indexes = {
            index: {"mappings": body["mappings"], "aliases": body["aliases"]}
            | {"passages": [h["_source"] for h in get(f"{elasticsearch.url}/{index}/_search?size=999")["hits"]["hits"]]}
            for index, body in get(f"{elasticsearch.url}/released.*").items()
        }
        archive.writestr("elasticsearch.json", json.dumps(indexes, ensure_ascii=False))
