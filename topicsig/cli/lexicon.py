"""Commands on the lexicon and on senses."""

import sys
from collections.abc import Iterable
from typing import Annotated

from topicsig.cli.common import Csv, Encoding, Json, Word, argument, option, report, workspace
from topicsig.cli.output import or_note, print_table, show
from topicsig.errors import UsageError
from topicsig.files.output import Row

File = Annotated[str, argument("The file, or - for standard input.", "FILE")]
NoTrain = Annotated[bool, option("Do not train a trained word again. It has no answers until you do.", "--no-train")]


def lexicon_import(
    file: File,
    name: Annotated[
        str | None,
        option("Replace the dictionary of this name. By default, that of this file.", "--name", metavar="NAME"),
    ] = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Add CC-CEDICT, ECDICT, the Chinese Open Wordnet, your own two columns, or WordNet as a zip, a folder or WN-LMF.

    Example: topicsig lexicon import terms.csv
    """
    with workspace() as opened:
        show([opened.import_lexicon(file, encoding=encoding, name=name)], json)


def lexicon_download(
    mirror: Annotated[str | None, option("An address that has wordnet.zip and wn-data-cmn.tab.", metavar="URL")] = None,
    json: Json = False,
) -> None:
    """Fetch and import WordNet 3.0 and the Chinese Open Wordnet, about 13 MB."""
    with workspace() as opened:
        report(lambda: opened.download_lexicon(mirror=mirror), json)


def lexicon_lookup(
    term: Annotated[str, argument("Chinese in either script, or English.", "TERM")],
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Look up a word, in either direction.

    Example: topicsig lexicon lookup crane
    """

    def table(rows: Iterable[Row]) -> None:
        print_table(
            ({**row, "glosses": "; ".join(row["glosses"])} for row in rows),
            ["word", "traditional", "pinyin", "synset", "glosses"],
        )

    with workspace() as opened:
        show(or_note(opened.lookup(term), f"The lexicon has no entry for {term!r}."), json, csv, table)


def print_senses(rows: Iterable[Row]) -> None:
    def counted(row: Row) -> Row:
        return (
            {**row, "translations": [f"{term}({count:,})" for term, count in row["counts"].items()]}
            if row.get("counts")
            else row
        )

    print_table(
        map(counted, rows), ["word", "sense", "pos", "contexts", "translations", "hints", "prior", "gloss", "synset"]
    )


def senses_show(word: Word, json: Json = False) -> None:
    """Show a word's senses, and each translation's number of contexts.

    Example: topicsig senses show crane
    """
    with workspace() as opened:
        show(opened.count_senses(opened.senses(word)), json, table=print_senses)


def senses_propose(
    word: Word,
    source: Annotated[
        str,
        option(
            "lexicon groups synsets, or with no WordNet translations; dictionary always groups translations; "
            "wordnet gives a sense for each synset.",
            metavar="NAME",
        ),
    ] = "lexicon",
    json: Json = False,
) -> None:
    """Propose senses for a word. They never replace senses of your own.

    Example: topicsig senses propose tank
    """
    with workspace() as opened:
        show(opened.count_senses(opened.propose_senses(word, source=source)), json, table=print_senses)


def senses_import(file: File, encoding: Encoding = None, no_train: NoTrain = False, json: Json = False) -> None:
    """Replace the senses of the words in a file of word, sense and translations. Trained words are trained again.

    Example: topicsig senses import senses.tsv
    """
    with workspace() as opened:
        report(lambda: opened.import_senses(file, encoding=encoding, train=not no_train), json, print_senses)


def senses_export(
    words: Annotated[list[str] | None, argument("Only these words.", "[WORD]...")] = None,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Print senses as a file that `senses import` reads.

    Example: topicsig senses export tank > senses.tsv
    """
    from topicsig.files.output import write_csv

    with workspace() as opened:
        senses = opened.senses(words or ())
    rows = [sense.row() for sense in senses]
    used = [column for column in (rows or [{}])[0] if json or any(row[column] for row in rows)]
    kept = or_note(({column: row[column] for column in used} for row in rows), "No word has senses yet.")
    show(kept, json, csv, lambda rows: write_csv(rows, sys.stdout, "\t"))


def senses_merge(
    word: Word,
    senses: Annotated[list[str], argument("Two senses or more.", "SENSE...")],
    into: Annotated[str, option("The merged sense's name. By default, the first one's.", metavar="NAME")] = "",
    no_train: NoTrain = False,
    json: Json = False,
) -> None:
    """Make several senses one.

    Example: topicsig senses merge tank fuel fish --into tank%container
    """
    with workspace() as opened:
        show(opened.merge_senses(word, senses, into, train=not no_train), json, table=print_senses)


def senses_rename(
    word: Word,
    sense: Annotated[str, argument("Its name now.", "SENSE")],
    name: Annotated[str, argument("Its new name.", "NAME")],
    json: Json = False,
) -> None:
    """Rename a sense.

    Example: topicsig senses rename tank military tank%vehicle
    """
    with workspace() as opened:
        show(opened.rename_sense(word, sense, name), json, table=print_senses)


def senses_drop(
    word: Word,
    senses: Annotated[list[str] | None, argument("The senses to remove.", "[SENSE]...")] = None,
    every: Annotated[bool, option("Remove all the word's senses.", "--all")] = False,
    no_train: NoTrain = False,
    json: Json = False,
) -> None:
    """Remove senses of a word.

    Example: topicsig senses drop tank fish
    """
    if bool(senses) == every:
        raise UsageError("Name the senses to drop, or give --all.")
    with workspace() as opened:
        names = senses or [each.sense for each in opened.senses(word)]
        show(opened.drop_senses(word, names, train=not no_train), json, table=print_senses)


def senses_restore(word: Word, no_train: NoTrain = False, json: Json = False) -> None:
    """Undo the last change to a word's senses.

    Example: topicsig senses restore tank
    """
    with workspace() as opened:
        show(opened.restore_senses(word, train=not no_train), json, table=print_senses)
