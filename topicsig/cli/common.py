"""What the commands share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from topicsig.cli.output import TerminalProgress, print_table, show
from topicsig.errors import PartialError, UsageError
from topicsig.files.output import Row

if TYPE_CHECKING:
    from topicsig.workspace import Workspace


def option(help: str, *names: str, metavar: str | None = None, **more: Any) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, **more)


def argument(help: str, metavar: str | None = None) -> Any:
    return typer.Argument(help=help, metavar=metavar)


Json = Annotated[bool, option("Print JSON Lines.", "--json")]
Csv = Annotated[bool, option("Print CSV.", "--csv")]
Encoding = Annotated[str | None, option("The files' encoding, where it is not found rightly.", metavar="E")]
Field = Annotated[str | None, option("The column, field or path that holds each record's text.", metavar="NAME")]
Method = Annotated[str | None, option("Use the models of this method, not those in use.", metavar="M")]
Word = Annotated[str, argument("An English word or phrase, or a Chinese word.", "WORD")]
SenseName = Annotated[str | None, option("Only this sense.", "--sense", metavar="S")]
Gold = Annotated[list[str], argument("Senseval or all-words XML, CoarseWSD folders or spreadsheets.", "GOLD...")]
Key = Annotated[str | None, option("A key file with the answers.", metavar="FILE")]
Seed = Annotated[int, option("For the folds and the resampling.", min=0, max=2**63 - 1, show_default=True, metavar="N")]
MinConfidence = Annotated[float, option("Give no sense below this confidence, from 0 to 1.", min=0, max=1, metavar="P")]
Encoders = Annotated[
    list[str] | None,
    option(
        "encoder: a Hugging Face name or a folder for the role masked, english, multilingual or chinese.",
        "--encoder",
        metavar="ROLE=NAME",
    ),
]
All = Annotated[bool, option("Every noun, verb, adjective and adverb, with WordNet's senses.", "--all")]
Workers = Annotated[int | None, option("Processes. By default, chosen for the cores and the job.", metavar="N")]
Yes = Annotated[bool, option("Do not ask first.", "--yes", "-y")]


@contextmanager
def workspace(**overrides: Any) -> Iterator[Workspace]:
    from topicsig.workspace import Workspace

    progress = TerminalProgress()
    try:
        with Workspace(progress=progress, **overrides) as opened:
            yield opened
    finally:
        progress.clear()


def report(job: Callable[[], Any], json: bool, table: Callable[[Iterable[Row]], None] = print_table) -> None:
    """Show what a job did, even where it could not do everything."""

    def print_result(result: Any) -> None:
        TerminalProgress().clear()
        show(result if isinstance(result, list) else [result], json, table=table)

    try:
        print_result(job())
    except PartialError as error:
        print_result(error.result)
        raise


def confirm(question: str, yes: bool) -> None:
    if not yes:
        typer.confirm(f"{question} (--yes skips this question)", abort=True, err=True)


def encoder_roles(given: list[str] | None) -> dict[str, str]:
    if not all("=" in pair for pair in given or ()):
        raise UsageError("--encoder takes ROLE=NAME, such as masked=google-bert/bert-base-uncased.")
    return dict(pair.split("=", 1) for pair in given or ())
