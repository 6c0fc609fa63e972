"""Training in the background, one job at a time, with progress that the page can ask for."""

import logging
import secrets
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from fastapi import HTTPException

from topicsig.errors import TopicsigError
from topicsig.progress import Progress
from topicsig.web.errors import Fault, fault_of
from topicsig.workspace import Workspace

_REMEMBERED = 200  # jobs


@dataclass
class Job(Progress):
    word: str = ""
    state: str = "idle"  # then running, and done or failed
    task: str = ""
    done: int = 0
    total: int | None = None
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    fault: Fault | None = None  # the error, as a request would have given it
    id: str = ""

    def advance(self, task: str, done: int, total: int | None = None) -> None:
        self.task, self.done, self.total = task, done, total

    def warn(self, message: str) -> None:
        self.warnings.append(message)


class Trainer:
    def __init__(self, workspace: Workspace) -> None:
        self._settings, self._busy = workspace.settings, threading.Lock()
        self.jobs = deque([Job()], _REMEMBERED)

    def start(self, word: str, work: Callable[[Workspace], object]) -> Job:
        if not self._busy.acquire(blocking=False):
            what = repr(self.jobs[-1].word) if self.jobs[-1].word else "The shared table"
            raise HTTPException(409, f"{what} is being trained. Try again when that has ended.")
        self.jobs.append(job := Job(word, "running", "Starting", id=secrets.token_hex(8)))
        threading.Thread(target=self._run, args=(job, work), daemon=True).start()
        return job

    def find(self, id: str) -> Job:
        if found := [job for job in list(self.jobs) if job.id == id]:
            return found[0]
        raise HTTPException(404, "The server has been restarted since that job began.")

    def _run(self, job: Job, work: Callable[[Workspace], object]) -> None:
        try:
            # Its own connections, so that the others' requests never wait for it.
            with Workspace(self._settings, progress=job) as own:
                work(own)
        except TopicsigError as error:
            job.error, job.fault = str(error), fault_of(error)
        except Exception:
            logging.getLogger("topicsig").exception("Training failed")
            job.error = "Training failed. The server's log says why."
        self._busy.release()
        job.state = "failed" if job.error else "done"
