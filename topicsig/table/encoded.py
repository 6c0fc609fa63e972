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

Identities = dict[str, list[Any]]  # by role


class EncodedSynsets(Protocol):
    """By a synset's id. Other names are the encoder's own."""

    def encoders(self) -> Identities | None:
        """Those that are in use, of which one made the vectors."""

    def descriptions(self, ids: Sequence[str]) -> list[str]: ...

    def load(self, ids: Sequence[str]) -> dict[str, Floats]: ...

    def save(self, encoders: Identities, vectors: Mapping[str, Floats]) -> None: ...


class InStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def encoders(self) -> Identities | None:
        return next(
            (orjson.loads(name) for (name,) in self._database.query("SELECT identity FROM synset_encoder")), None
        )

    def descriptions(self, ids: Sequence[str]) -> list[str]:
        synsets = wordnet_storage.synsets(self._database, ids)
        return [description(synsets[name]) for name in ids]

    def load(self, ids: Sequence[str]) -> dict[str, Floats]:
        return dict(self._database.query("SELECT synset, vector FROM encoded_synsets WHERE synset IN (?*)", list(ids)))

    def save(self, encoders: Identities, vectors: Mapping[str, Floats]) -> None:
        """Other encoders' vectors make way."""
        database = self._database
        with database.transaction(write=True):
            if self.encoders() != encoders:
                database.query("DELETE FROM encoded_synsets")
                database.query("DELETE FROM synset_encoder")
                database.insert("synset_encoder", [(orjson.dumps(encoders).decode(),)])
                database.take_ids("domain")  # a tagger with the other's is out of date
            database.query("DELETE FROM encoded_synsets WHERE synset IN (?*)", list(vectors))
            database.insert("encoded_synsets", vectors.items())

    def packed(self, ids: Sequence[str]) -> Arrays:
        """All that `InFile` needs, for a table with these synsets."""
        rows = self._database.query("SELECT synset, vector FROM encoded_synsets")
        vectors: dict[str, Floats] = dict(sorted(rows, key=lambda row: row[0]))
        return {
            "encoder": lines([orjson.dumps(self.encoders()).decode()]),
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

    def encoders(self) -> Identities | None:
        identities: Identities | None = orjson.loads(Strings(self._arrays["encoder"])[0])
        return identities

    def descriptions(self, ids: Sequence[str]) -> list[str]:
        return [self._descriptions[self._ids.numbers[name]] for name in ids]

    def load(self, ids: Sequence[str]) -> dict[str, Floats]:
        rows = self._names.numbers
        return {name: self._arrays["vectors"][rows[name]].astype(np.float32) for name in ids if name in rows}

    def save(self, encoders: Identities, vectors: Mapping[str, Floats]) -> None:
        pass
