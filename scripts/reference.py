"""Write docs/commands.md and docs/library.md's reference from the code. A test fails when they are out of date."""

import inspect
import re
from pathlib import Path

import typer

import topicsig
from topicsig.cli import app

DOCS = Path(__file__).parent.parent / "docs"
MARK = "<!-- Written by scripts/reference.py from here on. -->\n"


def _commands(command, path):
    if not hasattr(command, "commands"):
        yield path, command
    for name, below in getattr(command, "commands", {}).items():
        yield from _commands(below, f"{path} {name}")


def commands():
    for path, command in _commands(typer.main.get_command(app), "topicsig"):
        about, _, example = inspect.cleandoc(command.help).partition("\n\nExample: ")
        yield f"\n## `{path}`\n\n{about}\n"
        if example:
            yield f"\n    {example}\n"
        if command.params:
            yield "\n| | |\n| --- | --- |\n"
        for each in command.params:
            name = (
                each.metavar if each.param_type_name == "argument" else f"{each.opts[0]} {each.metavar or ''}".strip()
            )
            yield f"| `{name}` | {each.help}{f' Default: `{each.default}`.' if each.default else ''} |\n"


def library():
    for owner in topicsig.Workspace, topicsig.Tagger:
        yield f"\n### `{owner.__name__}`\n"
        for name, method in inspect.getmembers(owner, inspect.isfunction):
            if not (name.startswith("_") or inspect.getdoc(method).startswith("For the package's own")):
                signature = inspect.signature(method)
                bare = [each.replace(annotation=each.empty) for each in list(signature.parameters.values())[1:]]
                about = re.sub(r"\s+", " ", inspect.getdoc(method))
                yield f"\n- `{name}{inspect.Signature(bare)}`\n  {about}"
        yield "\n"


def pages():
    for name, make in ("commands.md", commands), ("library.md", library):
        yield DOCS / name, (DOCS / name).read_text("utf-8").partition(MARK)[0] + MARK + "".join(make())


if __name__ == "__main__":
    for path, text in pages():
        path.write_text(text, "utf-8")
