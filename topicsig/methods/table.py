"""The methods, by name. Each is a module of this package, imported only when it is used."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import combinations
from typing import Any, NamedTuple

from topicsig.errors import InputError, TrainingError, UntrainableError, UsageError
from topicsig.language import language_of
from topicsig.language.chinese.words import normalise
from topicsig.lexicon.senses import Sense, fingerprint, given_priors
from topicsig.methods.labels import apart_by_pos, with_pos
from topicsig.methods.scoring import NamedScorer, Scorer, WindowScorer
from topicsig.methods.training_data import Options, TrainingData
from topicsig.models.model import Model
from topicsig.progress import Progress
from topicsig.table.encoded import EncodedSynsets
from topicsig.table.senses import SenseTable
from topicsig.text.occurrences import Instance, Occurrences
from topicsig.text.windows import FeatureRows


class Method(NamedTuple):
    module: str
    needs_space: bool = True
    uses_every_core: bool = False
    adds_scores: bool = False  # its module has `scorer`, which adds to the scores of the features


_ENCODER = Method("encoder", uses_every_core=True, adds_scores=True)
# Their modules have `train`, and may have `adapt`.
UNLABELLED = {"topical": Method("topical"), "context-group": Method("context_group", False), "encoder": _ENCODER}
# Their modules have `learn`.
LABELLED = {"linear": Method("linear"), "naive-bayes": Method("naive_bayes", False), "encoder": _ENCODER}
BUILDS_ON = {"linear": "topical"}  # a labelled method, and the unlabelled one whose model it starts from
MOST_EXAMPLES = 10_000  # for one word
MOST_LABELS = 500
_RECORDED = ("cap", "window", "dimensions", "feature_set", "seed", "encoders")


def check(method: str | None, table: dict[str, Method] = UNLABELLED | LABELLED) -> None:
    if method is not None and method not in table:
        raise UsageError(f"Unknown method {method!r}. Choose from: {', '.join(table)}.")


def uses_every_core(method: str | None) -> bool:
    return (UNLABELLED | LABELLED).get(method or "", Method("")).uses_every_core


def module(method: str, table: dict[str, Method]) -> Any:
    check(method, table)
    return import_module(f"topicsig.methods.{table[method].module}")


def _with_options(model: Model, options: Options) -> Model:
    chosen = {name: value for name in _RECORDED if (value := getattr(options, name)) != getattr(Options(), name)}
    return replace(model, settings=model.settings | {"options": chosen})


def options_of(settings: Mapping[str, Any]) -> Options:
    """Those that a model was made with. One from a store of format 2 has the first three among its settings."""
    return Options(**settings.get("options", {name: settings.get(name) for name in _RECORDED[:3]}))


def _described(sense: Sense) -> tuple[str, ...]:
    return sense.gloss, sense.synset, sense.pos


def _check_senses(senses: Sequence[Sense], warn: Callable[[str], None]) -> None:
    word = senses[0].word
    try:
        given_priors(senses)
    except UsageError as error:
        raise TrainingError(str(error)) from error
    terms = [{normalise(translation) for translation in sense.translations} for sense in senses]
    for (first, own), (second, others) in combinations(zip(senses, terms, strict=True), 2):
        pair = f"The senses {first.sense!r} and {second.sense!r} of {word!r}"
        if own == others and set(first.hints) == set(second.hints) and _described(first) == _described(second):
            raise UntrainableError(
                f"{pair} have the same translations, so nothing tells them apart. "
                "Give each a translation, hints or a gloss of its own, or merge them.",
                second.sense,
                "translations",
            )
        if own & others and not first.proposed:
            warn(f"{pair} share the translation {min(own & others)}, so its passages teach both.")


def train(
    method: str, senses: Sequence[Sense], data: TrainingData, options: Options, unlabelled: Sequence[Instance] = ()
) -> list[Model]:
    """The method's model comes last. Before it may come another that it has taught."""
    _check_senses(senses, data.warn)
    method_module = module(method, UNLABELLED)
    if unlabelled and not hasattr(method_module, "adapt"):
        raise UsageError(f"{method} follows its paper, which does not adapt. Use --method topical.")
    model: Model = method_module.train(senses, data, options)
    model = replace(
        model,
        inventory=fingerprint(senses),
        synsets=[sense.synset for sense in senses],
        language=language_of(senses[0].word).CODE,
        pos=data.parts_of_speech(senses),
        glosses=[sense.gloss for sense in senses],
        translations=[sense.translations for sense in senses],
    )
    keep_prior = given_priors(senses) is not None and not senses[0].proposed
    models = method_module.adapt(model, unlabelled, keep_prior) if unlabelled else [model]
    return [_with_options(each, options) for each in models]


def learn(method: str, instances: Sequence[Instance], data: TrainingData, options: Options) -> Model:
    word, senses = instances[0].word, {sense for instance in instances for sense in instance.senses}
    if len(instances) > MOST_EXAMPLES or len(senses) > MOST_LABELS:
        raise InputError(f"{word!r} may have up to {MOST_EXAMPLES:,} examples and {MOST_LABELS} senses. Give a sample.")
    instances, language = apart_by_pos(instances), language_of(word)
    model: Model = module(method, LABELLED).learn(Occurrences.of(instances, language), instances, data, options)
    model = with_pos(replace(model, language=language.CODE), instances, language)
    if len(model.senses) < 2:
        data.warn(f"All examples of {word!r} have one sense, so its model gives no other.")
    return _with_options(model, options)


def rescorer(
    method: str | None,
    table: SenseTable,
    encoded: Callable[[], EncodedSynsets],
    progress: Progress,
    encoders: Mapping[str, str] | None = None,
) -> Any:
    """What a method adds to the table's scores for all words, if anything."""
    check(method, UNLABELLED | LABELLED)
    if not (method in UNLABELLED and UNLABELLED[method].adds_scores):
        return None
    return import_module(f"{module(method, UNLABELLED).__name__}.all_words").SynsetEncoder(
        table, encoded(), progress, encoders
    )


def scorer_for(model: Model, feature_rows: FeatureRows) -> Scorer:
    """A model names the kind of its features, which is `window` or a labelled method's name."""
    kind = model.settings["features"]
    scorer: Scorer = (
        WindowScorer(model, feature_rows) if kind == "window" else NamedScorer(model, module(kind, LABELLED).extract)
    )
    methods = UNLABELLED | LABELLED
    return module(model.method, methods).scorer(model, scorer) if methods[model.method].adds_scores else scorer
