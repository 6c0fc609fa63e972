"""The demonstration, and the web page."""

import os
from typing import Annotated

from topicsig.cli.common import Json, option, workspace
from topicsig.cli.concordance import print_concordance
from topicsig.cli.lexicon import print_senses
from topicsig.cli.output import TerminalProgress, complain, print_table, show
from topicsig.support import extras


def demo(json: Json = False) -> None:
    """Do the whole job on a month of the People's Daily, in a workspace of its own."""
    from topicsig import demo
    from topicsig.settings import Settings

    tables = {"senses": print_senses, "contexts": print_concordance}
    name = f"{Settings.from_environment().workspace[:58]}_demo"
    with workspace(workspace=name) as opened:
        for number, step in enumerate(demo.steps(opened), 1):
            TerminalProgress().clear()
            if not json:
                print(f"{number}. {step.title}\n   $ topicsig {step.command}\n")
            show(
                [{"step": step.name, **row} for row in step.rows] if json else step.rows,
                json,
                table=tables.get(step.name, print_table),
            )
            if not json:
                print()
    complain("Next", f'TOPICSIG_WORKSPACE={name} topicsig disambiguate --all "Your own sentence."')


def serve(
    host: Annotated[
        str, option("Any address but loopback needs a token in TOPICSIG_TOKEN.", metavar="ADDRESS")
    ] = "127.0.0.1",
    port: Annotated[int, option("0 takes a free one.", min=0, max=65535, metavar="N")] = 8000,
) -> None:
    """Serve the web page and its JSON API.

    Example: topicsig serve --port 8080
    """
    extras.require("web", "fastapi", "uvicorn")
    from topicsig.web.server import run

    with workspace() as opened:
        run(opened, host, port, os.environ.get("TOPICSIG_TOKEN", "").strip(), lambda url: complain("Serving", url))
