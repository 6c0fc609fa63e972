"""Commands that search the corpora."""

import shutil
from collections.abc import Iterable
from functools import partial
from typing import Annotated

from topicsig.cli.common import Csv, Encoding, Field, Json, Method, SenseName, argument, option, workspace
from topicsig.cli.output import clip, or_note, pad, print_table, safe, show
from topicsig.errors import UsageError
from topicsig.files.output import Row

Term = Annotated[
    str, argument("A Chinese term in either script, with | for or and * for any; or an English word.", "TERM")
]
Corpora = Annotated[list[str] | None, option("Only this corpus. Repeat for several.", metavar="NAME")]
Where = Annotated[
    list[str] | None,
    option("Only documents with such a field: genre=news, date=2019..2020-06, year>=2000. Repeats.", metavar="F=V"),
]
Compounds = Annotated[bool, option("Also find longer words that hold the term.", "--compounds")]
_NO_MATCH = "No passage matches. --compounds also looks inside longer words."
_SOURCE = 27  # columns


def _source(row: Row) -> str:
    return safe(row["source"]).rpartition("/")[2]


def _print_line(row: Row, width: int | None) -> None:
    fitting = max(12, (shutil.get_terminal_size((110, 0)).columns - _SOURCE - 11) // 2)
    side = fitting if width is None else width * (1 if row["match"].isascii() and not row["corpus"] else 2)
    right = safe(f"{row['match']} {row['right'].lstrip()}")
    right = right if width is not None else clip(right, side + 8)
    left = clip(safe(row["left"].rstrip()), side, keep_end=True)
    print(pad(left, side, right=True), pad(right, side + 8), clip(_source(row), _SOURCE, keep_end=True))


def _print_passage(row: Row) -> None:
    fields = (f"{name}={value}" for name, value in (row["fields"] or {}).items())
    text = f"{row['before'] or ''}{row['left']}【{row['match']}】{row['right']}{row['after'] or ''}"
    print(safe("  ".join([row["source"], *fields])), safe(text), "", sep="\n")


def print_concordance(rows: Iterable[Row], width: int | None = None, whole: bool = False) -> None:
    sense = None
    for row in rows:
        if row["sense"] != sense:
            print(f"{'' if sense is None else chr(10)}{safe(sense := row['sense'])}")
        if whole:
            _print_passage(row)
        else:
            _print_line(row, width)
        if row["gloss"]:
            print(f"    {safe(row['gloss'])}")


def contexts(
    term: Term,
    sense: SenseName = None,
    corpus: Corpora = None,
    where: Where = None,
    limit: Annotated[int, option("Lines to show, for each sense. 0 is all.", min=0, max=2**40, metavar="N")] = 20,
    sort: Annotated[str | None, option("By the neighbours on one side.", metavar="left|right")] = None,
    width: Annotated[int | None, option("Characters on each side.", min=0, max=10_000, metavar="N")] = None,
    around: Annotated[
        int | None, option("Show each whole passage, with N more before and after it.", min=0, metavar="N")
    ] = None,
    plain: Annotated[bool, option("The plain sample, with its names and repeats, and not ranked.", "--plain")] = False,
    count: Annotated[bool, option("Only count the passages and the hits.", "--count")] = False,
    by: Annotated[str | None, option("Count by a field, or by date:year or date:month.", metavar="FIELD")] = None,
    by_sense: Annotated[bool, option("Count each sense, corpus by corpus.", "--by-sense")] = False,
    compounds: Compounds = False,
    near: Annotated[list[str] | None, option("Require this word nearby. Repeats.", metavar="WORD")] = None,
    without: Annotated[list[str] | None, option("Exclude this word nearby. Repeats.", metavar="WORD")] = None,
    window: Annotated[int, option("How near, in words.", min=1, metavar="N")] = 10,
    seed: Annotated[int | None, option("Draw another sample.", metavar="N")] = None,
    gloss: Annotated[bool, option("Add a word-by-word English gloss.", "--gloss")] = False,
    file: Annotated[
        list[str] | None, option("Show an English word's sentences in this file or folder. Repeats.", metavar="PATH")
    ] = None,
    field: Field = None,
    encoding: Encoding = None,
    method: Method = None,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Show a concordance: a line for each occurrence. A sense's best lines come first.

    Example: topicsig contexts 鹤 --near 湿地 --sort right --gloss
    """
    from topicsig.corpus.contexts import Filters

    filters = Filters(corpus or (), compounds, near or (), without or (), window, seed=seed, where=where or ())
    table = partial(print_concordance, width=width, whole=around is not None)
    if file and (filters != Filters() or count or by or by_sense or around or gloss or plain):
        raise UsageError("--file goes only with --sense, --limit, --sort, --width, --field, --encoding and --method.")
    with workspace() as opened:
        if file:
            sentences = opened.english_contexts(
                term,
                file,
                sense=sense,
                limit=limit,
                sort=sort,
                width=width,
                encoding=encoding,
                field=field,
                method=method,
            )
            show(or_note(sentences, "No sentence has the word in such a sense."), json, csv, table)
        elif count or by or by_sense:
            counts = opened.count_contexts(
                term, sense=sense, by_sense=by_sense, by=by, plain=plain, filters=filters, method=method
            )
            show(counts, json, csv)
        else:
            found = opened.contexts(
                term,
                sense=sense,
                limit=limit,
                sort=sort,
                width=width,
                around=around or 0,
                plain=plain,
                gloss=gloss,
                filters=filters,
                method=method,
            )
            show(or_note(found, _NO_MATCH), json, csv, table)


def collocations(
    term: Term,
    sense: SenseName = None,
    corpus: Corpora = None,
    where: Where = None,
    limit: Annotated[int, option("Words to show, for each sense. 0 is all.", min=0, max=2**40, metavar="N")] = 20,
    window: Annotated[int, option("Words on each side.", min=1, metavar="N")] = 5,
    compounds: Compounds = False,
    method: Method = None,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Show the words that stand near a term or a sense, by logDice. Counts are of passages.

    Example: topicsig collocations interest --sense money
    """
    from topicsig.corpus.contexts import Filters

    filters = Filters(corpus or (), compounds, where=where or ())
    columns = "sense word score count frequency gloss"
    with workspace() as opened:
        found = opened.collocations(term, sense=sense, limit=limit, span=window, filters=filters, method=method)
        show(or_note(found, _NO_MATCH), json, csv, partial(print_table, columns=columns.split()))
