"""An encoder's vectors for synsets. They are made as they are needed, and kept."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np
import orjson

from topicsig.lexicon.wordnet import storage as wordnet_storage
from topicsig.store import Database
from topicsig.support.arrays import Floats
from topicsig.support.packed import Arrays, Strings, lines
from topicsig.table.descriptions import description


class EncodedSynsets(Protocol):
    """By a synset's id. Other names are the encoder's own."""

    def encoder(self) -> Sequence[Any] | None:
        """The identity of the one that made them."""

    def descriptions(self, ids: Sequence[str]) -> list[str]: ...

    def load(self, ids: Sequence[str]) -> dict[str, Floats]: ...

    def save(self, encoder: Sequence[Any], vectors: Mapping[str, Floats]) -> None: ...


class InStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def encoder(self) -> Sequence[Any] | None:
        return next(
            (orjson.loads(name) for (name,) in self._database.query("SELECT identity FROM synset_encoder")), None
        )

    def descriptions(self, ids: Sequence[str]) -> list[str]:
        synsets = wordnet_storage.synsets(self._database, ids)
        return [description(synsets[name]) for name in ids]

    def load(self, ids: Sequence[str]) -> dict[str, Floats]:
        return dict(self._database.query("SELECT synset, vector FROM encoded_synsets WHERE synset IN (?*)", list(ids)))

    def save(self, encoder: Sequence[Any], vectors: Mapping[str, Floats]) -> None:
        """Another encoder's vectors make way."""
        database = self._database
        with database.transaction(write=True):
            if self.encoder() != list(encoder):
                database.query("DELETE FROM encoded_synsets")
                database.query("DELETE FROM synset_encoder")
                database.insert("synset_encoder", [(orjson.dumps(list(encoder)).decode(),)])
                database.take_ids("domain")  # a tagger with the other's is out of date
            database.query("DELETE FROM encoded_synsets WHERE synset IN (?*)", list(vectors))
            database.insert("encoded_synsets", vectors.items())

    def packed(self, ids: Sequence[str]) -> Arrays:
        """All that `InFile` needs, for a table with these synsets."""
        rows = self._database.query("SELECT synset, vector FROM encoded_synsets")
        vectors: dict[str, Floats] = dict(sorted(rows, key=lambda row: row[0]))
        return {
            "encoder": lines([orjson.dumps(self.encoder()).decode()]),
            "names": lines(list(vectors)),
            "vectors": np.array(list(vectors.values()), np.float16),
            "ids": lines(ids),
            "descriptions": lines(self.descriptions(ids)),
        }


class InFile:
    """What the file lacks is made when it is needed, and not kept in it."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self._names, self._ids, self._descriptions = (
            Strings(arrays[name]) for name in ("names", "ids", "descriptions")
        )

    def encoder(self) -> Sequence[Any] | None:
        identity: Sequence[Any] | None = orjson.loads(Strings(self._arrays["encoder"])[0])
        return identity

    def descriptions(self, ids: Sequence[str]) -> list[str]:
        return [self._descriptions[self._ids.numbers[name]] for name in ids]

    def load(self, ids: Sequence[str]) -> dict[str, Floats]:
        rows = self._names.numbers
        return {name: self._arrays["vectors"][rows[name]].astype(np.float32) for name in ids if name in rows}

    def save(self, encoder: Sequence[Any], vectors: Mapping[str, Floats]) -> None:
        pass
