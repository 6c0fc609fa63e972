"""Commands on corpora."""

from collections.abc import Iterable
from typing import Annotated

from topicsig.cli.common import Encoding, Field, Json, Workers, Yes, argument, confirm, option, report, workspace
from topicsig.cli.output import complain, print_table, show
from topicsig.errors import PartialError
from topicsig.files.output import Row


def ingest(
    paths: Annotated[list[str], argument("Files, folders, or - for standard input.", "PATH...")],
    corpus: Annotated[str, option("The corpus to add to.", metavar="NAME")] = "main",
    encoding: Encoding = None,
    format: Annotated[
        str | None, option("Where it is not recognised rightly, such as lines. A wrong name lists all.", metavar="F")
    ] = None,
    field: Field = None,
    skip_bad_bytes: Annotated[bool, option("Take the sound passages of a damaged file.", "--skip-bad-bytes")] = False,
    replace: Annotated[
        bool, option("Take a changed file even if it now gives less text, or none.", "--replace")
    ] = False,
    segmenter: Annotated[str | None, option("For a new corpus: rjieba (the default) or jieba.", metavar="NAME")] = None,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Add Chinese text to a corpus. Run it again to resume, or to take changed files.

    Example: topicsig ingest zhwiki.xml.bz2 --corpus wikipedia
    """
    with workspace() as opened:
        report(
            lambda: opened.ingest(
                paths,
                corpus,
                format=format,
                encoding=encoding,
                field=field,
                skip_bad_bytes=skip_bad_bytes,
                replace=replace,
                segmenter=segmenter,
                workers=workers,
            ),
            json,
        )


def corpora_list(json: Json = False) -> None:
    """List the corpora and their sizes."""
    with workspace() as opened:
        show(summaries := opened.corpora(), json)
    if not summaries:
        complain("Note", "There is no corpus yet. Run: topicsig ingest PATH")


def corpora_remove(name: Annotated[str, argument("The corpus.", "NAME")], yes: Yes = False, json: Json = False) -> None:
    """Delete a corpus from this workspace. Models go on tagging, without its passages as examples."""
    with workspace() as opened:
        for summary in (found := [summary for summary in opened.corpora() if summary.corpus == name]):
            confirm(f"Delete {name!r} and its {summary.passages:,} passages from {opened.settings.workspace!r}?", yes)
        opened.remove_corpus(name)
        show(found, json)


def status(json: Json = False) -> None:
    """Show what is stored, and whether the index and the store agree."""

    def upright(rows: Iterable[Row]) -> None:
        print_table({"what": name, "value": value} for row in rows for name, value in row.items() if name != "problems")

    with workspace() as opened:
        show([found := opened.status()], json, table=upright)
    if found.problems:
        raise PartialError(found.problems, found)


def repair(
    drop_unknown: Annotated[
        bool, option("Also delete this workspace's indexes that the store does not know.", "--drop-unknown")
    ] = False,
    accept_loss: Annotated[bool, option("Give up the passages that cannot be read again.", "--accept-loss")] = False,
    json: Json = False,
) -> None:
    """Read again the files whose passages the index has lost."""
    with workspace() as opened:
        report(lambda: opened.repair(drop_unknown=drop_unknown, accept_loss=accept_loss), json)


def harvest(
    words: Annotated[list[str], argument("English words.", "WORD...")],
    site: Annotated[str | None, option("A wiki's api.php. By default, Chinese Wikipedia's.", metavar="URL")] = None,
    corpus: Annotated[str, option("The corpus for the pages.", metavar="NAME")] = "harvest",
    below: Annotated[int, option("A sense with fewer contexts than this is thin.", min=1, metavar="N")] = 200,
    pages: Annotated[int, option("Pages for each translation.", min=1, max=10_000, metavar="N")] = 20,
    contact: Annotated[
        str | None, option("Your email or web address, which Wikimedia asks of programs.", metavar="ADDRESS")
    ] = None,
    json: Json = False,
) -> None:
    """Top up thin senses with pages from a MediaWiki site.

    Example: topicsig harvest bass --contact you@example.org
    """
    with workspace() as opened:
        report(lambda: opened.harvest(words, site=site, corpus=corpus, below=below, pages=pages, contact=contact), json)
