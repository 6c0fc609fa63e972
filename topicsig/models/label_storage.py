"""Labelled examples in the store."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from topicsig.errors import UsageError
from topicsig.language.tokens import Analysed
from topicsig.store import Database
from topicsig.text.occurrences import Instance

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Label(NamedTuple):
    number: int
    instance: Instance
    earlier: Sequence[str] | None  # its senses before the last change to the word's

    def with_senses(self, senses: Sequence[str]) -> Label:
        return Label(self.number, self.instance._replace(senses=list(senses)), self.instance.senses)


def storable(instance: Instance) -> Instance:
    """As it will come back from the store."""
    word, text, start, end, senses, name, _, given, pos = instance
    if not 0 <= start < end <= len(text):
        raise UsageError(f"The instance {name!r} has no text from {start} to {end}.")
    text, name, *senses = (_UNSTORABLE.sub(" ", each) for each in (text, name, *senses))
    return Instance(word, text, start, end, senses, name, word, given, pos)


def words(database: Database) -> set[str]:
    return {word for (word,) in database.query("SELECT DISTINCT word FROM labels")}


def load(database: Database, wanted: Sequence[str]) -> list[Label]:
    """Oldest first."""
    columns = "id, word, before, form, after, senses, name, tokens, tags, token, earlier, pos"
    rows = database.query(f"SELECT {columns} FROM labels WHERE word IN (?*) ORDER BY id", list(wanted))
    labels = []
    for number, word, before, form, after, senses, name, tokens, tags, token, earlier, pos in rows:
        given = Analysed(tokens, tags, token) if tokens else None
        instance = Instance(
            word, before + form + after, len(before), len(before + form), senses, name, word, given, pos
        )
        labels.append(Label(number, instance, earlier))
    return labels


def named(database: Database, prefix: str) -> list[Instance]:
    """Those whose ids start so."""
    query = "SELECT DISTINCT word FROM labels WHERE substr(name, 1, CAST(? AS integer)) = ?"
    labels = load(database, [word for (word,) in database.query(query, len(prefix), prefix)])
    return [label.instance for label in labels if label.instance.id.startswith(prefix)]


def add(database: Database, instances: Sequence[Instance]) -> None:
    rows = (
        (
            number,
            word,
            text[:start],
            text[start:end],
            text[end:],
            list(senses),
            name,
            list(tokens),
            list(tags),
            token,
            None,
            pos,
        )
        for number, (word, text, start, end, senses, name, _, given, pos) in zip(
            database.take_ids("labels", len(instances)), instances, strict=True
        )
        for tokens, tags, token in [given or ((), (), 0)]
    )
    database.insert("labels", rows)


def update(database: Database, labels: Iterable[Label]) -> None:
    """Store their senses."""
    rows = ((list(label.instance.senses), list(label.earlier or ()), label.number) for label in labels)
    database.execute_many("UPDATE labels SET senses = ?, earlier = ? WHERE id = ?", rows)


def remove(database: Database, labels: Iterable[Label]) -> None:
    database.query("DELETE FROM labels WHERE id IN (?*)", [label.number for label in labels])
