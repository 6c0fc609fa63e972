"""A spaCy pipeline component: `nlp.add_pipe("topicsig", config={"path": "senses.topicsig"})`.

It sets `token._.sense`, and `sense_confidence`, `sense_gloss`, `sense_translation` and `sense_synset`. All are None
for a token with no answer.
"""

from collections.abc import Iterable, Iterator
from itertools import batched
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Token

from topicsig.errors import NotFoundError
from topicsig.files.text import read_bytes
from topicsig.language.classes import ADJECTIVE, ADVERB, NAME, NOUN, VERB, class_of
from topicsig.tagging.answers import Request
from topicsig.tagging.documents import Part
from topicsig.tagging.model_file import ModelFile
from topicsig.tagging.tagger import Tagger

_FILE = "models.topicsig"
_EXTENSIONS = {"sense": "sense"} | {
    f"sense_{field}": field for field in ("confidence", "gloss", "translation", "synset")
}
_PENN = {"NNP": NAME, "NN": NOUN, "VB": VERB, "JJ": ADJECTIVE, "RB": ADVERB}
_NOT_NAMES = {"DATE", "TIME", "MONEY", "PERCENT", "QUANTITY", "CARDINAL", "ORDINAL"}


class SenseTagger:
    """The file is read at first use, so a saved pipeline loads where the original file is not."""

    def __init__(self, path: str | None, request: Request) -> None:
        self._path, self._request = path, request
        self._data: bytes | None = None
        self._tagger: Tagger | None = None

    def to_bytes(self, **_: Any) -> bytes:
        if self._data is None:
            if self._path is None:
                raise NotFoundError('The topicsig component needs config={"path": FILE}, from: topicsig export FILE')
            self._data = read_bytes(self._path)
        return self._data

    def from_bytes(self, data: bytes, **_: Any) -> Self:
        self._data, self._tagger = data, None
        return self

    def to_disk(self, path: str | Path, **_: Any) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, _FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, **_: Any) -> Self:
        return self.from_bytes(read_bytes(Path(path, _FILE)))

    def __getstate__(self) -> dict[str, Any]:
        """For `nlp.pipe(n_process=...)`: a tagger holds a lock, so each process makes its own."""
        return vars(self) | {"_data": self.to_bytes(), "_tagger": None}

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        _register_extensions()
        if self._tagger is None:
            self._tagger = ModelFile(self._path or _FILE, self.to_bytes()).tagger()
        for batch in batched(docs, batch_size):
            parts = (Part(doc.text, number, classes=_classes(doc)) for number, doc in enumerate(batch))
            for answer in self._tagger.tag_parts(parts, self._request):
                span = batch[answer.item].char_span(answer.start, answer.end, alignment_mode="expand")
                for token in span if span is not None and answer.sense else ():
                    extensions = token._  # made anew at each use
                    for name, field in _EXTENSIONS.items():
                        setattr(extensions, name, getattr(answer, field))
            yield from batch


def _classes(doc: Doc) -> list[tuple[int, int]]:
    """What the pipeline knows of its tokens: a capitalised noun in a named entity is a name."""
    known = []
    for token in doc if any(map(doc.has_annotation, ("POS", "TAG", "ENT_IOB"))) else ():
        pos = class_of(token.pos_) if token.pos_ else _PENN.get(token.tag_[:3], _PENN.get(token.tag_[:2], -1))
        if token.ent_type_ and token.ent_type_ not in _NOT_NAMES and pos in (NOUN, -1) and not token.is_lower:
            pos = NAME
        known.append((token.idx, pos))
    return known


def _register_extensions() -> None:
    for name in _EXTENSIONS:
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)


@Language.factory(
    "topicsig",
    default_config={"path": None, "min_confidence": 0.0, "all": False, "coarse": False},
    assigns=[f"token._.{name}" for name in _EXTENSIONS],
)
def make_component(
    nlp: Language, name: str, path: str | None, min_confidence: float, all: bool, coarse: bool
) -> SenseTagger:
    _register_extensions()
    return SenseTagger(path, Request(min_confidence=min_confidence, all=all, coarse=coarse))
