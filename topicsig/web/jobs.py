"""Training in the background, one word at a time, with progress that the page can ask for."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from topicsig.errors import TopicsigError
from topicsig.progress import Progress


@dataclass
class Job(Progress):
    word: str = ""
    state: str = "idle"  # then running, and done or failed
    task: str = ""
    done: int = 0
    total: int | None = None
    warnings: list[str] = field(default_factory=list)
    error: str | None = None

    def advance(self, task: str, done: int, total: int | None = None) -> None:
        self.task, self.done, self.total = task, done, total

    def warn(self, message: str) -> None:
        self.warnings.append(message)


class Trainer:
    def __init__(self) -> None:
        self.job = Job()
        self._busy = threading.Lock()

    def start(self, word: str, work: Callable[[Progress], object]) -> bool:
        """False if another job is running."""
        if not self._busy.acquire(blocking=False):
            return False
        self.job = Job(word, "running", "Loading the concept space")
        threading.Thread(target=self._run, args=(self.job, work), daemon=True).start()
        return True

    def _run(self, job: Job, work: Callable[[Progress], object]) -> None:
        try:
            work(job)
        except TopicsigError as error:
            job.error = str(error)
        except Exception:
            logging.getLogger("topicsig").exception("Training failed")
            job.error = "Training failed. The server's log says why."
        self._busy.release()
        job.state = "failed" if job.error else "done"
