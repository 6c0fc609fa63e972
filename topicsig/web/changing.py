"""The part of the API that changes senses, labels and models. What takes long is a job."""

from typing import Any

from fastapi import APIRouter
from xxhash import xxh3_64_hexdigest

from topicsig.lexicon.senses import checked_together, headword
from topicsig.models import label_storage
from topicsig.text.occurrences import Instance
from topicsig.web.jobs import Job, Trainer
from topicsig.web.schemas import Correction, CountedSense, Senses, StoredCorrection, TrainingRequest
from topicsig.workspace import Workspace, tables
from topicsig.workspace.correcting import save_and_train

_CORRECTION = "correction-"  # starts the id of a label that came through the API


def routes(workspace: Workspace) -> APIRouter:
    api, trainer = APIRouter(), Trainer(workspace)

    @api.put("/words/{word}/senses", response_model=list[CountedSense])
    def set_senses(word: str, body: Senses) -> Any:
        """Replace a word's senses. A trained word is trained again, or else stays as it was."""
        return workspace.count_senses(workspace.set_senses(each.of(word) for each in body.senses))

    @api.post("/training", status_code=202)
    def train(body: TrainingRequest) -> Job:
        """Start to train a word. One with no senses gets proposed ones."""
        word = headword(body.word)
        if body.senses is None:
            return trainer.start(word, lambda own: own.train(word, method=body.method))
        senses = checked_together(each.of(word) for each in body.senses)[word]
        return trainer.start(word, lambda own: save_and_train(own.resources, senses, body.revision))

    @api.post("/table", status_code=202)
    def build_table() -> Job:
        """Start to build the shared table, if it is out of date. If that has been started, this is its job."""
        if (latest := trainer.jobs[-1]).state == "running" and not latest.word:
            return latest
        return trainer.start("", lambda own: tables.current(own.resources))

    @api.get("/training")
    def latest_job() -> Job:
        """How the latest job is going."""
        return trainer.jobs[-1]

    @api.get("/training/{id}")
    def job(id: str) -> Job:
        """How one job is going. The server forgets them when it stops."""
        return trainer.find(id)

    @api.get("/corrections")
    def corrections() -> list[StoredCorrection]:
        """The labels that were made here."""
        return [
            StoredCorrection(word=word, text=text, start=start, end=end, sense=senses[0], id=id)
            for word, text, start, end, senses, id, *_ in label_storage.named(workspace.resources.database, _CORRECTION)
        ]

    @api.post("/corrections", status_code=202)
    def correct(body: Correction) -> Job:
        """Start to store the right sense of one occurrence as a label, and to learn from it."""
        id = _CORRECTION + xxh3_64_hexdigest(f"{body.start} {body.text}".encode(errors="replace"))
        label = label_storage.storable(Instance(headword(body.word), body.text, body.start, body.end, [body.sense], id))
        return trainer.start(label.word, lambda own: own.correct(label))

    @api.delete("/words/{word}/labels/{id}", status_code=202)
    def remove_label(word: str, id: str) -> Job:
        """Start to remove a label, and to learn its word without it."""
        return trainer.start(headword(word), lambda own: own.remove_labels(word, ids=id))

    return api
