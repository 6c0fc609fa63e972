"""All-words data in the format of Raganato, Camacho-Collados and Navigli (2017), and scores on it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from topicsig.errors import InputError
from topicsig.evaluation import scores
from topicsig.evaluation.report import Evaluation
from topicsig.evaluation.scores import Judged
from topicsig.files.folders import is_named_file
from topicsig.files.text import Location, open_text
from topicsig.language.classes import CLASSES, PARTS_OF_SPEECH, class_of
from topicsig.support.grouping import grouped_by
from topicsig.text.occurrences import Instance

_SURE = 0.9


def recognise(path: Any) -> bool:
    if not isinstance(path, str | Path) or not is_named_file(path):
        return False
    with open_text(path, "utf-8") as file:
        return bool(
            re.search(
                rb"<corpus\b.*<text\b.*<sentence\b.*<(wf|instance)\b[^>]* lemma=", file.sample[:20_000], re.DOTALL
            )
        )


def read_keys(path: Location, encoding: str | None = None) -> dict[str, list[str]]:
    """Lines of `instance key...`."""
    keys: dict[str, list[str]] = {}
    with open_text(path, encoding) as file:
        for number, line in enumerate(file.rows(), 1):
            name, *senses = line.split() or [""]
            if name and not senses:
                raise InputError(f"line {number} is not like `instance key...`.")
            if name:
                keys[name] = list(dict.fromkeys([*keys.get(name, ()), *senses]))
    return keys


def key_beside(path: Location) -> Path:
    key = Path(path).with_name(Path(path).name.replace(".data.xml", ".gold.key.txt"))
    if key == Path(path) or not key.exists():
        raise InputError(f"{path}: has no .gold.key.txt beside it. Give the key file with --key.")
    return key


def read(path: Location, encoding: str | None = None) -> list[Instance]:
    """An instance's text is its whole document, with spaces between the words and a blank line after each sentence."""
    instances = []
    with open_text(path, encoding) as file:
        if "<!ENTITY" in file.head:
            raise InputError("declares XML entities. Remove them.")
        try:
            corpus = ElementTree.fromstring(file.read().lstrip())
        except ElementTree.ParseError as error:
            raise InputError(f"is damaged or cut short ({error}).") from error
    for document in corpus.iter("text"):
        pieces, size, found = [], 0, []
        for sentence in document.iter("sentence"):
            for word in sentence:
                form = (word.text or "").replace("_", " ").strip()
                if word.tag == "instance" and form:
                    found.append((word.attrib, size, size + len(form)))
                pieces.append(f"{form} ")
                size += len(form) + 1
            pieces.append("\n\n")
            size += 2
        text = "".join(pieces)
        for given, start, end in found:
            lemma = given.get("lemma", "").replace("_", " ").lower()
            pos = CLASSES[class_of(given.get("pos", ""))]
            instances.append(Instance(lemma, text, start, end, (), given.get("id", ""), lemma, pos=pos))
    return instances


def _source(instance: Instance) -> str:
    """`senseval2` of `senseval2.d000.s000.t000`."""
    return instance.id.partition(".")[0] if instance.id.count(".") > 2 else ""


@dataclass(frozen=True)
class AllWordsEvaluation(Evaluation):
    first_senses: Mapping[str, bool] = field(default_factory=dict)  # by id: whether WordNet's first sense is right

    def _row(self, name: str, judged: Sequence[Judged]) -> dict[str, Any]:
        row = scores.score(name, [judged], self.settings["seed"])._asdict()
        del row["macro_f1"]
        precision, recall = row["precision"], row["recall"]
        first = sum(self.first_senses[each.instance.id] for each in judged) / len(judged) if self.first_senses else None
        return row | {"baseline": first, "f1": 2 * precision * recall / (precision + recall) if recall else 0.0}

    def rows(self) -> list[dict[str, Any]]:
        """A row for each part of speech and each source, and then one for `ALL`."""
        by_pos = grouped_by(self.judged, lambda judged: judged.instance.pos)
        groups = {pos: by_pos[pos] for pos in PARTS_OF_SPEECH if pos in by_pos}
        groups |= grouped_by(self.judged, lambda judged: _source(judged.instance))
        sure = [judged.credit for judged in self.judged if judged.answer and judged.confidence > _SURE]
        overall = self._row("ALL", self.judged) | {
            "calibration_error": scores.calibration_error(self.judged),
            "accuracy_when_sure": sum(sure) / len(sure) if sure else None,
            "settings": self.settings,
        }
        return [*(self._row(name, group) for name, group in groups.items() if name), overall]

    def answer_lines(self) -> Iterator[str]:
        return (f"{each.instance.id} {' '.join(each.answer)}\n" for each in self.judged if each.answer)
