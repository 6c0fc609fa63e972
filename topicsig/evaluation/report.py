"""The result of an evaluation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from topicsig.evaluation import scores
from topicsig.evaluation.keys import answer_lines, is_answer_file
from topicsig.evaluation.scores import Comparison, Judged
from topicsig.files.output import Kind, replacing
from topicsig.files.text import Location
from topicsig.support.grouping import grouped_by


@dataclass(frozen=True)
class Evaluation:
    judged: Sequence[Judged]
    settings: Mapping[str, Any]  # all that is needed to repeat it
    models: Mapping[str, Mapping[str, Any]]  # each word's method and its settings
    inputs: Sequence[Location] = ()  # the key and the other files that it read, which are never written over

    def rows(self) -> list[dict[str, Any]]:
        """A row for each word in each part of speech, and then one for `ALL`."""
        groups = grouped_by(self.judged, lambda judged: f"{judged.instance.word}\0{judged.instance.pos}")
        seed = self.settings["seed"]
        rows: list[dict[str, Any]] = [
            scores.score(word, [group], seed)._asdict() | {"pos": pos or None, "settings": self.models.get(word, {})}
            for target, group in groups.items()
            for word, pos in [target.split("\0")]
        ]
        overall = scores.score("ALL", list(groups.values()), seed)._asdict()
        overall["mean_accuracy"] = sum(row["accuracy"] for row in rows) / len(rows)
        overall["calibration_error"] = scores.calibration_error(self.judged)
        return [*rows, overall | {"settings": self.settings}]

    @property
    def overall(self) -> dict[str, Any]:
        return self.rows()[-1]

    def confusion(self) -> list[dict[str, Any]]:
        return scores.confusion(self.judged)

    def errors(self) -> Iterator[dict[str, Any]]:
        for judged in self.judged:
            if judged.credit < 1 - 1e-9:
                word, text, start, end, senses, identifier, *_ = judged.instance
                context = {
                    "left": text[max(0, start - 80) : start],
                    "match": text[start:end],
                    "right": text[end : end + 80],
                }
                yield {"word": word, "id": identifier, "gold": list(senses), "sense": judged.sense, **context}

    def compare(self, other: Evaluation) -> Comparison:
        """A paired test against another evaluation of the same instances."""
        return scores.compare(self.judged, other.judged, self.settings["seed"])

    def answer_lines(self) -> Iterator[str]:
        return answer_lines((j.instance.item, j.instance.id, j.answer) for j in self.judged)

    def write_answers(self, path: Location) -> None:
        """In the format of the key."""
        ids = {judged.instance.id.replace(" ", "_") for judged in self.judged}

        def is_old_answers(file: Path) -> bool:
            return (
                not file.name.endswith((".key", ".key.txt"))
                and not any(Path(i).exists() and file.samefile(i) for i in self.inputs)
                and is_answer_file(file, ids)
            )

        with replacing(path, Kind("an earlier file of answers", is_old_answers)) as draft:
            draft.write_text("".join(self.answer_lines()), "utf-8")
