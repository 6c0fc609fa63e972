"""Scoring against gold data."""

from collections.abc import Iterable, Sequence
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from topicsig.errors import NotFoundError, UsageError
from topicsig.evaluation import gold as gold_data
from topicsig.evaluation import keys, scores
from topicsig.evaluation.gold import Gold
from topicsig.evaluation.report import Evaluation
from topicsig.evaluation.scores import Judged
from topicsig.files.text import Location
from topicsig.language import language_of
from topicsig.lexicon.senses import headword
from topicsig.methods import table as methods
from topicsig.methods.labels import folds_of, labels_of
from topicsig.methods.training_data import Options
from topicsig.models.storage import list_models
from topicsig.support.grouping import by_word
from topicsig.tagging.tagger import Tagger
from topicsig.text.occurrences import Instance, Occurrences
from topicsig.workspace.resources import Resources, as_list
from topicsig.workspace.stored_models import in_use, load, no_model
from topicsig.workspace.training_data import StoredData

if TYPE_CHECKING:
    from topicsig.methods.naive_bayes import Trial

Outcome = tuple[list[Judged], dict[str, dict[str, Any]]]


def _judge(tagger: Tagger, instances: Sequence[Instance], min_confidence: float) -> list[Judged]:
    answers = tagger.answer(instances, min_confidence=min_confidence)
    return [Judged(i, {a.sense: 1.0} if a.sense else {}, a.confidence) for i, a in zip(instances, answers, strict=True)]


def evaluate(
    resources: Resources,
    gold: Gold,
    *,
    key: Location | None = None,
    method: str | None = None,
    words: str | Iterable[str] = (),
    many_to_one: bool = False,
    sense_map: Location | None = None,
    answers: Location | None = None,
    folds: int | None = None,
    min_confidence: float = 0,
    encoding: str | None = None,
    options: Options | None = None,
) -> Evaluation:
    """Score the stored models on labelled files, folders or `Instance`s. In CoarseWSD, that is the test split.

    With `answers`, score that Senseval answer file instead. With `folds`, cross-validate a labelled method
    on the gold data, and store nothing. `sense_map` makes the scoring coarse.
    """
    options, warn = options or Options(), resources.progress.warn
    instances = everything = gold_data.load(gold, "train" if folds else "test", key, encoding, warn)
    if wanted := set(map(headword, as_list(words))):
        instances = [instance for instance in instances if instance.word in wanted]
        if absent := wanted - {instance.word for instance in instances}:
            raise UsageError(f"The gold data has no instance of {min(absent)!r}.")
    models: dict[str, dict[str, Any]] = {}
    if answers is not None:
        lines = gold_data.lines_of(everything, keys.read_key(answers, encoding, warn), str(answers), warn)
        given = zip(everything, lines, strict=True)
        judged = [Judged(i, line.senses if line else {}) for i, line in given if not wanted or i.word in wanted]
    elif folds is not None:
        judged, models = _cross_validate(resources, instances, method or "linear", folds, min_confidence, options)
    else:
        judged, models = _apply(resources, instances, method, min_confidence, many_to_one)
    if many_to_one:
        judged = scores.many_to_one(judged)
    if sense_map is not None:
        judged = scores.coarsened(judged, keys.read_sense_map(sense_map, encoding))
    settings = {
        "version": version("topicsig"),
        "method": ", ".join(sorted({model["method"] for model in models.values()})) or "answer file",
        "many_to_one": many_to_one,
        "coarse": sense_map is not None,
        "folds": folds,
        "min_confidence": min_confidence,
        "resamples": scores.RESAMPLES,
        "seed": options.seed,
    }
    return Evaluation(judged, settings, models, [path for path in (key, sense_map, answers) if path])


def _apply(
    resources: Resources, instances: list[Instance], method: str | None, min_confidence: float, renamed: bool
) -> Outcome:
    methods.check(method)
    groups = by_word(instances)
    trained = {each.word for each in list_models(resources.database, list(groups)) if method in (None, each.method)}
    newest = in_use(resources, method, sorted(trained) or next(iter(groups)))
    judged, described = [], {}
    for word, group in groups.items():
        try:
            if word not in newest:
                raise no_model(word, method)
            model = load(resources, newest[word], signatures=False)
        except NotFoundError as error:
            resources.progress.warn(f"{error} (Its instances count as wrong. Choose words with --word.)")
            judged += [Judged(instance, {}) for instance in group]
            continue
        if not renamed and not set(model.senses) & {sense for instance in group for sense in instance.senses}:
            resources.progress.warn(
                f"No sense of {word!r} is named as in the gold data. Use --many-to-one, or rename them."
            )
        judged += _judge(Tagger.of([model]), group, min_confidence)
        described[word] = {"method": model.method, **model.settings}
    return judged, described


def _cross_validate(
    resources: Resources, instances: list[Instance], method: str, folds: int, min_confidence: float, options: Options
) -> Outcome:
    if not 2 <= folds <= 100:
        raise UsageError("--folds must be from 2 to 100.")
    data, groups, judged = StoredData(resources), by_word(instances), []
    for done, group in enumerate(groups.values(), 1):
        fold_of = folds_of(labels_of(group), folds, options.seed).tolist()
        found: dict[int, Judged] = {}
        for fold in set(fold_of):
            held = [number for number, own in enumerate(fold_of) if own == fold]
            if rest := [instance for instance, own in zip(group, fold_of, strict=True) if own != fold]:
                tagger = Tagger.of([methods.learn(method, rest, data, options)])
                found.update(zip(held, _judge(tagger, [group[n] for n in held], min_confidence), strict=True))
        judged += [found.get(number, Judged(instance, {})) for number, instance in enumerate(group)]
        resources.progress.advance("Cross-validating", done, len(groups))
    return judged, {word: {"method": method} for word in groups}


def compare_feature_sets(
    resources: Resources, examples: Gold, *, key: Location | None = None, encoding: str | None = None, seed: int = 0
) -> "list[Trial]":
    """The cross-validated accuracy of `naive-bayes` for every word, feature set and window."""
    from topicsig.methods.naive_bayes import analyses, search

    groups = by_word(gold_data.load(examples, "train", key, encoding, resources.progress.warn))
    return [
        trial
        for word, group in groups.items()
        for trial in search(
            word, list(analyses(Occurrences.of(group, language_of(word))).values())[-1], labels_of(group), seed
        )
    ]
