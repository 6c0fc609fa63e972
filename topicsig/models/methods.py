"""The methods, by name. Each is a module of this package, imported only when it is used."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

from topicsig.errors import InputError, TrainingError, UsageError
from topicsig.lexicon.senses import Sense, fingerprint
from topicsig.models.material import Material, Options
from topicsig.models.model import Model
from topicsig.models.occurrences import Instance
from topicsig.models.scoring import NamedScorer, Scorer, Scratch, WindowScorer

UNLABELLED = {"topical": "topical", "context-group": "context_group", "encoder": "encoder"}  # modules with `train`
LABELLED = {"linear": "linear", "naive-bayes": "naive_bayes", "encoder": "encoder"}  # modules with `learn`
MOST_EXAMPLES = 10_000  # for one word
MOST_LABELS = 500


def check(method: str | None, table: dict[str, str] = UNLABELLED | LABELLED) -> None:
    if method is not None and method not in table:
        raise UsageError(f"Unknown method {method!r}. Choose from: {', '.join(table)}.")


def module(method: str, table: dict[str, str]) -> Any:
    check(method, table)
    return import_module(f"topicsig.models.{table[method]}")


def train(
    method: str, senses: Sequence[Sense], material: Material, options: Options, unlabelled: Sequence[Instance] = ()
) -> Model:
    if len(senses) < 2:
        raise TrainingError(f"{senses[0].word!r} has only one sense. Add another with: topicsig senses import FILE")
    model: Model = module(method, UNLABELLED).train(senses, material, options, unlabelled)
    return replace(model, inventory=fingerprint(senses), synsets=[sense.synset for sense in senses])


def learn(method: str, instances: Sequence[Instance], material: Material, options: Options) -> Model:
    word, senses = instances[0].word, {sense for instance in instances for sense in instance.senses}
    if len(instances) > MOST_EXAMPLES or len(senses) > MOST_LABELS:
        raise InputError(f"{word!r} may have up to {MOST_EXAMPLES:,} examples and {MOST_LABELS} senses. Give a sample.")
    model: Model = module(method, LABELLED).learn(instances, material, options)
    if len(model.senses) < 2:
        material.warn(f"All examples of {word!r} have one sense, so its model gives no other.")
    return model


def scorer_for(model: Model, scratch: Scratch) -> Scorer:
    kind = model.settings["features"]
    scorer: Scorer = (
        WindowScorer(model, scratch) if kind == "window" else NamedScorer(model, module(kind, LABELLED).extract)
    )
    if model.settings.get("signals"):
        scorer = module("encoder", LABELLED).EncoderScorer(model, scorer)
    return scorer
