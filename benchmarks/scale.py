"""Ten times the corpus through both stacks, and a two-node cluster that loses a node.

    python benchmarks/scale.py DATA [growth] [cluster]

`growth` needs about 30 GB of disk.
"""

import json
import sys
import time
from compression import zstd
from dataclasses import replace
from pathlib import Path

from common import Stacks, corpus_texts, markdown, median_ms, servers

from topicsig import Workspace

DATA = Path(sys.argv[1])
COPIES = 10


def write_copy(path, number):
    """The corpus with the copy's number in every sentence and at every document's end, so that few passages repeat."""
    size = 0
    with zstd.open(path, "wt", level=1, encoding="utf-8", errors="replace") as file:
        for text in corpus_texts(DATA):
            text = text.replace("。", f"{number}。") + str(number)
            size += len(text.encode("utf-8", "replace"))
            file.write(json.dumps({"text": text}, ensure_ascii=False) + "\n")
    return size / 1e6


def disk(workspace):
    if workspace.settings.stack == "embedded":
        return sum(path.stat().st_size for path in workspace.settings.folder.glob("*.index"))
    return workspace.resources.index._client.request("GET", "/benchmark.*/_stats/store")["_all"]["total"]["store"][
        "size_in_bytes"
    ]


def contexts(workspace, term):
    return f"{median_ms(lambda: list(workspace.contexts(term)), 200):.1f} ms"


def growth(stacks):
    paths = [stacks.folder / f"{number}.jsonl.zst" for number in range(COPIES)]
    sizes = [write_copy(path, number) for number, path in enumerate(paths)]
    for name, workspace in stacks.items():
        workspace.import_senses(DATA / "gold/twa/senses.tsv")
        workspace.lookup("crane")
        words = []
        for first, last in (0, 1), (1, COPIES):
            run = stacks.run(workspace, "ingest", *paths[first:last])
            space = stacks.run(workspace, "train", "bass")
            words = words or workspace.ambiguous_nouns(1000)[::10]
            yield {
                "stack": name,
                "text": f"{sum(sizes[:last]) / 1000:.1f} GB",
                "ingest": f"{sum(sizes[first:last]) / run.seconds:.1f} MB/s, {run.gigabytes:.2f} GB",
                "index per MB of text": f"{disk(workspace) / 1e6 / sum(sizes[:last]):.2f} MB",
                "20 contexts, rare word": contexts(workspace, "鲈鱼"),
                "20 contexts, common word": contexts(workspace, "发展"),
                "concept space": space,
                "`train`, one word": f"{stacks.run(workspace, 'train', 'crane').seconds:.1f} s",
                "`train`, 100 words": stacks.run(workspace, "train", *words),
            }


def results(workspace):
    workspace.import_senses(DATA / "gold/twa/senses.tsv")
    words = sorted({sense.word for sense in workspace.senses()})
    workspace.train(words)
    passages = [[context[:3] for context in workspace.contexts(word, limit=500)] for word in words]
    return workspace.status().passages, passages, workspace.evaluate(DATA / "gold/twa").judged


def cluster(stacks):
    paths = sorted((DATA / "corpus").iterdir())
    first, second = servers.cluster(heap="1g")
    settings = replace(stacks["server"].settings, workspace="cluster", elasticsearch_shards=4, elasticsearch_replicas=1)
    with first, second, Workspace(settings, elasticsearch_url=f"{first.url} {second.url}") as two:
        jobs = [stacks.start(two, "ingest", *paths[half::2]) for half in (0, 1)]
        while not any(corpus.files for corpus in two.corpora()) and all(job.poll() is None for job in jobs):
            time.sleep(1)
        running = sum(job.poll() is None for job in jobs)
        second.stop(kill=True)
        statuses = [job.wait() for job in jobs]
        found = results(two)
    with Workspace(stacks["server"].settings, workspace="single") as one:
        one.ingest(paths)
        yield {
            "ingests running at the kill": running,
            "exit statuses": statuses,
            "passages": found[0],
            "equal to one node": found == results(one),
        }


if __name__ == "__main__":
    for section in sys.argv[2:] or ["growth", "cluster"]:
        with Stacks() as opened:
            print(markdown({"growth": growth, "cluster": cluster}[section](opened)), flush=True)
