"""Commands that measure."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated

from topicsig.cli.common import Csv, Encoding, Gold, Json, Key, Method, MinConfidence, Seed, option, workspace
from topicsig.cli.models import Words
from topicsig.cli.output import or_note, print_table, safe, show
from topicsig.errors import UsageError
from topicsig.files.output import Row


def print_scores(rows: Iterable[Row]) -> None:
    *_, overall = rows = list(rows)
    print_table(rows, "word pos instances accuracy low high baseline f1 macro_f1 attempted precision".split())
    print(f"\nMean accuracy over words: {overall['mean_accuracy']:.3f}" if "mean_accuracy" in overall else "")
    if "p_value" in overall:
        print(f"Against {overall['against']}: {overall['difference']:+.3f} (p = {overall['p_value']:.4f}, paired)")
    print("low, high: the 95% bootstrap interval. baseline: always the most frequent sense, or WordNet's first.")
    print("Settings:", safe(", ".join(f"{name}={value}" for name, value in overall["settings"].items())))


def evaluate(
    gold: Gold,
    key: Key = None,
    method: Method = None,
    many_to_one: Annotated[
        bool, option("Count each sense as the gold sense that it meets most.", "--many-to-one")
    ] = False,
    word: Words = None,
    sense_map: Annotated[str | None, option("Score coarsely, by this Senseval sense map.", metavar="FILE")] = None,
    answers: Annotated[str | None, option("Score this answer file, not the models.", metavar="FILE")] = None,
    write_answers: Annotated[str | None, option("Write the answers in the key's format.", metavar="FILE")] = None,
    folds: Annotated[
        int | None, option("Cross-validate a labelled method on GOLD, and store nothing.", metavar="N")
    ] = None,
    against: Annotated[str | None, option("Add a paired test against this method.", metavar="M")] = None,
    raw: Annotated[bool, option("Hide the data's lemmas, tags and spans from the tagger.", "--raw")] = False,
    coarse: Annotated[bool, option("All-words data: score groups of WordNet's senses.", "--coarse")] = False,
    confusion: Annotated[bool, option("Print the confusion table instead.", "--confusion")] = False,
    errors: Annotated[bool, option("Print the errors instead.", "--errors")] = False,
    min_confidence: MinConfidence = 0,
    seed: Seed = 0,
    encoding: Encoding = None,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Score models against labelled data: a line for each word, and one for ALL.

    Example: topicsig evaluate twa/ --method topical --against context-group
    """
    from topicsig.methods.training_data import Options

    if confusion + errors + bool(against) > 1:
        raise UsageError("Choose one of --confusion, --errors and --against.")
    with workspace() as opened:
        run = partial(
            opened.evaluate,
            gold,
            key=key,
            words=word or (),
            many_to_one=many_to_one,
            sense_map=sense_map,
            folds=folds,
            raw=raw,
            coarse=coarse,
            min_confidence=min_confidence,
            encoding=encoding,
            options=Options(seed=seed),
        )
        result = run(method=method, answers=answers)
        rows = result.rows()
        if against:
            rows[-1] |= {"against": against, **result.compare(run(method=against))._asdict()}
    if write_answers:
        result.write_answers(write_answers)
    if confusion or errors:
        show(result.confusion() if confusion else or_note(result.errors(), "There are no errors."), json, csv)
    else:
        show(rows, json, csv, print_scores)


def feature_sets(
    gold: Gold,
    key: Key = None,
    plot: Annotated[str | None, option("Also draw accuracy by window, as .png or .svg.", metavar="FILE")] = None,
    seed: Seed = 0,
    encoding: Encoding = None,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Compare naive-bayes's four feature sets and ten windows, as in Niu, Ji and Tan's Table 2 and Figure 1.

    Example: topicsig feature-sets train.xml --plot windows.svg
    """
    from topicsig.evaluation import feature_sets

    with workspace() as opened:
        trials = opened.compare_feature_sets(gold, key=key, encoding=encoding, seed=seed)
    show(feature_sets.table(trials), json, csv)
    if plot:
        feature_sets.plot(trials, plot)
