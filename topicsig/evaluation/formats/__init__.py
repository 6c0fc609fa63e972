"""Formats of labelled data. Each is a module with `recognise(file)` and `read(file)`."""

import re
from collections.abc import Iterator
from typing import Protocol

from topicsig.errors import InputError, UsageError
from topicsig.evaluation.formats import coarsewsd, senseval, spreadsheet
from topicsig.files.text import Location, TextFile, open_text
from topicsig.language.cleaning import visible
from topicsig.lexicon.senses import headword
from topicsig.models.occurrences import Instance


class Format(Protocol):
    def recognise(self, file: TextFile) -> bool: ...

    def read(self, file: TextFile) -> Iterator[Instance]: ...


# The first to recognise a file reads it.
FORMATS: dict[str, Format] = {"coarsewsd": coarsewsd, "senseval": senseval, "spreadsheet": spreadsheet}


def format_of(file: TextFile) -> str:
    return next(name for name, format in FORMATS.items() if format.recognise(file))


def word_of(item: str) -> str:
    """`art.n` and `serve-v` are the words art and serve."""
    return headword(re.sub(r"[.-][nvar]$", "", item))


def read_instances(path: Location, encoding: str | None = None) -> list[Instance]:
    instances = []
    with open_text(path, encoding) as file:
        for instance in FORMATS[format_of(file)].read(file):
            try:
                word = word_of(instance.word)
            except UsageError as error:
                raise InputError(f"the instance {instance.id!r}: {error}") from error
            if instance.start == instance.end:
                raise InputError(f"the instance {instance.id!r} has an empty target.")
            instances.append(instance._replace(word=word, senses=list(map(visible, instance.senses))))
        if not instances:
            raise InputError("has no instances. See docs/formats.md for the forms of labelled data.")
    return instances
