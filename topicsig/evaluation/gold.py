"""Gold data: files and folders of labelled instances, joined with their key."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

from topicsig.errors import InputError
from topicsig.evaluation.formats import FORMATS, format_of, read_instances, spreadsheet, with_target
from topicsig.evaluation.keys import Key, Line, is_answer_file, match, read_key
from topicsig.files.folders import walk
from topicsig.files.text import Location, TextFile, open_text
from topicsig.text.occurrences import Instance
from topicsig.text.parts import parts

Warn = Callable[[str], None]
Gold = Location | Iterable[Location | Instance]


def _files(path: Location, split: str, encoding: str | None) -> Iterator[str]:
    """A file named outright is read. In a folder, only those that look like labelled data of this split."""
    for name, clutter in walk(path):
        if name == str(path):
            yield name
        elif not clutter and not name.endswith((".pdf", ".doc", ".docx", ".zip")):
            with open_text(name, encoding) as file:
                kind = format_of(file)
                headed = kind == "spreadsheet" and spreadsheet.has_header(file)
            if kind == "senseval" or headed or (kind == "coarsewsd" and name.endswith(f"{split}.data.txt")):
                yield name


def read_gold(gold: Gold, split: str, encoding: str | None = None) -> list[Instance]:
    instances: list[Instance] = []
    for path in [gold] if isinstance(gold, str | PathLike) else gold:
        if isinstance(path, Instance):
            senses = [path.senses] if isinstance(path.senses, str) else path.senses
            identifier, item = path.id or str(len(instances)), path.item or path.word
            instances.append(with_target(path)._replace(senses=senses, id=identifier, item=item))
            continue
        if not (names := list(_files(path, split, encoding))):
            raise InputError(f"{path}: holds no labelled data. See docs/formats.md for its forms.")
        instances += (instance for name in names for instance in read_instances(name, encoding))
    return instances


def _some(keys: Iterable[Key]) -> str:
    return ", ".join(identifier for _, identifier in sorted(keys)[:5])


def lines_of(instances: Sequence[Instance], lines: Mapping[Key, Line], name: str, warn: Warn) -> list[Line | None]:
    """Each instance's line in a key or an answer file. Lines that match none are reported."""
    matched = match(instances, lines)
    strays = {line[:2] for line in lines.values()} - {line[:2] for line in matched if line}
    if strays and len(strays) == len(lines):
        raise InputError(
            f"No id in {name} matches an instance (such as {_some(strays)}). Check that they belong together."
        )
    if strays:
        warn(f"{len(strays):,} ids in {name} match no instance, and are not scored: {_some(strays)}.")
    return matched


def mend_labels(instances: list[Instance], warn: Warn) -> list[Instance]:
    """Mend a rare label that is a commoner one, but whose word has lost its first letters, such as `orse%animal`."""
    counts = Counter((instance.word, sense) for instance in instances for sense in instance.senses)
    mended = {}
    for word, sense in counts:
        lemma, percent, rest = sense.partition("%")
        whole = f"{word}%{rest}"
        if percent and lemma != word and word.endswith(lemma) and counts.get((word, whole), 0) > counts[word, sense]:
            mended[word, sense] = whole
            warn(f"Read the label {sense!r} as {whole!r} ({counts[word, sense]} times).")
    return (
        [i._replace(senses=[mended.get((i.word, s), s) for s in i.senses]) for i in instances] if mended else instances
    )


def load(gold: Gold, split: str, key: Location | None, encoding: str | None, warn: Warn) -> list[Instance]:
    """The instances that have answers. A key's answers, and its spelling of ids, take the place of the files'."""
    instances = read_gold(gold, split, encoding)
    if key is not None:
        instances = [
            instance._replace(item=line.item, id=line.id, senses=list(line.senses)) if line else instance
            for instance, line in zip(
                instances, lines_of(instances, read_key(key, encoding), str(key), warn), strict=True
            )
        ]
    if not (kept := [instance for instance in instances if instance.senses]):
        raise InputError("No instance has an answer. Give the key file with --key.")
    if missing := [(instance.item, instance.id) for instance in instances if not instance.senses]:
        warn(f"{len(missing):,} instances have no answer, and are left out: {_some(missing)}.")
    return mend_labels(kept, warn)


def _is_running_text(file: TextFile) -> bool:
    """Of a file in a folder. CoarseWSD's test split and answers are not, nor are keys and lists of senses."""
    path = Path(file.name)
    if path.with_name("classes_map.txt").exists():
        return path.name == "train.data.txt"
    lists_senses = spreadsheet.has_header(file, ["sense"]) and not spreadsheet.has_header(file)
    return not (lists_senses or file.suffix == ".key" or (file.first_lines and is_answer_file(path, ())))


def unlabelled_text(paths: Iterable[Location], encoding: str | None) -> Iterator[tuple[str, bool]]:
    """Parts of text, each with whether its lines are contexts of their own. Labels in a file are not read as text."""
    for given, name in ((path, name) for path in paths for name, clutter in walk(path) if not clutter):
        with open_text(name, encoding) as file:
            if name != str(given) and not _is_running_text(file):
                continue
            kind = format_of(file)
            if kind == "senseval" or (kind == "spreadsheet" and spreadsheet.has_header(file)):
                yield ("\n".join(instance.text.replace("\n", " ") for instance in FORMATS[kind].read(file)), True)
            else:
                yield from ((part, kind == "coarsewsd") for part in parts(file.chunks(), kind == "coarsewsd"))
