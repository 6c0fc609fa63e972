"""Commands that make and use models."""

import sys
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Annotated, Any

from topicsig.cli.common import (
    All,
    Csv,
    Encoders,
    Encoding,
    Field,
    Json,
    Key,
    Method,
    MinConfidence,
    Seed,
    SenseName,
    Word,
    Workers,
    Yes,
    argument,
    confirm,
    encoder_roles,
    option,
    report,
    workspace,
)
from topicsig.cli.output import or_note, print_table, show
from topicsig.errors import UsageError
from topicsig.files.output import Row

Words = Annotated[list[str] | None, option("Only this word. Repeats.", "--word", metavar="WORD")]


def train(
    words: Annotated[list[str] | None, argument("English words or phrases, or Chinese words.", "[WORD]...")] = None,
    all: All = False,
    method: Annotated[str, option("topical, context-group or encoder.", metavar="M")] = "topical",
    adapt: Annotated[
        list[str] | None, option("Unlabelled text from your domain: a file or folder. Repeats.", metavar="PATH")
    ] = None,
    vocabulary: Annotated[
        str | None, option("Also train the words in this file, one on each line.", metavar="FILE")
    ] = None,
    top: Annotated[
        int, option("Also train the N commonest nouns whose senses compete.", min=0, metavar="N", show_default=False)
    ] = 0,
    cap: Annotated[
        int | None,
        option("Contexts for each translation (250); in context-group, for each sense (6,000).", metavar="N"),
    ] = None,
    window: Annotated[int | None, option("context-group: words in a context (100).", metavar="N")] = None,
    dimensions: Annotated[
        int | None, option("context-group: concepts that are dimensions (2,500).", metavar="N")
    ] = None,
    encoder: Encoders = None,
    encoding: Encoding = None,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Train words from the Chinese corpora, with no labels. A word with no senses gets proposed ones.

    Example: topicsig train tank crane --adapt my-texts/
    """
    from topicsig.methods.training_data import Options
    from topicsig.workspace.training import read_vocabulary

    if bool(words or vocabulary or top) == all:
        raise UsageError("Give a WORD, --vocabulary FILE or --top N; or else --all.")
    options = Options(cap, window, dimensions, encoders=encoder_roles(encoder))
    with workspace() as opened:
        if all:
            report(lambda: opened.train_all(method=method, adapt=adapt or (), encoding=encoding, options=options), json)
            return
        wanted = [*(words or ()), *(read_vocabulary(vocabulary, encoding) if vocabulary else ())]
        wanted += opened.ambiguous_nouns(top) if top else ()
        report(
            lambda: opened.train(
                wanted, method=method, adapt=adapt or (), encoding=encoding, options=options, workers=workers
            ),
            json,
        )


def learn(
    gold: Annotated[
        list[str] | None,
        argument("Senseval XML, CoarseWSD folders or spreadsheets. With none, the stored labels.", "[GOLD]..."),
    ] = None,
    method: Annotated[str, option("linear, naive-bayes or encoder.", metavar="M")] = "linear",
    key: Key = None,
    feature_set: Annotated[
        str, option("naive-bayes: A1, A2, B1, B2, or best by cross-validation.", metavar="SET")
    ] = "A1",
    window: Annotated[
        int | None, option("naive-bayes: the topical window. By default, by cross-validation.", max=50, metavar="N")
    ] = None,
    seed: Seed = 0,
    encoder: Encoders = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Store labelled examples of Chinese or English words, and learn those words from all their labels.

    Example: topicsig learn examples.csv
    """
    from topicsig.methods.training_data import Options

    options = Options(window=window, feature_set=feature_set, seed=seed, encoders=encoder_roles(encoder))
    with workspace() as opened:
        report(lambda: opened.learn(gold or None, method=method, key=key, encoding=encoding, options=options), json)


def signature(
    word: Word,
    sense: SenseName = None,
    top: Annotated[
        int | None, option("Concepts (20) or contexts (6,000) for each sense.", min=1, max=100_000, metavar="N")
    ] = None,
    method: Method = None,
    contexts: Annotated[
        bool, option("Print each training context instead, as a set of English concepts.", "--contexts")
    ] = False,
    senseval: Annotated[bool, option("Print those contexts as Senseval XML.", "--senseval")] = False,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Show the topic signature of each sense: the concepts that mark its contexts.

    Example: topicsig signature interest --sense money --top 20
    """
    from topicsig.workspace.inspecting import as_senseval

    with workspace() as opened:
        if not (contexts or senseval):
            show(opened.signature(word, sense=sense, top=top or 20, method=method), json, csv)
            return
        found = opened.training_contexts(word, sense=sense, limit=top or 6000)
        if senseval:
            sys.stdout.writelines(as_senseval(found))
        else:
            sets = (each if json else each._replace(concepts=[f"{{{c}}}" for c in each.concepts]) for each in found)
            show(sets, json, csv, lambda rows: print_table(rows, ["sense", "concepts"]))


_AROUND = 30  # characters of a passage on each side of its translation
_SHOWN = (
    "file id start end form pos sense confidence translation translations gloss note evidence passage sentence".split()
)


def _with_marked_passage(row: Row) -> Row:
    if not row["passage_span"]:
        return row
    text, (start, end) = row["passage"], row["passage_span"]
    return {
        **row,
        "passage": f"{text[max(0, start - _AROUND) : start]}【{text[start:end]}】{text[end : end + _AROUND]}",
    }


def print_answers(rows: Iterable[Row]) -> None:
    print_table(map(_with_marked_passage, rows), _SHOWN)


def disambiguate(
    text: Annotated[
        str | None, argument("English or Chinese. With no text and no --file, standard input is read.", "[TEXT]")
    ] = None,
    file: Annotated[
        list[str] | None,
        option("Tag this file or folder: text of any size, JSON, CSV or Parquet. Repeats.", metavar="PATH"),
    ] = None,
    field: Field = None,
    all: All = False,
    coarse: Annotated[bool, option("With --all: groups of senses that Chinese translates alike.", "--coarse")] = False,
    method: Method = None,
    model: Annotated[str | None, option("Use this exported file, and no workspace.", metavar="FILE")] = None,
    explain: Annotated[
        bool, option("Add the words that decided it, and a Chinese passage behind them.", "--explain")
    ] = False,
    alternatives: Annotated[bool, option("Add the other translations and senses.", "--alternatives")] = False,
    sentence: Annotated[bool, option("Add each answer's sentence.", "--sentence")] = False,
    min_confidence: MinConfidence = 0,
    lines: Annotated[
        bool, option("Each line of the file is a text of its own, even with no full stop.", "--lines")
    ] = False,
    encoding: Encoding = None,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Give the sense of every occurrence of every trained word, or with --all of every word.

    Example: topicsig disambiguate --all "The judge showed little interest in the appeal."
    """
    if (text is not None and file) or (text is None and not file and sys.stdin.isatty()):
        raise UsageError("Give either a TEXT or --file PATH.")
    with ExitStack() as stack:
        if model:
            from topicsig.tagging.model_file import load

            tagger = load(model, method)
        else:
            tagger = stack.enter_context(workspace()).tagger(method)
        wanted: dict[str, Any] = {"explain": explain, "min_confidence": min_confidence, "sentence": sentence}
        wanted |= {"all": all, "coarse": coarse, "alternatives": alternatives}
        if text in (None, "-"):
            answers = tagger.tag_file(file or "-", encoding=encoding, field=field, lines=lines, **wanted)
        else:
            answers = tagger.tag(text or "", **wanted)
        show(
            or_note(
                answers,
                "The text has no word to tag."
                if all
                else "The text has no trained word. Run `topicsig train WORD`, or add --all.",
            ),
            json,
            csv,
            print_answers,
        )


def export(
    file: Annotated[str, argument("The file to write.", "FILE")],
    word: Words = None,
    all: Annotated[bool, option("Include WordNet's senses, for `disambiguate --all`.", "--all")] = False,
    method: Method = None,
    passages: Annotated[
        bool, option("Include the corpus passages that --explain shows, and their files' names.", "--passages")
    ] = False,
    json: Json = False,
) -> None:
    """Write trained words to one file, for `disambiguate --model`, the library and spaCy.

    Example: topicsig export senses.topicsig
    """
    with workspace() as opened:
        show(
            [{"file": file, "words": len(opened.export(file, word or (), method=method, passages=passages, all=all))}],
            json,
        )


def models_list(json: Json = False) -> None:
    """List the models, oldest first. One that is not current was trained before its senses changed."""
    with workspace() as opened:
        show(or_note(opened.models(), "No word has a model yet. Run: topicsig train WORD"), json)


def models_remove(
    word: Annotated[str, argument("A trained word.", "WORD")],
    method: Annotated[str | None, option("Only the model of this method.", metavar="M")] = None,
    yes: Yes = False,
) -> None:
    """Delete a word's models, so that it is no longer tagged. Its senses and labels stay."""
    with workspace() as opened:
        confirm(f"Delete the models of {word!r}?", yes)
        opened.remove_models(word, method)
