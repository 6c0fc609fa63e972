import dataclasses
import functools
import json
import os
import re
import secrets
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import httpx
import hypothesis
import psycopg
import pytest
import samples
import servers
import wordnets

from topicsig import Progress, Settings, Workspace
from topicsig.index import Scope, open_index
from topicsig.lexicon import storage

hypothesis.settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis.settings.load_profile("quick")

# No test may reach the servers or the data that the user's own variables name.
for variable in [name for name in os.environ if name.startswith("TOPICSIG_") and not name.startswith("TOPICSIG_TEST_")]:
    del os.environ[variable]


SLOW_FILES = "test_docs", "test_encoder", "test_harvest", "test_page", "test_server_faults", "test_stateful"


def pytest_collection_modifyitems(items):
    for item in items:
        needs_servers = "server_urls" in item.fixturenames or re.search(r"\[.*(server|encoder)|demo|kills", item.name)
        if needs_servers or item.path.stem in SLOW_FILES:
            item.add_marker(pytest.mark.slow)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if call.excinfo and call.excinfo.errisinstance(servers.Unavailable) and not os.environ.get("CI"):
        report.outcome, report.longrepr = "skipped", (str(item.path), 0, str(call.excinfo.value))
    elif report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    os.environ["TOPICSIG_HOME"] = str(tmp_path_factory.mktemp("unused-home"))


@pytest.fixture(scope="session", autouse=True)
def small_lexicon():
    """In this process, new workspaces load the part of CC-CEDICT that the samples need. Commands load it all."""
    whole = functools.cache(storage.built_in_entries)
    text = "".join(
        [*samples.documents(), *(each.text for each in samples.chinese_examples()), "丹顶鹤吊车油箱战车河岸"]
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(storage, "built_in_entries", functools.cache(lambda: [e for e in whole() if e.word in text]))
        yield


@pytest.fixture(scope="session")
def server_urls():
    with ExitStack() as stack:
        yield {
            f"{name}_url": os.environ.get(f"TOPICSIG_TEST_{name.upper()}_URL") or stack.enter_context(server()).url
            for name, server in (("elasticsearch", servers.Elasticsearch), ("postgres", servers.Postgres))
        }


class Recorder(Progress):
    def __init__(self):
        self.warnings = []

    def warn(self, message):
        self.warnings.append(message)


@contextmanager
def fresh(home, **urls):
    settings = Settings(f"test_{secrets.token_hex(5)}", home, **urls)
    try:
        with Workspace(settings, progress=Recorder()) as opened:
            yield opened
    finally:
        for name in (settings.workspace, f"{settings.workspace}_demo") if urls else ():
            index = open_index(dataclasses.replace(settings, workspace=name))
            for each in index.names():
                index.drop(each)
            index.close()
            with psycopg.connect(settings.postgres_url) as connection:
                connection.execute(f'DROP SCHEMA IF EXISTS "{name}" CASCADE')


@pytest.fixture(scope="session", params=["embedded", "server"])
def urls(request):
    return request.getfixturevalue("server_urls") if request.param == "server" else {}


@pytest.fixture
def workspace(urls, tmp_path):
    """An empty workspace, on each stack in turn."""
    with fresh(tmp_path / "home", **urls) as opened:
        yield opened


@pytest.fixture
def embedded(tmp_path):
    with fresh(tmp_path / "home") as opened:
        yield opened


@pytest.fixture
def server(server_urls, tmp_path):
    with fresh(tmp_path / "home", **server_urls) as opened:
        yield opened


@pytest.fixture(scope="session")
def corpus_file(tmp_path_factory):
    return samples.write_jsonl(tmp_path_factory.mktemp("corpus") / "corpus.jsonl", samples.documents())


def teach(workspace, corpus_file):
    workspace.ingest(corpus_file)
    workspace.set_senses(samples.SENSES)
    workspace.train(["crane", "tank"])
    return workspace


@pytest.fixture
def trained(workspace, corpus_file):
    """The sample corpus, with crane and tank trained."""
    return teach(workspace, corpus_file)


def environment(settings, **changes):
    values = dataclasses.asdict(settings) | changes
    return os.environ | {f"TOPICSIG_{name.upper()}": str(value) for name, value in values.items() if value is not None}


def command(*arguments):
    return [sys.executable, "-m", "topicsig", *map(str, arguments)]


def run(workspace, *arguments, status=0, stdin=b"", **changes):
    """Run a command as a user would. `rows` has what `--json` printed."""
    env = environment(workspace.settings, **changes)
    done = subprocess.run(command(*arguments), env=env, input=stdin, capture_output=True)
    done.out, done.err = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.err, done.err
    assert done.returncode == status, done.err
    done.rows = [json.loads(line) for line in done.out.splitlines()] if "--json" in arguments else None
    return done


@contextmanager
def serving(workspace, port=0, **changes):
    """A client of `topicsig serve`. Its `process` is the server."""
    env = environment(workspace.settings, **changes)
    with subprocess.Popen(command("serve", "--port", port), env=env, stderr=subprocess.PIPE, text=True) as process:
        try:
            with httpx.Client(base_url=process.stderr.readline().split()[-1], timeout=60) as client:
                client.process = process
                yield client
        finally:
            process.terminate()
        assert [line for line in process.stderr if not line.startswith("Warning: ")] == []


def held(workspace, term="。"):
    """Every passage with the term, as its text and source."""
    found = workspace.contexts(term, limit=None, plain=True)
    return [(c.left + c.match + c.right, c.source) for c in found if c.match not in c.right]


def stored(workspace):
    """The number of passages in the index, whether or not they are shown."""
    index = workspace.resources.index
    for name in index.names():
        index.flush(name)
    return index.count(Scope(index.names()))


def senses_of(workspace, texts, **options):
    return [answer.sense for answer in workspace.disambiguate(texts, **options)]


@pytest.fixture(scope="session")
def wordnet_file(tmp_path_factory):
    return wordnets.write_zip(tmp_path_factory.mktemp("wordnet") / "wordnet.zip")
