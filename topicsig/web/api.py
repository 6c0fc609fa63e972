"""The web application: the JSON API, and the page's files."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from topicsig.errors import TopicsigError
from topicsig.web import changing, errors, reading
from topicsig.web.guard import Guard
from topicsig.workspace import Workspace


def create_app(workspace: Workspace, token: str | None = None) -> FastAPI:
    # FastAPI's own documentation pages load from a CDN.
    app = FastAPI(title="topicsig", version=version("topicsig"), docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token)
    app.add_exception_handler(TopicsigError, errors.reply)
    app.add_exception_handler(RequestValidationError, errors.reply)
    for part in reading, changing:
        app.include_router(part.routes(workspace), prefix="/api")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app
