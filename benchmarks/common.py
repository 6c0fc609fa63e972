"""What the benchmarks share."""

import gc

from topicsig import Workspace

gc.set_threshold(200_000, 50, 50)  # as the command line does


def open_workspace(name, **settings):
    return Workspace(workspace=name, **settings)


def markdown(rows):
    """A table. A number that is not whole is a share, and is shown as a percentage."""
    rows = list(rows)
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, ["---"] * len(columns), *([row.get(column, "") for column in columns] for row in rows)]
    return "".join(
        "| " + " | ".join(f"{100 * c:.1f}" if isinstance(c, float) else str(c) for c in line) + " |\n" for line in lines
    )
