"""Models in the store."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import orjson

from topicsig.errors import NotFoundError
from topicsig.models.model import Model
from topicsig.signatures.records import Signature
from topicsig.store import Database


class Listing(NamedTuple):
    word: str
    method: str
    labelled: bool
    inventory: str


def save_model(database: Database, model: Model) -> None:
    """In one transaction, so the model that it replaces stays in use until this one is whole."""
    key = model.word, model.method, int(model.labelled)
    with database.transaction(write=True):
        [number] = database.take_ids("models")
        database.query("DELETE FROM models WHERE word = ? AND method = ? AND labelled = ?", *key)
        settings = orjson.dumps(model.settings).decode()
        database.insert("models", [(number, *key, model.inventory, settings, model.features)])
        senses = zip(model.senses, model.synsets, model.bias.tolist(), model.weights.T, model.vectors, strict=True)
        database.insert("model_senses", ((number, n, *sense, *model.signatures[n]) for n, sense in enumerate(senses)))
        database.insert("model_concepts", ((number, n, *row) for n, row in enumerate(model.dimensions)))


def list_models(database: Database, words: Sequence[str] | None = None) -> list[Listing]:
    """Oldest first."""
    query = "SELECT word, method, labelled, inventory FROM models"
    if words is None:
        rows = database.query(f"{query} ORDER BY id")
    else:
        rows = database.query(f"{query} WHERE word IN (?*) ORDER BY id", list(words))
    return [Listing(word, method, bool(labelled), inventory) for word, method, labelled, inventory in rows]


def load_model(database: Database, listing: Listing, signatures: bool = True) -> Model:
    described = (
        "contexts, concepts, concept_words, concept_weights, concept_counts, examples, example_sources, example_lemmas"
    )
    with database.transaction():
        query = "SELECT id, inventory, settings, features FROM models WHERE word = ? AND method = ? AND labelled = ?"
        if not (found := database.query(query, listing.word, listing.method, int(listing.labelled))):
            raise NotFoundError(f"The model of {listing.word!r} is gone. Train it again.")
        [(number, inventory, settings, features)] = found
        rows = database.query(
            f"SELECT sense, synset, bias, weights, vector, {described if signatures else 'contexts'} "
            "FROM model_senses WHERE model = ? ORDER BY position",
            number,
        )
    senses, synsets, bias, weights, vectors = map(list, zip(*(row[:5] for row in rows), strict=True))
    arrays = np.stack(weights, axis=1), np.array(bias), np.stack(vectors)
    kept = [Signature(*row[5:]) for row in rows]
    return Model(
        listing.word, listing.method, senses, orjson.loads(settings), features, *arrays, kept, synsets, inventory
    )


def remove_models(database: Database, word: str, method: str | None) -> None:
    with database.transaction(write=True):
        database.take_ids("models")
        database.query("DELETE FROM models WHERE word = ? AND method = coalesce(?, method)", word, method)
