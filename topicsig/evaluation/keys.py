"""Senseval key, answer and sense map files."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from topicsig.errors import InputError
from topicsig.files.text import Location, open_text
from topicsig.language.classes import split_item
from topicsig.text.occurrences import Instance

Weighted = dict[str, float]  # senses, with weights that sum to at most 1
Key = tuple[str, str]
_ANSWER_LINE = re.compile(r"[^\s,;]+ [^\s,;]*\d[^\s,;]* (\S+|\S+/[\d.]+( \S+/[\d.]+)+)")


class Line(NamedTuple):
    item: str
    id: str
    senses: Weighted


def key_of(item: str, identifier: str) -> Key:
    """Keys and XML files disagree on `art` and `art.n`, and on `中医.01` and `中医.1`."""
    return split_item(item)[0].lower(), re.sub(r"(?<!\d)0+(?=\d)", "", identifier.replace(" ", "_"))


def _lines(path: Location, encoding: str | None) -> Iterator[tuple[int, list[str]]]:
    with open_text(path, encoding) as file:
        yield from ((n, fields) for n, line in enumerate(file.rows(), 1) if (fields := line.partition("!!")[0].split()))


def read_key(path: Location, encoding: str | None = None, warn: Callable[[str], None] | None = None) -> dict[Key, Line]:
    """Lines of `item instance sense[/weight]...`.

    As in Senseval's scorer, a sense with no weight has 1, and weights are scaled only where they add up to more.
    With `warn` it is an answer file, where the first of two answers counts. In a key, two are an error.
    """
    lines: dict[Key, Line] = {}
    repeats = []
    for number, fields in _lines(path, encoding):
        if len(fields) < 3:
            raise InputError(f"{path}: line {number} is not like `item instance sense[/weight]...`.")
        parts = [re.fullmatch(r"(.+?)(?:/(\d{1,20}\.?\d*|\.\d+))?", field) for field in fields[2:]]
        weights = [part[2] for part in parts if part]
        senses = {part[1]: float(part[2]) if all(weights) else 1.0 for part in parts if part}
        total = max(1, sum(senses.values()))
        line = Line(fields[0], fields[1], {sense: weight / total for sense, weight in senses.items()})
        if lines.setdefault(key_of(line.item, line.id), line).senses != line.senses:
            if not warn:
                raise InputError(f"{path}: line {number} gives {line.id!r} a second, different answer. Keep one.")
            repeats.append(line.id)
    if warn and repeats:
        warn(f"{len(repeats):,} instances, such as {repeats[0]}, have a second answer in {path}. The first counts.")
    return lines


def match(instances: Sequence[Instance], lines: Mapping[Key, Line]) -> list[Line | None]:
    """Each instance's line. Where a file spells the item otherwise, an id that is unique on both sides is enough."""
    keys = [key_of(instance.item, instance.id) for instance in instances]
    unmatched, spare = set(keys) - lines.keys(), lines.keys() - set(keys)
    uses = Counter(identifier for _, identifier in [*unmatched, *spare])
    by_id = {key[1]: lines[key] for key in spare if uses[key[1]] == 2 and not key[1].isdigit()}
    return [lines.get(key) or by_id.get(key[1]) for key in keys]


def is_answer_file(path: Path, ids: Container[str]) -> bool:
    """Whether its first lines answer these instances, or look like the answers to others."""
    with path.open(encoding="utf-8", errors="replace") as file:
        lines = [line.rstrip("\n") for line in islice(iter(lambda: file.readline(2000), ""), 100)]
    return all(
        _ANSWER_LINE.fullmatch(line) or (" " in line and any(name in ids for name in line.split(" ")[:2]))
        for line in lines
    )


def read_sense_map(path: Location, encoding: str | None = None) -> dict[str, str]:
    """Each sense's top ancestor, from lines of `sense [number-of-children parent]...`."""
    parents = {}
    for number, fields in _lines(path, encoding):
        if len(fields) % 2 == 0:
            raise InputError(f"{path}: line {number} is not like `sense [number-of-children parent]...`.")
        parents.update(dict.fromkeys(fields[::2], fields[-1]))
    return parents


def answer_lines(answers: Iterable[tuple[str, str, Mapping[str, float]]]) -> Iterator[str]:
    """A name with a space in it would read as two, so spaces become underscores."""
    for item, identifier, senses in answers:
        if senses:
            names = [sense if weight == 1 else f"{sense}/{weight:.4f}" for sense, weight in senses.items()]
            yield " ".join(field.replace(" ", "_") for field in (item, identifier, *names)) + "\n"
