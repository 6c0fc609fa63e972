"""The figures of docs/accuracy.md for trained words, with the peers run beside them.

    python benchmarks/accuracy.py DATA [SECTION...]

DATA has corpus/, gold/ and lexicons/. The TOPICSIG_* variables choose the stack. The work is done in the
workspace `benchmark`, which keeps the corpus for the next run.
"""

import random
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import peers
from common import add_wordnets, markdown

from topicsig import Options, Sense, Workspace
from topicsig.evaluation import feature_sets, gold
from topicsig.methods import table as methods
from topicsig.support.grouping import by_word
from topicsig.tagging.tagger import Tagger
from topicsig.workspace.training_data import StoredData

DATA = Path(sys.argv[1])
TWA, COARSE, TASK5 = (DATA / "gold" / name for name in ("twa", "coarsewsd", "semeval2007-zh"))
TASK5_TEST = {"gold": TASK5 / "Chinese_test_pos.xml", "key": TASK5 / "ChineseLS.test.key"}
workspace = Workspace(workspace="benchmark")


def restore_senses():
    """The given senses, and the words of each data set."""
    return [
        list(dict.fromkeys(s.word for s in workspace.import_senses(folder / "senses.tsv", train=False)))
        for folder in (TWA, COARSE)
    ]


def forget_labels():
    """A labelled model would stay in use, and be learned again each time that its word is trained."""
    for word in {label.word for label in workspace.labels()}:
        workspace.remove_labels(word)
    for word in {model["word"] for model in workspace.models()}:
        workspace.remove_models(word)


def scores(method, **options):
    result = workspace.evaluate(TWA, method=method, **options)
    twa, coarse = result.overall, workspace.evaluate(COARSE, method=method, **options).overall
    surest = sorted(result.judged, key=lambda judged: -judged.confidence)[: round(0.8 * len(result.judged))]
    return {
        "TWA": twa["accuracy"],
        "95% interval": f"{100 * twa['low']:.1f} to {100 * twa['high']:.1f}",
        "surest 80%": np.mean([judged.credit for judged in surest]),
        "calibration error": f"{twa['calibration_error']:.3f}",
        "CoarseWSD": coarse["mean_accuracy"],
    }


def unlabelled(method):
    twa, coarse = restore_senses()
    workspace.train(twa + coarse, method=method)
    yield {"method": method, **scores(method)}
    if method != "context-group":
        for word in coarse:
            workspace.train(word, method=method, adapt=COARSE / word / "train.data.txt")
        yield {
            "method": f"{method}, adapted",
            "CoarseWSD": workspace.evaluate(COARSE, method=method).overall["mean_accuracy"],
        }


def topical():
    yield from unlabelled("topical")
    words = [word for group in restore_senses() for word in group]
    for word in words:
        workspace.drop_senses(word, [sense.sense for sense in workspace.senses(word)], train=False)
    workspace.train(words)
    yield {"method": "topical, proposed senses, many-to-one", **scores("topical", many_to_one=True)}


def without_wordnet():
    with Workspace(workspace="benchmark_dictionary") as other:
        other.ingest(DATA / "corpus")
        words = {s.word for folder in (TWA, COARSE) for s in other.import_senses(folder / "senses.tsv", train=False)}
        other.train(sorted(words))
        twa, coarse = other.evaluate(TWA).overall, other.evaluate(COARSE).overall
    yield {"method": "topical, without WordNet", "TWA": twa["accuracy"], "CoarseWSD": coarse["mean_accuracy"]}


def encoder():
    """`--adapt` also teaches the fast model."""
    words = [word for group in restore_senses() for word in group]
    workspace.train(words)
    fast = workspace.evaluate([TWA, COARSE], method="topical").rows()[:-1]
    for row in unlabelled("encoder"):
        if "TWA" in row:
            pairs = zip(workspace.evaluate([TWA, COARSE], method="encoder").rows()[:-1], fast, strict=True)
            row["least gain on a word"] = min(own["accuracy"] - other["accuracy"] for own, other in pairs)
        yield row
    taught = workspace.evaluate(COARSE, method="topical").overall["mean_accuracy"]
    yield {"method": "topical, taught by the encoder", "CoarseWSD": taught}


def chinese(method="topical"):
    workspace.train(sorted({s.word for s in workspace.import_senses(TASK5 / "senses.tsv", train=False)}), method=method)
    yield {
        "method": f"{method}, no labels",
        "task 5, training file": workspace.evaluate(TASK5 / "train.xml", method=method).overall["accuracy"],
        "task 5": workspace.evaluate(**TASK5_TEST, method=method).overall["accuracy"],
    }


def chinese_encoder():
    return chinese("encoder")


def paper():
    yield from unlabelled("context-group")
    print(
        markdown(
            {"word": row["word"], "context-group": row["accuracy"], "baseline": row["baseline"]}
            for row in workspace.evaluate(TWA, method="context-group").rows()
        )
    )
    senses = [Sense("interest", "money", ["利息", "利率"]), Sense("interest", "curiosity", ["兴趣"])]
    workspace.set_senses(senses, train=False)
    workspace.train("interest", method="context-group")
    print("; ".join(entry.concept for entry in workspace.signature("interest", sense="money")), "\n")


def parts():
    """Each part of `topical` turned off, on the development data and on both test sets."""
    words, plain = [word for group in restore_senses() for word in group], Options()
    development = gold.read_gold(COARSE, "train")
    variants = {
        "all": {},
        "WordNet's synsets": {"synsets": 0, "synset_clues": 0, "counts": 0},
        "first order": {"first_order": 0},
        "set phrases": {"phrases": 0, "adjacent": 0, "compounds": 0},
        "the translations' own vectors": {"own": 0},
        "synonyms": {"synonyms": 0},
        "descriptive words in the query": {"clues": 0},
        "cleaning the contexts": {"cleaning_rounds": 0},
        "the priors": {"prior": 0, "counts": 0},
    }
    for name, changes in variants.items():
        settings = (
            replace(part, **{k: v for k, v in changes.items() if hasattr(part, k)})
            for part in (plain.gathering, plain.weighting)
        )
        workspace.train(words, options=Options(**dict(zip(("gathering", "weighting"), settings, strict=True))))
        measured, tested = workspace.evaluate(development, method="topical").overall["mean_accuracy"], scores("topical")
        yield {
            "without": "nothing" if name == "all" else name,
            "development": measured,
            "TWA": tested["TWA"],
            "CoarseWSD": tested["CoarseWSD"],
        }


def labelled(names=("naive-bayes", "linear")):
    workspace.train(restore_senses()[1])
    for method in names:
        workspace.learn([TASK5 / "train.xml", COARSE], method=method)
        task5 = workspace.evaluate(**TASK5_TEST, method=method).overall
        english = workspace.evaluate(COARSE, method=method).overall["mean_accuracy"]
        yield {
            "method": method,
            "task 5": task5["accuracy"],
            "task 5, mean over words": task5["mean_accuracy"],
            "CoarseWSD": english,
        }


def labelled_encoder():
    return labelled(["encoder"])


def niu():
    trials = workspace.compare_feature_sets(TASK5 / "train.xml")
    *words, overall = feature_sets.table(trials)
    print(f"A1's best window is under 10 for {sum(row['A1_window'] < 10 for row in words)} of {len(words)} words.\n")
    feature_sets.plot(trials, Path(__file__).parent.parent / "docs/windows.png")
    for name in "A1", "A2", "B1", "B2":
        workspace.learn(TASK5 / "train.xml", method="naive-bayes", options=Options(feature_set=name))
        yield {
            "feature set": name,
            "cross-validated": overall[name],
            "test": workspace.evaluate(**TASK5_TEST, method="naive-bayes").overall["accuracy"],
        }


def few_labels():
    """Three labels a sense on CoarseWSD, averaged over five seeds."""
    workspace.train(restore_senses()[1])
    training, test = (by_word(gold.read_gold(COARSE, split)) for split in ("train", "test"))
    yield {"model": "no labels", "CoarseWSD": workspace.evaluate(COARSE, method="topical").overall["mean_accuracy"]}
    for name in "the labels alone", "both":
        data, found = StoredData(workspace.resources), []
        if name != "both":
            data.unlabelled = lambda *_: None
        for rng in map(random.Random, range(5)):
            for word, examples in training.items():
                senses = sorted({example.senses[0] for example in examples})
                chosen = [
                    each for sense in senses for each in rng.sample([e for e in examples if e.senses[0] == sense], 3)
                ]
                answers = Tagger.of([methods.learn("linear", chosen, data, Options())]).answer(test[word])
                found.append(
                    np.mean([answer.sense in each.senses for answer, each in zip(answers, test[word], strict=True)])
                )
        yield {"model": name, "CoarseWSD": np.mean(found)}


def others():
    instances = gold.load(TWA, "test", None, None, lambda _: None)
    for name, make in peers.TAGGERS.items():
        answers = make(DATA)(instances)
        yield {
            "peer": name,
            "TWA": np.mean([answer in each.senses for answer, each in zip(answers, instances, strict=True)]),
        }


SECTIONS = {
    each.__name__: each
    for each in (
        *(paper, topical, without_wordnet, parts, chinese, labelled, niu, few_labels),
        *(encoder, chinese_encoder, labelled_encoder, others),
    )
}

if __name__ == "__main__":
    workspace.ingest(DATA / "corpus")
    add_wordnets(workspace, DATA)
    for section in sys.argv[2:] or SECTIONS:
        forget_labels()
        print(f"## {section}\n")
        print(markdown(list(SECTIONS[section]())), flush=True)
