"""The model file: a zip of JSON and arrays, which needs no corpus, index or database."""

import io
import mmap
import struct
import threading
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
import orjson

from topicsig.errors import InputError, NotFoundError
from topicsig.files.folders import is_named_file
from topicsig.files.output import Kind, replacing
from topicsig.files.streams import Allowance, reading
from topicsig.files.text import Location, read_bytes
from topicsig.language import LANGUAGES, language_of
from topicsig.language.tokens import Vocabulary
from topicsig.methods.table import LABELLED, UNLABELLED, check, rescorer, uses_every_core
from topicsig.models.model import Model
from topicsig.progress import Progress
from topicsig.signatures.records import Signature
from topicsig.support.packed import Arrays, from_npy, to_npy
from topicsig.table.encoded import InFile
from topicsig.table.senses import SenseTable
from topicsig.table.shared import SENSES, SharedTable
from topicsig.tagging.all_words import AllWords
from topicsig.tagging.tagger import Tagger

FORMAT = "topicsig-models"
VERSION = 2
_PLAIN = "word method senses settings features synsets inventory language pos glosses translations".split()
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    RuntimeError,
    OverflowError,
)
_ENCODED = "encoded"
_DAMAGED = "is damaged, or is not a topicsig model file. Make it again with: topicsig export FILE"
_CHECKED_AT_ONCE = 1 << 24  # bytes. In a larger file, each part is checked when it is first used
_LOCAL_HEADER = struct.Struct("<26xHH")  # of a zip member: the lengths of its name and of its extra field


def _is_model_file(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive, archive.open("manifest.json") as manifest:
            return FORMAT.encode() in manifest.read(100)
    except _DAMAGE:
        return False


def _described(signature: Signature, passages: bool) -> dict[str, Any]:
    """Only what tagging shows of it."""
    shown = ("contexts", "examples", "example_sources", "example_lemmas")[: 4 if passages else 1]
    return {name: getattr(signature, name) for name in shown}


def write_models(
    models: Iterable[Model],
    path: Location,
    passages: bool = False,
    all_words: SharedTable | None = None,
    method: str | None = None,
    encoded: Arrays | None = None,
) -> list[str]:
    """Write one model for each word, and return the words. Their examples are left out, unless `passages`."""
    kind = Kind("a topicsig model file", _is_model_file)
    index: list[dict[str, Any]] = []
    tables = {all_words.revision: all_words} if all_words else {}
    with replacing(path, kind) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number, model in enumerate(models):
            described = {name: getattr(model, name) for name in _PLAIN}
            described |= {
                "bias": model.bias.tolist(),
                "signatures": [_described(s, passages) for s in model.signatures],
            }
            archive.writestr(
                f"{number}.json", orjson.dumps(described | {"table": model.table and model.table.revision})
            )
            for name in "weights", "vectors":
                archive.writestr(f"{number}.{name}", getattr(model, name).astype("<f4").tobytes())
            index.append({"word": model.word, "method": model.method, "language": model.language})
            tables |= {model.table.revision: model.table} if model.table else {}
        for revision, table in tables.items():
            parts = {code: table.lemmas(code).arrays for code in LANGUAGES}
            parts |= (
                {SENSES: table.senses.arrays, _ENCODED: encoded or {}}
                if all_words and revision == all_words.revision
                else {}
            )
            for part, arrays in parts.items():
                for name, array in arrays.items():
                    archive.writestr(f"tables/{revision}/{part}/{name}.npy", to_npy(array), zipfile.ZIP_STORED)
        if all_words:
            archive.writestr("domain.json", orjson.dumps(all_words.senses.shifts))
        cards = {str(revision): table.card for revision, table in tables.items()}
        archive.writestr("card.json", orjson.dumps(cards, option=orjson.OPT_INDENT_2))
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "models": index,
            "all_words": all_words and all_words.revision,
            "all_words_method": method,
        }
        archive.writestr("manifest.json", orjson.dumps(manifest))
    return [entry["word"] for entry in index]


class ModelFile:
    """A word's model is unpacked when it is needed, and the shared table is used where it lies."""

    def __init__(self, name: str, data: bytes | mmap.mmap) -> None:
        self._name, self._data, self._lock = name, memoryview(data), threading.Lock()
        self._is_mapped = not isinstance(data, bytes)
        self._tables: dict[int, SharedTable] = {}
        with self._reading():
            self._archive = zipfile.ZipFile(io.BytesIO(data) if isinstance(data, bytes) else cast(IO[bytes], data))
            Allowance(len(data)).spend(sum(entry.file_size for entry in self._archive.infolist()))
            manifest = self._json("manifest.json")
            if manifest["format"] != FORMAT:
                raise ValueError
            if manifest["version"] > VERSION:
                raise InputError(f"has format {manifest['version']}, from a newer topicsig. Upgrade.")
            if len(data) < _CHECKED_AT_ONCE and self._archive.testzip():
                raise ValueError
            entries = {str(entry["word"]): (number, entry) for number, entry in enumerate(manifest["models"])}
            self._numbers = {word: number for word, (number, _) in entries.items()}
            self._methods = {word: str(entry["method"]) for word, (_, entry) in entries.items()}
            self._languages = {
                word: LANGUAGES[entry.get("language") or language_of(word).CODE].CODE
                for word, (_, entry) in entries.items()
            }
            self._all_words = int(manifest.get("all_words") or 0)
            self._all_words_method: str | None = manifest.get("all_words_method")
            self.card: dict[str, Any] = self._json("card.json") if manifest["version"] > 1 else {}

    @classmethod
    def open(cls, path: Location) -> ModelFile:
        if not (is_named_file(path) and Path(path).stat().st_size):
            return cls(str(path), read_bytes(path))
        with reading(str(path)), Path(path).open("rb") as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return cls(str(path), mapped)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        with reading(self._name):
            try:
                yield
            except _DAMAGE:
                raise InputError(_DAMAGED) from None

    def _json(self, name: str) -> Any:
        return orjson.loads(self._archive.read(name))

    def _arrays(self, folder: str) -> Arrays:
        arrays = {}
        with self._reading():
            for entry in (entry for entry in self._archive.infolist() if entry.filename.startswith(folder)):
                start = (
                    entry.header_offset
                    + _LOCAL_HEADER.size
                    + sum(_LOCAL_HEADER.unpack_from(self._data, entry.header_offset))
                )
                stored = entry.compress_type == zipfile.ZIP_STORED
                content = self._data[start : start + entry.file_size] if stored else self._archive.read(entry)
                if zlib.crc32(content) != entry.CRC:
                    raise ValueError
                arrays[entry.filename.removeprefix(folder).removesuffix(".npy")] = from_npy(content)
            if not arrays:
                raise ValueError
        return arrays

    def _table(self, revision: int) -> SharedTable:
        def shifts() -> Any:
            with self._reading():
                return self._json("domain.json")

        with self._lock:
            table = SharedTable(
                revision, self.card[str(revision)], lambda part: self._arrays(f"tables/{revision}/{part}/"), shifts
            )
            return self._tables.setdefault(revision, table)

    def model(self, word: str, signatures: bool = True) -> Model:
        number = self._numbers[word]
        with self._reading():
            described = self._json(f"{number}.json") | {"language": self._languages[word]}
            given = {name: described[name] for name in (*_PLAIN, "bias") if name in described}
            given |= {
                name: np.frombuffer(self._archive.read(f"{number}.{name}"), "<f4") for name in ("weights", "vectors")
            }
            described_senses = [Signature(**each) for each in described["signatures"]]
            model = Model(
                **given,
                signatures=described_senses,
                table=self._table(described["table"]) if described.get("table") else None,
            )
            sizes = set(
                map(len, (model.senses, model.synsets, model.pos, model.glosses, model.translations, described_senses))
            )
            if len(sizes) > 1 or "features" not in model.settings or model.method not in UNLABELLED | LABELLED:
                raise ValueError
            return model

    def tagger(self, method: str | None = None) -> Tagger:
        folder = f"tables/{self._all_words}/{_ENCODED}/"

        def encoded() -> InFile:
            if f"{folder}names.npy" not in self._archive.namelist():
                raise NotFoundError(
                    f"{self._name} has no {method} for all words. Export it with --all --method {method}."
                )
            return InFile(self._arrays(folder))

        @cache
        def shared() -> tuple[SenseTable, Any]:
            table = self._table(self._all_words).senses
            return table, rescorer(method or self._all_words_method, table, encoded, Progress())

        def all_words(vocabulary: Vocabulary) -> AllWords:
            return AllWords(shared()[0], vocabulary, shared()[1])

        check(method)
        words = [word for word, used in self._methods.items() if method in (None, used)]
        if not (words or self._all_words):
            raise NotFoundError(f"{self._name} holds no {method or 'trained'} model.")
        is_light = not any(map(uses_every_core, [method or self._all_words_method, *map(self._methods.get, words)]))
        remake = partial(load, Path(self._name).absolute(), method) if is_light and self._is_mapped else None
        languages = {word: self._languages[word] for word in words}
        return Tagger(languages, self.model, all_words if self._all_words else None, remake)


def load(path: Location, method: str | None = None) -> Tagger:
    """A tagger from a file that `export` wrote: with all its words, or those of one method."""
    return ModelFile.open(path).tagger(method)
