"""Formats of labelled data. Each is a module with `recognise(file)` and `read(file)`."""

from collections.abc import Iterator
from typing import Protocol

from topicsig.errors import InputError, UsageError
from topicsig.evaluation.formats import coarsewsd, senseval, spreadsheet
from topicsig.files.text import Location, TextFile, open_text
from topicsig.language.classes import named, split_item
from topicsig.language.cleaning import visible
from topicsig.lexicon.senses import headword
from topicsig.text.occurrences import Instance


class Format(Protocol):
    def recognise(self, file: TextFile) -> bool: ...

    def read(self, file: TextFile) -> Iterator[Instance]: ...


# The first to recognise a file reads it.
FORMATS: dict[str, Format] = {"coarsewsd": coarsewsd, "senseval": senseval, "spreadsheet": spreadsheet}


def format_of(file: TextFile) -> str:
    return next(name for name, format in FORMATS.items() if format.recognise(file))


def with_target(instance: Instance) -> Instance:
    """`art.n` and `serve-v` are the noun art and the verb serve."""
    return instance._replace(word=headword(instance.word), pos=named(instance.pos) or split_item(instance.word)[1])


def read_instances(path: Location, encoding: str | None = None) -> list[Instance]:
    instances = []
    with open_text(path, encoding) as file:
        for instance in FORMATS[format_of(file)].read(file):
            try:
                instance = with_target(instance)
            except UsageError as error:
                raise InputError(f"the instance {instance.id!r}: {error}") from error
            if instance.start == instance.end:
                raise InputError(f"the instance {instance.id!r} has an empty target.")
            instances.append(instance._replace(senses=list(map(visible, instance.senses))))
        if not instances:
            raise InputError("has no instances. See docs/formats.md for the forms of labelled data.")
    return instances
