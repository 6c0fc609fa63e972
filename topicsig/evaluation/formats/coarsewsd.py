"""CoarseWSD: a folder for each word, with `SPLIT.data.txt`, `SPLIT.gold.txt` and `classes_map.txt`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from topicsig.errors import InputError
from topicsig.files.text import TextFile, open_text
from topicsig.text.occurrences import Instance


def recognise(file: TextFile) -> bool:
    return file.name.endswith(".data.txt")


def _answers(path: Path) -> list[str]:
    with open_text(path.with_name("classes_map.txt")) as file:
        try:
            classes = dict(json.loads(file.read()))
        except ValueError, TypeError, RecursionError:
            raise InputError('is not like {"0": "sense", ...}.') from None
    with open_text(path.with_name(path.name.replace(".data.", ".gold."))) as file:
        numbers = file.read().split()
        if unknown := set(numbers) - set(classes):
            raise InputError(f"has the class {min(unknown)!r}, which classes_map.txt lacks.")
    return [str(classes[number]) for number in numbers]


def read(file: TextFile) -> Iterator[Instance]:
    path = Path(file.name).absolute()
    word, split = path.resolve().parent.name, path.name.partition(".")[0]
    lines, answers = [line.rstrip() for line in file.rows() if line.strip()], _answers(path)
    if len(lines) != len(answers):
        raise InputError(f"has {len(lines)} sentences, and its gold file {len(answers)} answers.")
    for number, (line, answer) in enumerate(zip(lines, answers, strict=True), 1):
        found = re.fullmatch(r"([0-9]{1,6})\t(.*)", line)
        tokens, place = (found[2].split(" "), int(found[1])) if found else ([], 0)
        if place >= len(tokens):
            raise InputError(f"sentence {number} needs the target's position from 0, a tab and the tokens.")
        start = sum(map(len, tokens[:place])) + place
        yield Instance(
            word, " ".join(tokens), start, start + len(tokens[place]), [answer], f"{word}.{split}.{number}", word
        )
