"""Commands on the stored labels."""

import sys
from collections import Counter
from typing import Annotated

from topicsig.cli.common import Json, SenseName, Yes, argument, confirm, option, workspace
from topicsig.cli.output import or_note, safe, show
from topicsig.files.output import write_csv

Words = Annotated[list[str] | None, argument("Only these words.", "[WORD]...")]
_NONE = "No labels are stored. Run: topicsig learn GOLD"


def labels_list(words: Words = None, json: Json = False) -> None:
    """Count the stored labels of each sense."""
    with workspace() as opened:
        counts = Counter((label.word, sense) for label in opened.labels(words or ()) for sense in label.senses)
    show(or_note(({"word": w, "sense": s, "labels": count} for (w, s), count in sorted(counts.items())), _NONE), json)


def labels_export(words: Words = None, json: Json = False) -> None:
    """Print the stored labels as CSV that `learn` reads.

    Example: topicsig labels export crane > crane.csv
    """
    with workspace() as opened:
        rows = [
            {"word": word, "pos": pos, "id": name, "sense": "|".join(senses)}
            | {"sentence": f"{text[:start]}<head>{text[start:end]}</head>{text[end:]}"}
            for word, text, start, end, senses, name, *_, pos in opened.labels(words or ())
        ]
    show(or_note(rows, _NONE), json, table=lambda rows: write_csv(rows, sys.stdout, clean=safe))


def labels_remove(
    word: Annotated[str, argument("A word with labels.", "WORD")],
    sense: SenseName = None,
    ids: Annotated[list[str] | None, option("Only the label with this id. Repeats.", "--id", metavar="ID")] = None,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Delete a word's labels, and learn it again from any that are left.

    Example: topicsig labels remove crane --sense bird
    """
    with workspace() as opened:
        confirm(f"Delete {'those' if sense or ids else 'all the'} labels of {word!r}?", yes)
        show([{"word": word, "removed": len(opened.remove_labels(word, sense=sense, ids=ids or ()))}], json)
