"""The figures of docs/accuracy.md for running text: all words, parts of speech, sentences and translations.

    python benchmarks/running_text.py DATA [SECTION...]

DATA and the workspace are those of accuracy.py. With SPLIT=dev, the development files stand in for the test files.
"""

import json
import os
import random
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import add_wordnets, markdown

from topicsig import Instance, Workspace
from topicsig.evaluation import gold
from topicsig.language.classes import CLASSES, NOUN, OTHER, class_of
from topicsig.support.grouping import grouped_by
from topicsig.table.inventory import spelled
from topicsig.workspace import tables
from topicsig.workspace.evaluating_all_words import from_raw_text

DATA, SPLIT = Path(sys.argv[1]), os.environ.get("SPLIT", "test")
ALL = DATA / "gold/allwords" / {"test": "ALL.data.xml", "dev": "semeval2007.data.xml"}[SPLIT]
workspace = Workspace(workspace="benchmark")


def all_words_row(name, of, **options):
    *groups, overall = of.evaluate(ALL, **options).rows()
    return {
        "system": name,
        "F1": overall["f1"],
        **{row["word"]: row["f1"] for row in groups},
        "raw": of.evaluate(ALL, raw=True, **options).overall["f1"] if "answers" not in options else "",
        "calibration error": f"{overall['calibration_error']:.3f}",
        "right over 0.9": overall["accuracy_when_sure"] or "",
    }


def wordnet_senses():
    *groups, overall = workspace.evaluate(ALL).rows()
    yield {"system": "first sense", "F1": overall["baseline"], **{row["word"]: row["baseline"] for row in groups}}
    with tempfile.TemporaryDirectory() as home, Workspace(workspace="benchmark_bare", home=Path(home)) as bare:
        add_wordnets(bare, DATA)
        yield all_words_row("no corpus", bare)
    yield all_words_row("the corpus", workspace)
    if SPLIT == "test":
        yield all_words_row("GlossBERT's answers", workspace, answers=ALL.with_name("glossbert.answers.txt"))


def encoder():
    yield all_words_row("the corpus, and `encoder`", workspace, method="encoder")


def coarse():
    """Of the instances of nouns with several synsets."""
    table, result = tables.with_senses(workspace.resources).senses, workspace.evaluate(ALL, coarse=True)
    senses = {
        judged.instance.id: table.senses_of(table.headwords.numbers[spelled(judged.instance.word)], NOUN)
        for judged in result.judged
        if judged.instance.pos == "noun"
    }
    nouns = [judged for judged in result.judged if len(senses.get(judged.instance.id, ())) > 1]
    words = {judged.instance.word: senses[judged.instance.id] for judged in nouns}.values()
    yield {
        "coarse answer": np.mean([judged.credit for judged in nouns]),
        "first group": np.mean([result.first_senses[judged.instance.id] for judged in nouns]),
        "synsets a noun": f"{np.mean(list(map(len, words))):.2f}",
        "groups a noun": f"{np.mean([len(set(table.groups(own))) for own in words]):.2f}",
        "all instances": result.overall["f1"],
    }


def word_classes():
    import train_word_classes  # it needs torch

    documents = list(train_word_classes.documents(DATA / "gold/ud-english", SPLIT))
    words = [
        Instance("", text, start, end, pos=CLASSES[class_of(tag)])
        for text, own in documents
        for start, end, tag, _ in own
        if class_of(tag) != OTHER
    ]
    answers = from_raw_text(workspace.tagger(), words, all=True)
    alone = [(word, a) for word, a in zip(words, answers, strict=True) if not a or " " not in a.word]
    yield {
        "the network": train_word_classes.accuracy(documents),
        "`--all`, outside WordNet's phrases": np.mean([bool(a) and a.pos == word.pos for word, a in alone]),
    }


def between_others(instances):
    """Each one between two sentences of another sense."""
    rng, senses = random.Random(0), grouped_by(instances, lambda each: (each.word, each.senses[0]))
    for each in instances:
        other = senses[rng.choice([key for key in senses if key[0] == each.word and key[1] != each.senses[0]])]
        before, after = f"{rng.choice(other).text} ", f" {rng.choice(other).text}"
        yield each._replace(text=before + each.text + after, start=each.start + len(before), end=each.end + len(before))


def sentences():
    """The tagger finds the targets itself, and an abstention is wrong."""
    twa, folder = DATA / "gold/twa", DATA / "gold/coarsewsd"
    words = {
        sense.word for each in (twa, folder) for sense in workspace.import_senses(each / "senses.tsv", train=False)
    }
    workspace.train(sorted(words))
    alone = gold.read_gold(folder, {"test": "test", "dev": "train"}[SPLIT])
    for name, raw in ("given", False), ("found in raw text", True):
        yield {
            "targets": name,
            "TWA": workspace.evaluate(twa, method="topical", raw=raw).overall["accuracy"] if SPLIT == "test" else "",
            **{
                column: workspace.evaluate(instances, method="topical", raw=raw).overall["mean_accuracy"]
                for column, instances in (("CoarseWSD", alone), ("between others", list(between_others(alone))))
            },
        }
    for word in words:
        workspace.remove_models(word)


def translation(methods=("topical",)):
    """A translation is right if it has two characters or more, and the human translation holds it."""
    rows = [json.loads(line) for line in (DATA / f"gold/ntrex/{SPLIT}.jsonl").read_text("utf-8").splitlines()]
    targets, human = [], []
    for own in grouped_by(rows, lambda row: row["document"]).values():
        text, at = "\n".join(row["en"] for row in own), 0
        for row in own:
            targets += [Instance("", text, at + start, at + end) for start, end in row["targets"]]
            human += [row["zh"]] * len(row["targets"])
            at += len(row["en"]) + 1
    for method in methods:
        answers = from_raw_text(workspace.tagger(method), targets, all=True)
        found = [answer.translation or "" if answer else "" for answer in answers]
        yield {"method": method, "NTREX": np.mean([len(t) > 1 and t in zh for t, zh in zip(found, human, strict=True)])}


def encoder_translation():
    return translation(["encoder"])


SECTIONS = {
    each.__name__: each
    for each in (wordnet_senses, coarse, word_classes, sentences, translation, encoder, encoder_translation)
}

if __name__ == "__main__":
    workspace.ingest(DATA / "corpus")
    add_wordnets(workspace, DATA)
    for word in {model["word"] for model in workspace.models()}:  # a trained word would keep its own senses
        workspace.remove_models(word)
    for section in sys.argv[2:] or SECTIONS:
        print(f"## {section}\n")
        print(markdown(list(SECTIONS[section]())), flush=True)
