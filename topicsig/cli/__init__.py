"""The command line. Commands parse, call the library and print; they import what they use when they run."""

import gc
import os
import sys
from collections.abc import Callable

import typer

from topicsig.cli import concordance, corpus, labels, lexicon, models, scoring, serving
from topicsig.cli.output import complain
from topicsig.errors import PartialError, TopicsigError, UsageError
from topicsig.support.processes import collect_garbage_rarely


def _group(help: str) -> typer.Typer:
    # Plain help keeps rich, which is slow to import, out of `--help`.
    return typer.Typer(
        help=help, no_args_is_help=True, rich_markup_mode=None, add_completion=False, pretty_exceptions_enable=False
    )


app = _group("Tell which sense of an English word a text uses, by learning from Chinese corpora. Try: topicsig demo")
COMMANDS: list[Callable[..., None]] = [
    serving.demo,
    corpus.ingest,
    corpus.status,
    corpus.repair,
    concordance.contexts,
    concordance.collocations,
    corpus.harvest,
    models.train,
    models.learn,
    models.signature,
    models.disambiguate,
    scoring.evaluate,
    scoring.feature_sets,
    models.export,
    serving.serve,
]
GROUPS: dict[str, tuple[str, list[Callable[..., None]]]] = {
    "corpora": ("List and remove corpora.", [corpus.corpora_list, corpus.corpora_remove]),
    "lexicon": (
        "Import and search dictionaries.",
        [lexicon.lexicon_download, lexicon.lexicon_import, lexicon.lexicon_lookup],
    ),
    "senses": (
        "Show, propose and correct the senses of words.",
        [
            lexicon.senses_show,
            lexicon.senses_propose,
            lexicon.senses_import,
            lexicon.senses_export,
            lexicon.senses_merge,
            lexicon.senses_rename,
            lexicon.senses_drop,
            lexicon.senses_restore,
        ],
    ),
    "labels": ("List, export and remove labels.", [labels.labels_list, labels.labels_export, labels.labels_remove]),
    "models": ("List and remove trained models.", [models.models_list, models.models_remove]),
}
for command in COMMANDS:
    app.command()(command)
for name, (about, commands) in GROUPS.items():
    app.add_typer(group := _group(about), name=name)
    for command in commands:
        group.command(command.__name__.removeprefix(f"{name}_"))(command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"topicsig {version('topicsig')}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(False, "--version", help="Show the version.", callback=_show_version, is_eager=True),
) -> None:
    pass


def main() -> None:
    collect_garbage_rarely()
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="topicsig")
    except TopicsigError as error:
        for problem in error.problems if isinstance(error, PartialError) else [str(error)]:
            complain("Error", problem)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        complain("Error", "There is not enough memory for this. Split the input, or use fewer --workers.")
        sys.exit(1)
    except OSError as error:
        complain("Error", f"{error.strerror or error}: {error.filename or 'check the disk and the output'}.")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python fails again, flushing it
        sys.exit(1)
    finally:
        if "torch" not in sys.modules:  # its extensions print a report of leaks if their objects are not collected
            gc.freeze()  # collecting at exit would take a tenth of a short command's time
