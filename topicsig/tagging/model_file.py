"""The model file: a zip of JSON and raw float32, which needs no corpus, index or database."""

import io
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from topicsig.errors import InputError, NotFoundError
from topicsig.files.output import Kind, replacing
from topicsig.files.streams import Allowance, reading
from topicsig.files.text import Location, read_bytes
from topicsig.language import LANGUAGES, language_of
from topicsig.methods.table import LABELLED, UNLABELLED, check
from topicsig.models.model import Model
from topicsig.signatures.records import Signature
from topicsig.tagging.tagger import Tagger

FORMAT = "topicsig-models"
VERSION = 2
_PLAIN = ("word", "method", "senses", "settings", "features", "synsets", "inventory", "language", "pos", "glosses")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError, OverflowError)
_DAMAGED = "is damaged, or is not a topicsig model file. Make it again with: topicsig export FILE"


def _is_model_file(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive, archive.open("manifest.json") as manifest:
            return FORMAT.encode() in manifest.read(100)
    except _DAMAGE:
        return False


def _described(signature: Signature, passages: bool) -> dict[str, Any]:
    described = (signature if passages else signature.keeping([]))._asdict()
    del described["example_corpora"]
    return described


def write_models(models: Iterable[Model], path: Location, passages: bool = False) -> list[str]:
    """Write one model for each word, and return the words. Their examples are left out, unless `passages`."""
    kind = Kind("a topicsig model file", _is_model_file)
    index: list[dict[str, str]] = []
    with replacing(path, kind) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number, model in enumerate(models):
            described = {name: getattr(model, name) for name in _PLAIN}
            described |= {
                "bias": model.bias.tolist(),
                "signatures": [_described(s, passages) for s in model.signatures],
            }
            archive.writestr(f"{number}.json", orjson.dumps(described))
            for name in "weights", "vectors":
                archive.writestr(f"{number}.{name}", getattr(model, name).astype("<f4").tobytes(), zipfile.ZIP_STORED)
            index.append({"word": model.word, "method": model.method, "language": model.language})
        archive.writestr("manifest.json", orjson.dumps({"format": FORMAT, "version": VERSION, "models": index}))
    return [entry["word"] for entry in index]


class ModelFile:
    """The file is held in memory as it is, and a word's model is unpacked when it is needed."""

    def __init__(self, name: str, data: bytes) -> None:
        self._name = name
        with reading(name):
            try:
                self._archive = zipfile.ZipFile(io.BytesIO(data))
                Allowance(len(data)).spend(sum(entry.file_size for entry in self._archive.infolist()))
                manifest = orjson.loads(self._archive.read("manifest.json"))
                if manifest["format"] != FORMAT:
                    raise ValueError
                if manifest["version"] > VERSION:
                    raise InputError(f"has format {manifest['version']}, from a newer topicsig. Upgrade.")
                if self._archive.testzip():
                    raise ValueError
                self._numbers = {str(entry["word"]): number for number, entry in enumerate(manifest["models"])}
                self._methods = {str(entry["word"]): str(entry["method"]) for entry in manifest["models"]}
                self._languages = {
                    entry["word"]: LANGUAGES[entry.get("language") or language_of(entry["word"]).CODE].CODE
                    for entry in manifest["models"]
                }
            except _DAMAGE:
                raise InputError(_DAMAGED) from None

    def model(self, word: str, signatures: bool = True) -> Model:
        number = self._numbers[word]
        with reading(self._name):
            try:
                described: dict[str, Any] = orjson.loads(self._archive.read(f"{number}.json"))
                arrays: dict[str, Any] = {
                    name: np.frombuffer(self._archive.read(f"{number}.{name}"), "<f4")
                    for name in ("weights", "vectors")
                }
                kept = [Signature(**each) for each in described["signatures"]]
                described["language"] = self._languages[word]
                given = {name: described[name] for name in (*_PLAIN, "bias") if name in described}
                model = Model(**given, **arrays, signatures=kept)
                sizes = set(map(len, (model.senses, model.synsets, model.pos, model.glosses, kept)))
                if len(sizes) > 1 or "features" not in model.settings or model.method not in UNLABELLED | LABELLED:
                    raise ValueError
                return model
            except _DAMAGE:
                raise InputError(_DAMAGED) from None

    def tagger(self, method: str | None = None) -> Tagger:
        check(method)
        if not (words := [word for word, used in self._methods.items() if method in (None, used)]):
            raise NotFoundError(f"{self._name} holds no {method or 'trained'} model.")
        return Tagger({word: self._languages[word] for word in words}, self.model)


def load(path: Location, method: str | None = None) -> Tagger:
    """A tagger from a file that `export` wrote: with all its words, or those of one method."""
    return ModelFile(str(path), read_bytes(path)).tagger(method)
