"""What the benchmarks share."""

import dataclasses
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from topicsig import Settings, Workspace
from topicsig.files.text import open_text
from topicsig.support.processes import collect_garbage_rarely
from topicsig.workspace.tables import has_wordnet

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
import servers

collect_garbage_rarely()  # as the command line does; the peers run under it too


def markdown(rows):
    """A table. A number that is not whole is a share, and is shown as a percentage."""
    rows = list(rows)
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, ["---"] * len(columns), *([row.get(column, "") for column in columns] for row in rows)]
    return "".join(
        "| " + " | ".join(f"{100 * c:.1f}" if isinstance(c, float) else str(c) for c in line) + " |\n" for line in lines
    )


def timed(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def median_ms(call, times=30):
    call()
    return 1000 * statistics.median(timed(call) for _ in range(times))


def add_wordnets(workspace, data):
    if not has_wordnet(workspace.resources):
        workspace.import_lexicon(data / "lexicons/nltk_data/corpora/wordnet.zip")
        workspace.import_lexicon(data / "lexicons/wn-data-cmn.tab")


def corpus_texts(data, names="*"):
    for path in sorted((data / "corpus").glob(names)):
        with open_text(path) as file:
            yield from (json.loads(line)["text"] for line in file.lines())


class Run(NamedTuple):
    seconds: float
    gigabytes: float  # the most that the process and its children held at once

    def __str__(self):
        return f"{self.seconds:.0f} s, {self.gigabytes:.1f} GB"


class Stacks(dict):
    """A workspace on each stack, with servers of its own."""

    def __enter__(self):
        with ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            self.elasticsearch = stack.enter_context(servers.Elasticsearch(heap="2g"))
            urls = {
                "elasticsearch_url": self.elasticsearch.url,
                "postgres_url": stack.enter_context(servers.Postgres()).url,
            }
            for name, more in ("embedded", {}), ("server", urls):
                self[name] = stack.enter_context(Workspace(Settings("benchmark", self.folder, **more)))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def each(self, measure):
        return {name: measure(workspace) for name, workspace in self.items()}

    def start(self, workspace, *arguments, name=None, **streams):
        values = dataclasses.asdict(workspace.settings) | ({"workspace": name} if name else {})
        environment = {key: value for key, value in os.environ.items() if not key.startswith("TOPICSIG_")}
        environment |= {f"TOPICSIG_{key.upper()}": str(value) for key, value in values.items() if value is not None}
        return subprocess.Popen(
            [sys.executable, "-m", "topicsig", *map(str, arguments)],
            env=environment,
            stdout=subprocess.DEVNULL,
            **streams,
        )

    def run(self, workspace, *arguments, name=None, watch=True):
        start, peak = time.perf_counter(), 0
        with tempfile.TemporaryFile() as errors:
            process = self.start(workspace, *arguments, name=name, stderr=errors)
            while watch and process.poll() is None:
                with suppress(psutil.Error, subprocess.TimeoutExpired):
                    parent = psutil.Process(process.pid)
                    peak = max(peak, sum(each.memory_info().rss for each in [parent, *parent.children(recursive=True)]))
                    process.wait(0.25)
            if process.wait():
                errors.seek(0)
                raise RuntimeError(errors.read().decode()[-2000:])
        return Run(time.perf_counter() - start, peak / 1e9)

    @contextmanager
    def serving(self, workspace):
        with self.start(workspace, "serve", "--port", 0, stderr=subprocess.PIPE, text=True) as process:
            try:
                yield process.stderr.readline().split()[-1]
            finally:
                process.terminate()
