"""The part of the API that changes nothing. Like the commands, it only parses and prints."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from topicsig.corpus.collocations import Collocation
from topicsig.tagging.answers import Answer
from topicsig.web.schemas import Collocates, CountedSense, Counts, Lines, StoredModel, Text, as_json, list_of, schema
from topicsig.workspace import Workspace, overview
from topicsig.workspace.concordance import Context
from topicsig.workspace.corpus import Status
from topicsig.workspace.counting import Count
from topicsig.workspace.inspecting import SignatureEntry


def routes(workspace: Workspace) -> APIRouter:
    api = APIRouter()

    @api.get("/status", response_model=schema(Status))
    def status(thorough: bool = True) -> Any:
        """What is stored, and whether the index and the store agree."""
        return workspace.status(thorough=thorough)._asdict()

    @api.get("/overview", response_model=schema(overview.Overview))
    def summary() -> Any:
        """What the page's header shows. Until it is `ready`, a request may first build the shared table."""
        return overview.overview(workspace.resources)._asdict()

    @api.get("/models", response_model=list[StoredModel])
    def models() -> Any:
        """The models, oldest first."""
        return workspace.models()

    @api.post("/disambiguate", response_model=list_of(Answer))
    def disambiguate(body: Text) -> Response:
        """Every occurrence of every trained word, or with `all` of every word."""
        return as_json(workspace.disambiguate(body.text, **body.model_dump(exclude={"text"})))

    @api.get("/contexts", response_model=list_of(Context))
    def contexts(asked: Annotated[Lines, Query()]) -> Response:
        """The concordance of a Chinese term, or of an English word sense by sense."""
        layout = asked.model_dump(include={"sense", "limit", "offset", "sort", "width", "around", "plain", "gloss"})
        return as_json(workspace.contexts(asked.term, filters=asked.filters, **layout))

    @api.get("/counts", response_model=list_of(Count))
    def counts(asked: Annotated[Counts, Query()]) -> Response:
        """Its passages and hits."""
        options = asked.model_dump(include={"sense", "by", "plain"})
        return as_json(workspace.count_contexts(asked.term, filters=asked.filters, **options))

    @api.get("/collocations", response_model=list_of(Collocation))
    def collocations(asked: Annotated[Collocates, Query()]) -> Response:
        """The words that stand near it."""
        options = asked.model_dump(include={"sense", "limit", "span"})
        return as_json(workspace.collocations(asked.term, filters=asked.filters, **options))

    @api.get("/lookup")
    def lookup(term: Annotated[str, Query(max_length=200)]) -> dict[str, Any]:
        """A word in any form, a phrase or a Chinese term: its headword, dictionary entries, senses and labels."""
        found = overview.describe_term(workspace.resources, term)
        return found._asdict() | {"entries": [entry._asdict() for entry in found.entries]}

    @api.get("/words/{word}/senses", response_model=list[CountedSense])
    def senses(word: str) -> Any:
        """A word's senses, with their numbers of contexts."""
        return workspace.count_senses(workspace.senses(word))

    @api.get("/words/{word}/signature", response_model=list_of(SignatureEntry))
    def signature(word: str, top: Annotated[int, Query(ge=1, le=200)] = 20) -> Response:
        """The topic signature of each sense."""
        return as_json(workspace.signature(word, top=top))

    return api
