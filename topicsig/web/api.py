"""The JSON API. Like the commands, it only parses and prints."""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import orjson
from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field, create_model

from topicsig.corpus.contexts import Filters
from topicsig.errors import NotFoundError, StackError, TopicsigError
from topicsig.language.cleaning import printable
from topicsig.lexicon.senses import MOST_SENSES, Sense, headword
from topicsig.progress import Progress
from topicsig.tagging.answers import Answer
from topicsig.web.guard import Guard
from topicsig.web.jobs import Job, Trainer
from topicsig.workspace import Workspace
from topicsig.workspace.concordance import Context
from topicsig.workspace.corpus import Status
from topicsig.workspace.inspecting import SignatureEntry

MOST_CHARACTERS = 200_000


class Text(BaseModel):
    text: str = Field(max_length=MOST_CHARACTERS, description="Offsets in the answers count its code points.")
    method: str | None = None
    explain: bool = False
    sentence: bool = False
    all: bool = False
    coarse: bool = False
    alternatives: bool = False
    min_confidence: float = Field(0, ge=0, le=1)


class SenseInput(BaseModel):
    sense: str
    translations: list[str]
    gloss: str = ""
    hints: list[str] = []
    prior: float | None = None
    synset: str = ""
    pos: str = ""


class Senses(BaseModel):
    senses: list[SenseInput] = Field(min_length=1, max_length=MOST_SENSES)


class CountedSense(SenseInput):
    word: str
    proposed: bool
    contexts: int
    counts: dict[str, int]


class StoredModel(BaseModel):
    word: str
    method: str
    labelled: bool
    current: bool


class TrainingRequest(BaseModel):
    word: str
    method: str = "topical"


def _schema(record: Any) -> Any:
    """The library's record, as an object for the OpenAPI description."""
    fields: dict[str, Any] = {name: (kind, ...) for name, kind in record.__annotations__.items()}
    return create_model(record.__name__, **fields)


def _records(records: Any) -> Response:
    return Response(orjson.dumps([record._asdict() for record in records]), media_type="application/json")


def _failed(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):  # its own reply would quote all of the input
        problems = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
        return JSONResponse({"detail": printable("; ".join(problems))}, 422)
    status = 404 if isinstance(error, NotFoundError) else 503 if isinstance(error, StackError) else 400
    return JSONResponse({"detail": printable(str(error))}, status)


def create_app(workspace: Workspace, token: str | None = None) -> FastAPI:
    # FastAPI's own documentation pages load from a CDN.
    app = FastAPI(title="topicsig", version=version("topicsig"), docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token)
    app.add_exception_handler(TopicsigError, _failed)
    app.add_exception_handler(RequestValidationError, _failed)
    trainer = Trainer()
    answer, context, entry, status_schema = map(_schema, (Answer, Context, SignatureEntry, Status))

    @app.get("/api/status", response_model=status_schema)
    def status(thorough: bool = True) -> Any:
        """What is stored, and whether the index and the store agree."""
        return workspace.status(thorough=thorough)._asdict()

    @app.get("/api/models", response_model=list[StoredModel])
    def models() -> Any:
        """The models, oldest first."""
        return workspace.models()

    @app.post("/api/disambiguate", response_model=list[answer])  # type: ignore[valid-type]
    def disambiguate(body: Text) -> Response:
        """Every occurrence of every trained word, or with `all` of every word."""
        return _records(workspace.disambiguate(body.text, **body.model_dump(exclude={"text"})))

    @app.get("/api/contexts", response_model=list[context])  # type: ignore[valid-type]
    def contexts(
        term: str,
        sense: str | None = None,
        corpus: Annotated[list[str] | None, Query()] = None,
        limit: Annotated[int, Query(ge=1, le=1000)] = 20,
        gloss: bool = False,
        compounds: bool = False,
        seed: int | None = None,
    ) -> Response:
        """The concordance of a Chinese term, or of an English word sense by sense."""
        filters = Filters(corpus or (), compounds, seed=seed)
        return _records(workspace.contexts(term, sense=sense, limit=limit, gloss=gloss, filters=filters))

    @app.get("/api/words/{word}/senses", response_model=list[CountedSense])
    def senses(word: str) -> Any:
        """A word's senses, with their numbers of contexts."""
        return workspace.count_senses(workspace.senses(word))

    @app.put("/api/words/{word}/senses", response_model=list[CountedSense])
    def set_senses(word: str, body: Senses) -> Any:
        """Replace a word's senses. A trained word is trained again, or else stays as it was."""
        return workspace.count_senses(workspace.set_senses(Sense(word, **each.model_dump()) for each in body.senses))

    @app.get("/api/words/{word}/signature", response_model=list[entry])  # type: ignore[valid-type]
    def signature(word: str, top: Annotated[int, Query(ge=1, le=200)] = 20) -> Response:
        """The topic signature of each sense."""
        return _records(workspace.signature(word, top=top))

    @app.post("/api/training", status_code=202)
    def train(body: TrainingRequest) -> Job:
        """Start to train a word. One with no senses gets proposed ones."""
        word = headword(body.word)

        def work(progress: Progress) -> None:
            # Its own connections, so that the others' requests never wait for it.
            with Workspace(workspace.settings, progress=progress) as own:
                own.train(word, method=body.method)

        if not trainer.start(word, work):
            raise HTTPException(409, f"{trainer.job.word!r} is being trained. Try again when that has ended.")
        return trainer.job

    @app.get("/api/training")
    def training() -> Job:
        """How the latest training is going."""
        return trainer.job

    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app
