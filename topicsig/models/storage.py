"""Models in the store."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
import orjson

from topicsig.errors import NotFoundError, TrainingError
from topicsig.models.model import Dimension, Model
from topicsig.signatures.records import Signature
from topicsig.store import Database
from topicsig.table.shared import SharedTable
from topicsig.table.storage import drop_unused

_SIGNATURE = (
    "contexts, concepts, concept_words, concept_weights, concept_counts, "
    "examples, example_sources, example_lemmas, example_corpora"
)
_ONE_MODEL = "FROM models WHERE word = ? AND method = ? AND labelled = ?"


class Listing(NamedTuple):
    word: str
    method: str
    labelled: bool
    inventory: str
    language: str

    @property
    def key(self) -> tuple[str, str, int]:
        return self.word, self.method, int(self.labelled)


def save_model(database: Database, model: Model, newest: bool = True) -> None:
    """In one transaction, so the model that it replaces stays in use until this one is whole.

    Unless it is to be the `newest`, it takes that one's place in the order of age.
    """
    key = model.word, model.method, int(model.labelled)
    with database.transaction(write=True):
        [number] = database.take_ids("models")
        for (replaced,) in database.query(f"DELETE {_ONE_MODEL} RETURNING id", *key):
            number = number if newest else replaced
        settings = orjson.dumps(model.settings).decode()
        table = model.table and model.table.revision
        if table and not database.query("SELECT 1 FROM shared_tables WHERE revision = ?", table):
            raise TrainingError(f"The shared table was built again while {model.word!r} was trained. Run this again.")
        database.insert("models", [(number, *key, model.inventory, settings, model.features, model.language, table)])
        corpora = {name for (name,) in database.query("SELECT name FROM corpora")}  # one may have gone meanwhile
        signatures = [
            each.keeping([name in corpora for name in each.example_corpora]) if each.example_corpora else each
            for each in model.signatures
        ]
        senses = zip(model.senses, model.synsets, model.bias.tolist(), model.weights.T, model.vectors, strict=True)
        database.insert(
            "model_senses",
            (
                (number, n, *sense, *signatures[n], model.pos[n], model.glosses[n], list(model.translations[n]))
                for n, sense in enumerate(senses)
            ),
        )
        database.insert("model_concepts", ((number, n, *row) for n, row in enumerate(model.dimensions)))


def list_models(database: Database, words: Sequence[str] | None = None) -> list[Listing]:
    """Oldest first."""
    query = "SELECT word, method, labelled, inventory, language FROM models"
    if words is None:
        rows = database.query(f"{query} ORDER BY id")
    else:
        rows = database.query(f"{query} WHERE word IN (?*) ORDER BY id", list(words))
    return [Listing(word, method, bool(labelled), *rest) for word, method, labelled, *rest in rows]


def _row(database: Database, listing: Listing, columns: str) -> tuple[Any, ...]:
    if not (found := database.query(f"SELECT {columns} {_ONE_MODEL}", *listing.key)):
        raise NotFoundError(f"The model of {listing.word!r} is gone. Train it again.")
    return found[0]


def load_settings(database: Database, listing: Listing) -> dict[str, Any]:
    return dict(orjson.loads(*_row(database, listing, "settings")))


def load_dimensions(database: Database, listing: Listing) -> list[Dimension]:
    query = "SELECT concept, neighbours, counts FROM model_concepts WHERE model = ? ORDER BY position"
    return list(map(Dimension._make, database.query(query, *_row(database, listing, "id"))))


def load_model(
    database: Database, listing: Listing, tables: Callable[[int], SharedTable], signatures: bool = True
) -> Model:
    with database.transaction():
        number, inventory, settings, features, revision = _row(
            database, listing, "id, inventory, settings, features, shared_table"
        )
        table = tables(revision) if revision else None
        rows = database.query(
            f"SELECT sense, synset, bias, weights, vector, pos, gloss, translations, "
            f"{_SIGNATURE if signatures else 'contexts'} FROM model_senses WHERE model = ? ORDER BY position",
            number,
        )
    senses, synsets, bias, weights, vectors, pos, glosses, translations = map(
        list, zip(*(row[:8] for row in rows), strict=True)
    )
    arrays = np.stack(weights, axis=1), np.array(bias), np.stack(vectors)
    described = [Signature(*row[8:]) for row in rows]
    model = Model(
        listing.word, listing.method, senses, orjson.loads(settings), features, *arrays, described, synsets, inventory
    )
    return replace(model, language=listing.language, pos=pos, glosses=glosses, translations=translations, table=table)


def delete_models(database: Database, listings: Sequence[Listing]) -> None:
    with database.transaction(write=True):
        database.take_ids("models")
        database.execute_many(f"DELETE {_ONE_MODEL}", [listing.key for listing in listings])
        drop_unused(database)


def remove_examples(database: Database, corpus: str) -> None:
    """Take a corpus's passages out of every model.

    An example whose corpus was not recorded stays only if its file's name is in other corpora alone.
    """
    with database.transaction(write=True):
        files = [(name, PurePath(path).name) for name, path in database.query("SELECT corpus, path FROM files")]
        safe = {file for name, file in files if name != corpus} - {file for name, file in files if name == corpus}
        query = "SELECT model, position, examples, example_sources, example_lemmas, example_corpora FROM model_senses"
        changed = []
        for model, position, *examples in database.query(query):
            held = Signature(0, (), (), (), (), *examples)
            if held.example_corpora is None:
                kept = [source.partition("#")[0] in safe for source in held.example_sources]
            else:
                kept = [name != corpus for name in held.example_corpora]
            if not all(kept):
                changed.append((*held.keeping(kept)[5:], model, position))
        database.execute_many(
            "UPDATE model_senses SET examples = ?, example_sources = ?, example_lemmas = ?, example_corpora = ? "
            "WHERE model = ? AND position = ?",
            changed,
        )
        database.take_ids("models")
