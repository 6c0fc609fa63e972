"""Senseval key, answer and sense map files."""

import re
from collections.abc import Iterable, Iterator, Mapping

from topicsig.errors import InputError
from topicsig.files.text import Location, open_text

Weighted = dict[str, float]  # senses, with weights that sum to 1
Key = tuple[str, str]


def key_of(item: str, identifier: str) -> Key:
    """Keys and XML files disagree on `art` and `art.n`, and on `中医.01` and `中医.1`."""
    return re.sub(r"[.-][nvar]$", "", item).lower(), re.sub(r"(?<!\d)0+(?=\d)", "", identifier)


def _lines(path: Location, encoding: str | None) -> Iterator[tuple[int, list[str]]]:
    with open_text(path, encoding) as file:
        lines = file.read().split("\n")
    return ((number, fields) for number, line in enumerate(lines, 1) if (fields := line.partition("!!")[0].split()))


def read_key(path: Location, encoding: str | None = None) -> dict[Key, Weighted]:
    """Lines of `item instance sense[/weight]...`. Senses without weights share the credit equally."""
    answers: dict[Key, Weighted] = {}
    for number, fields in _lines(path, encoding):
        parts = [re.fullmatch(r"(.+?)(?:/(\d{1,20}\.?\d*|\.\d+))?", field) for field in fields[2:]]
        weights = [part[2] for part in parts if part]
        senses = {part[1]: float(part[2]) if all(weights) else 1.0 for part in parts if part}
        if not (total := sum(senses.values())):
            raise InputError(f"{path}: line {number} is not like `item instance sense[/weight]...`.")
        answer = {sense: weight / total for sense, weight in senses.items()}
        if answers.setdefault(key_of(*fields[:2]), answer) != answer:
            raise InputError(f"{path}: line {number} gives {fields[1]!r} a second, different answer. Keep one.")
    return answers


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
            names = [sense if len(senses) == 1 else f"{sense}/{weight:.4f}" for sense, weight in senses.items()]
            yield " ".join(field.replace(" ", "_") for field in (item, identifier, *names)) + "\n"
