"""Niu, Ji and Tan's Table 2 and Figure 1, from the trials of `naive-bayes`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from topicsig.errors import UsageError
from topicsig.files.output import Kind, replacing
from topicsig.files.text import Location
from topicsig.methods.naive_bayes import WINDOWS, Trial, best
from topicsig.methods.training_data import FEATURE_SETS
from topicsig.support import extras
from topicsig.support.grouping import by_word


def _mean(trials: Sequence[Trial]) -> float:
    return sum(trial.accuracy * trial.instances for trial in trials) / sum(trial.instances for trial in trials)


def table(trials: Sequence[Trial]) -> list[dict[str, Any]]:
    """Each word's accuracy under each feature set at its best window, and the mean over instances."""
    chosen = {
        word: {name: best([trial for trial in own if trial.feature_set == name]) for name in FEATURE_SETS}
        for word, own in by_word(trials).items()
    }
    rows: list[dict[str, Any]] = []
    for word, sets in chosen.items():
        rows.append({"word": word})
        for name, trial in sets.items():
            rows[-1] |= {name: trial.accuracy, f"{name}_window": trial.window}
    return [*rows, {"word": "ALL"} | {name: _mean([sets[name] for sets in chosen.values()]) for name in FEATURE_SETS}]


def _is_plot(path: Path) -> bool:
    with path.open("rb") as file:
        return b"Matplotlib" in file.read(2000)  # it signs both formats


def plot(trials: Sequence[Trial], path: Location) -> None:
    """Accuracy by window, a line for each feature set."""
    if Path(path).suffix.lower() not in (".png", ".svg"):
        raise UsageError("The plot's name must end in .png or .svg.")
    extras.require("plot", "matplotlib")
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    for name, marker in zip(FEATURE_SETS, "os^D", strict=True):
        means = [_mean([t for t in trials if (t.feature_set, t.window) == (name, window)]) for window in WINDOWS]
        axes.plot(list(map(str, WINDOWS)), [100 * mean for mean in means], marker=marker, label=name)
    axes.set(xlabel="Topical window (words on each side)", ylabel="Cross-validated accuracy (%)")
    axes.grid(alpha=0.3)
    axes.legend(title="Feature set")
    with replacing(path, Kind("a plot", _is_plot)) as draft:
        figure.savefig(draft, dpi=150)
