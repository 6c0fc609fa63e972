"""The shared table in the store."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import orjson

from topicsig.errors import NotFoundError, StackError
from topicsig.language import LANGUAGES, chinese, english
from topicsig.store import Database
from topicsig.support.packed import Arrays, from_npy, section, to_npy
from topicsig.table.lemmas import LemmaTable
from topicsig.table.senses import SenseTable
from topicsig.table.translations import SURE_FIT

FORMAT = 1
_PART_BYTES = 1 << 25  # most arrays are one part, which needs no copy to join


class Revision(NamedTuple):
    number: int
    space: int
    wordnet: int
    card: dict[str, Any]


def newest(database: Database) -> Revision | None:
    for number, format, space, wordnet, card in database.query(
        "SELECT * FROM shared_tables ORDER BY revision DESC LIMIT 1"
    ):
        if format > FORMAT:
            raise StackError("The shared table was built by a newer topicsig. Upgrade.")
        return Revision(number, space, wordnet, orjson.loads(card))
    return None


def load_arrays(database: Database, revision: int, prefix: str) -> Arrays:
    """Those whose names start so, by the rest of their names."""
    query = "SELECT name, data FROM table_arrays WHERE revision = ? AND name LIKE ? ORDER BY name, part"
    parts: dict[str, list[bytes]] = {}
    for name, data in database.query(query, revision, f"{prefix}%"):
        parts.setdefault(name.removeprefix(prefix), []).append(data)
    if not parts:
        raise NotFoundError("The shared table was built again meanwhile. Run this again.")
    return {name: from_npy(b"".join(own)) for name, own in parts.items()}


def _readable(table: LemmaTable, code: str) -> Iterator[tuple[Any, ...]]:
    return ((code, *row) for row in zip(table.words.all, table.vectors(np.arange(len(table.cells) - 1)), strict=True))


def _synset_translations(senses: SenseTable) -> list[list[str]]:
    fits, rows = senses.arrays["translation_fits"], senses.arrays["translation_rows"]
    sure = np.flatnonzero(fits >= SURE_FIT)
    sure = sure[np.argsort(-fits[sure], kind="stable")]
    found: list[dict[str, None]] = [{} for _ in range(len(senses.cells) - 1)]
    synsets = senses.synsets[rows.searchsorted(sure, "right") - 1]
    words = senses.arrays["translations"][sure]
    for synset, word in zip(synsets.tolist(), senses.chinese.words.take(words), strict=True):
        found[synset][word] = None
    return list(map(list, found))


def drop_unused(database: Database) -> None:
    """Of the older tables, only the lemmas that models use are kept. Only inside a writing transaction."""
    older = "revision < (SELECT max(revision) FROM shared_tables)"
    database.query(
        f"DELETE FROM shared_tables WHERE {older} AND NOT EXISTS (SELECT 1 FROM models WHERE shared_table = revision)"
    )
    database.query(f"DELETE FROM table_arrays WHERE {older} AND name LIKE ?", "senses/%")


def save(database: Database, arrays: Arrays, space: int, wordnet: int, card: Mapping[str, Any]) -> None:
    tables = {code: LemmaTable(section(arrays, code)) for code in LANGUAGES}
    with database.transaction(write=True):
        [revision] = database.take_ids("tables")
        database.insert("shared_tables", [(revision, FORMAT, space, wordnet, orjson.dumps(card).decode())])
        drop_unused(database)
        for name, data in zip(arrays, map(to_npy, arrays.values()), strict=True):
            starts = range(0, len(data), _PART_BYTES)
            database.insert(
                "table_arrays", ((revision, name, n, data[at : at + _PART_BYTES]) for n, at in enumerate(starts))
            )
        for name in "lemma_vectors", "synset_vectors":
            database.query(f"DELETE FROM {name}")
        for code, table in tables.items():
            database.insert("lemma_vectors", _readable(table, code))
        if own := section(arrays, "senses"):
            senses = SenseTable(own, tables[english.CODE], tables[chinese.CODE], {})
            vectors = senses.vectors(np.arange(len(senses.cells) - 1))
            database.insert("synset_vectors", zip(senses.ids.all, _synset_translations(senses), vectors, strict=True))


def load_shifts(database: Database) -> dict[str, float]:
    return dict(database.query("SELECT sense_key, shift FROM domain_priors"))


def save_shifts(database: Database, shifts: Mapping[str, float]) -> None:
    with database.transaction(write=True):
        database.take_ids("domain")
        database.query("DELETE FROM domain_priors")
        database.insert("domain_priors", shifts.items())
