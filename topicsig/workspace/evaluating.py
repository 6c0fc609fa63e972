"""Scoring against gold data."""

from collections.abc import Iterable, Sequence
from importlib.metadata import version
from os import PathLike
from typing import Any, cast

from topicsig.errors import NotFoundError, UsageError
from topicsig.evaluation import all_words, keys, scores
from topicsig.evaluation import gold as gold_data
from topicsig.evaluation.gold import Gold
from topicsig.evaluation.report import Evaluation
from topicsig.evaluation.scores import Judged
from topicsig.files.folders import as_paths
from topicsig.files.text import Location
from topicsig.language import language_of
from topicsig.lexicon.senses import fingerprint, headword
from topicsig.lexicon.wordnet.storage import version as wordnet_version
from topicsig.methods import table as methods
from topicsig.methods.labels import folds_of, labels_of
from topicsig.methods.naive_bayes import Trial, analyses, search
from topicsig.methods.training_data import Options
from topicsig.models.storage import list_models
from topicsig.support.grouping import by_word
from topicsig.tagging.answers import Answer
from topicsig.tagging.tagger import Tagger
from topicsig.text.occurrences import Instance, Occurrences
from topicsig.workspace import evaluating_all_words
from topicsig.workspace.resources import Resources, as_list
from topicsig.workspace.stored_models import in_use, load, no_model
from topicsig.workspace.training_data import StoredData

Outcome = tuple[list[Judged], dict[str, dict[str, Any]]]


def _judge(tagger: Tagger, instances: Sequence[Instance], min_confidence: float, raw: bool = False) -> list[Judged]:
    answers: Sequence[Answer | None]
    if raw:
        answers = evaluating_all_words.from_raw_text(tagger, instances, min_confidence=min_confidence)
    else:
        answers = tagger.answer(instances, min_confidence=min_confidence)
    pairs = zip(instances, answers, strict=True)
    return [Judged(i, {a.sense: 1.0}, a.confidence) if a and a.sense else Judged(i, {}, 0) for i, a in pairs]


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
    raw: bool = False,
    coarse: bool = False,
    min_confidence: float = 0,
    encoding: str | None = None,
    options: Options | None = None,
) -> Evaluation:
    """Score the stored models on labelled files, folders or `Instance`s. In CoarseWSD, that is the test split.

    With `answers`, score that Senseval answer file instead. With `folds`, cross-validate a labelled method
    on the gold data, and store nothing. `sense_map` makes the scoring coarse. With `raw`, the tagger finds the
    targets itself. All-words data is scored with WordNet's senses, or with their `coarse` groups.
    """
    options, warn = options or Options(), resources.progress.warn
    settings: dict[str, Any] = {
        "version": version("topicsig"),
        "method": method,
        "raw": raw,
        "min_confidence": min_confidence,
    }
    settings |= {"resamples": scores.RESAMPLES, "seed": options.seed}
    gold = [gold] if isinstance(gold, str | PathLike) else list(gold)
    files = {"gold": [each for each in gold if isinstance(each, str | PathLike)], "key": key}
    files |= {"answers": answers, "sense_map": sense_map}
    settings |= {name: " ".join(map(str, as_paths(given))) for name, given in files.items() if given}
    if paths := cast(list[Location], list(filter(all_words.recognise, gold))):
        if len(paths) < len(gold) or words or many_to_one or sense_map or folds:
            raise UsageError("All-words data goes alone, and without --word, --many-to-one, --sense-map or --folds.")
        return evaluating_all_words.evaluate(resources, paths, key, answers, encoding, settings | {"coarse": coarse})
    if coarse:
        raise UsageError("--coarse is for all-words data. For this data, use --sense-map.")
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
        judged, models = _apply(resources, instances, method, min_confidence, many_to_one, raw)
    if many_to_one:
        judged = scores.many_to_one(judged)
    if sense_map is not None:
        judged = scores.coarsened(judged, keys.read_sense_map(sense_map, encoding))
    settings["method"] = ", ".join(sorted({model["method"] for model in models.values()})) or "answer file"
    settings |= {"many_to_one": many_to_one, "coarse": sense_map is not None, "folds": folds}
    settings |= {"words": " ".join(sorted(wanted))} if wanted else {}
    settings |= {} if answers is not None else _made_from(resources, models, folds is not None)
    return Evaluation(judged, settings, models, [path for path in (key, sense_map, answers) if path])


def _made_from(resources: Resources, models: dict[str, dict[str, Any]], folded: bool) -> dict[str, Any]:
    """What the models were trained on, and with which options other than the defaults."""
    chosen = {f"{name}={value}" for model in models.values() for name, value in model.get("options", {}).items()}
    senses = [sense for own in resources.inventory.all(list(models)).values() for sense in own]
    return {
        "options": " ".join(sorted(chosen)) or "default",
        "adapted": any(model.get("adapted") for model in models.values()),
        "labels": 0 if folded else sum(model.get("examples", 0) for model in models.values()),
        "senses": fingerprint(senses),
        "passages": sum(summary.passages for summary in resources.corpora.summaries()),
        "wordnet": wordnet_version(resources.database),
    }


def _apply(
    resources: Resources, instances: list[Instance], method: str | None, min_confidence: float, renamed: bool, raw: bool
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
        judged += _judge(Tagger.of([model]), group, min_confidence, raw)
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
) -> list[Trial]:
    """The cross-validated accuracy of `naive-bayes` for every word, feature set and window."""
    groups = by_word(gold_data.load(examples, "train", key, encoding, resources.progress.warn))
    return [
        trial
        for word, group in groups.items()
        for trial in search(
            word, list(analyses(Occurrences.of(group, language_of(word))).values())[-1], labels_of(group), seed
        )
    ]
