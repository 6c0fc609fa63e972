"""What the API takes and gives."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import orjson
from fastapi import Response
from pydantic import BaseModel, Field, create_model

from topicsig.corpus.contexts import Filters
from topicsig.lexicon.senses import MOST_SENSES, Sense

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


class SearchParameters(BaseModel):
    """Named like the flags of `topicsig contexts`."""

    term: str
    sense: str | None = None
    corpus: list[str] = []
    where: list[str] = []
    near: list[str] = Field([], max_length=20)
    without: list[str] = Field([], max_length=20)
    window: int = Field(10, ge=1)
    compounds: bool = False
    seed: int | None = None

    @property
    def filters(self) -> Filters:
        near = self.near, self.without, self.window
        return Filters(self.corpus, self.compounds, *near, seed=self.seed, where=self.where)


class Lines(SearchParameters):
    limit: int = Field(20, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=100_000)
    sort: str | None = None
    width: int | None = None
    around: int = 0
    plain: bool = False
    gloss: bool = False


class Counts(SearchParameters):
    by: str | None = None
    plain: bool = False


class Collocates(SearchParameters):
    limit: int = Field(20, ge=1, le=200)
    span: int = Field(5, ge=1)


class SenseInput(BaseModel):
    sense: str
    translations: list[str]
    gloss: str = ""
    hints: list[str] = []
    prior: float | None = None
    synset: str = ""
    pos: str = ""

    def of(self, word: str) -> Sense:
        return Sense(word, **self.model_dump())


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
    senses: list[SenseInput] | None = Field(
        None, min_length=1, description="Stored only if they can be trained. The word then keeps its own methods."
    )
    revision: str | None = Field(None, description="From /api/lookup. If the senses have changed since, it fails.")


class Correction(BaseModel):
    word: str
    text: str = Field(max_length=5000)
    start: int
    end: int
    sense: str


class StoredCorrection(Correction):
    id: str


@cache
def schema(record: Any) -> Any:
    """One of the library's records, as an object for the OpenAPI description."""
    fields: dict[str, Any] = {name: (kind, ...) for name, kind in record.__annotations__.items()}
    return create_model(record.__name__, **fields)


def list_of(record: Any) -> Any:
    return list[schema(record)]  # type: ignore[misc]


def as_json(records: Iterable[Any]) -> Response:
    return Response(orjson.dumps([record._asdict() for record in records]), media_type="application/json")
