"""Any mix of ingests, edits, faults and repairs leaves what a plain model says should be stored."""

import itertools
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
import samples
from conftest import fresh, held, stored
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from topicsig import InputError, PartialError
from topicsig.corpus import ingest

picks, sizes = st.integers(0, 5), st.integers(1, 4)


class Corpus(RuleBasedStateMachine):
    """The model is two dictionaries from a file to its texts: as they are on disk, and as they were last taken."""

    def __init__(self, urls):
        super().__init__()
        self.cleanup = ExitStack()
        self.folder = Path(self.cleanup.enter_context(tempfile.TemporaryDirectory())).resolve()
        self.workspace = self.cleanup.enter_context(fresh(self.folder / "home", **urls))
        self.numbers = itertools.count()
        self.disk, self.taken = {}, {}
        self.create(2)

    def teardown(self):
        self.cleanup.close()

    def pick(self, number):
        return sorted(self.disk)[number % len(self.disk)]

    def write(self, path, kept, size):
        self.disk[path] = [*kept, *(f"第{next(self.numbers)}号湿地里有一只鹤。" for _ in range(size))]
        samples.write_jsonl(path, self.disk[path])

    def take(self, path):
        texts = self.disk[path]
        # A file that has vanished, and whose texts this one starts with, was renamed.
        self.taken = {p: own for p, own in self.taken.items() if p in self.disk or texts[: len(own)] != own}
        self.taken[path] = texts

    @rule(size=sizes)
    def create(self, size):
        self.write(path := self.folder / f"{next(self.numbers)}.jsonl", [], size)
        self.workspace.ingest(path)
        self.take(path)

    @rule(number=picks)
    def ingest(self, number):
        self.workspace.ingest(path := self.pick(number))
        self.take(path)

    @rule(number=picks, size=sizes, appending=st.booleans())
    def edit(self, number, size, appending):
        self.write(path := self.pick(number), self.disk[path] * appending, size)

    @rule(number=picks)
    def rename(self, number):
        path = self.pick(number)
        self.disk[path.rename(self.folder / f"{next(self.numbers)}.jsonl")] = self.disk.pop(path)

    @rule(number=picks, fault=st.sampled_from(["field", "encoding", "error page", "bad bytes"]))
    def read_badly(self, number, fault):
        content = (path := self.pick(number)).read_bytes()
        damaged = {"error page": b"<html><body>Not Found</body></html>", "bad bytes": content + b"\xff\xfe"}
        path.write_bytes(damaged.get(fault, content))
        options = {"field": {"field": "id"}, "encoding": {"encoding": "latin-1"}, "bad bytes": {"encoding": "utf-8"}}
        with pytest.raises((PartialError, InputError)):
            self.workspace.ingest(path, **options.get(fault, {}))
        path.write_bytes(content)

    def stopped(self, job):
        """Whether an interrupt after the job's first document reached it."""

        def stop(task, done, total=None):
            if done:
                raise KeyboardInterrupt

        with pytest.MonkeyPatch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(ingest, "BATCH_CHARACTERS", 1)
            patch.setattr(ingest.workers, "enough_workers", lambda **_: 1)
            patch.setattr(self.workspace.progress, "advance", stop)
            job()
            return False
        return True

    @rule(number=picks)
    def interrupt(self, number):
        if not self.stopped(lambda: self.workspace.ingest(self.pick(number))):
            self.take(self.pick(number))

    @precondition(lambda self: self.taken and all(self.disk.get(path) == own for path, own in self.taken.items()))
    @rule(interrupted=st.booleans())
    def lose_the_index_and_repair(self, interrupted):
        self.workspace.resources.index.drop(*self.workspace.resources.index.names())
        if interrupted:
            assert self.stopped(self.workspace.repair) and not self.workspace.status().healthy
        self.workspace.repair()
        assert stored(self.workspace) == sum(map(len, self.taken.values()))

    @rule()
    def repair(self):
        self.workspace.repair()

    @precondition(lambda self: self.workspace.corpora())
    @rule()
    def remove(self):
        self.workspace.remove_corpus("main")
        self.taken = {}
        assert self.workspace.resources.index.names() == []

    @invariant()
    def agrees(self):
        expected = sorted((text, f"{path}#d{n}") for path, own in self.taken.items() for n, text in enumerate(own))
        status = self.workspace.status()
        assert (status.healthy, status.passages) == (True, len(expected))
        assert not status.corpora or sorted(held(self.workspace)) == expected


def test_the_corpus_agrees_with_a_model(urls):
    run_state_machine_as_test(
        lambda: Corpus(urls), settings=settings(max_examples=8 if urls else 30, stateful_step_count=20)
    )
