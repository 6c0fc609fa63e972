import pytest
import samples

from topicsig import InputError, Instance, NotFoundError
from topicsig.evaluation import feature_sets, scores
from topicsig.evaluation.gold import read_gold
from topicsig.evaluation.scores import Judged

WORDS = "crane", "cranes", "tank", "tank"
LOOSE = """<instance id="tank.1" docsrc = "BNC/A">
<answer instance="tank.1" senseid="tank%container"/>
<context>
Fuel &amp; oil & a caf&eacute; < 3 <head>tanks</head> leak. </context>
</instance>
<instance id="tank.1"><answer senseid="tank%container"/><context>A <head>tank</head> valve</context></instance>
<instance id="tank.2"><answer senseid="ank%container"/><context>A <head>tank</head> of soldiers</context></instance>
"""


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "gold").write_bytes(text.encode(encoding))
    return read_gold(tmp_path / "gold", "test")


def test_loose_senseval(tmp_path):
    first = read(tmp_path, LOOSE)[0]
    assert (first.word, first.text, first.text[first.start : first.end]) == (
        "tank",
        "Fuel & oil & a café < 3 tanks leak.",
        "tanks",
    )


def test_nltk_tags(tmp_path):
    words = '<wf pos="DT">the</wf> <head> <wf pos="NNS">lines</wf> </head> <wf pos=".">.</wf>'
    [instance] = read(
        tmp_path, f'<lexelt item="line-n"><instance id="x"><context>{words}</context></instance></lexelt>'
    )
    assert (instance.word, instance.given) == ("line", (["the", "lines", "."], ["DT", "NNS", "."], 1))


def test_semeval_tags_make_the_target_one_token(tmp_path):
    words = "".join(f'<word pos="{tag}"><token>{word}</token></word>' for word, tag in [("学", "v"), ("中医药", "n")])
    text = f'<instance id="中医.1"><context>学<head>中医</head>药</context><postagging>{words}</postagging></instance>'
    assert read(tmp_path, text, "utf-8-sig")[0].given == (["学", "中医", "药"], ["v", "n", "n"], 1)


@pytest.mark.parametrize(
    "text",
    [
        'sentence,sense\n"Well, two [[cranes]] flew [sic].",bird\n',
        "My data;;\r\n\r\nLABEL;Word;Text\r\nbird;Crane;Well, two cranes flew [sic].\r\n",
        "Well, two <head>cranes</head> flew [sic].\tbird\n",
    ],
)
def test_spreadsheets(tmp_path, text):
    assert read(tmp_path, text)[0][:5] == ("crane", "Well, two cranes flew [sic].", 10, 16, ["bird"])


def test_an_unclear_target_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 2 needs exactly one target"):
        read(tmp_path, "word,sentence,sense\ncrane,A crane saw a crane,bird\n")


def test_coarsewsd_folders(tmp_path):
    (folder := tmp_path / "crane").mkdir()
    files = {
        "classes_map.txt": '{"0": "bird", "1": "machine"}',
        "train.data.txt": "0\tcrane .\n",
        "train.gold.txt": "0",
    }
    for name, text in (files | {"test.data.txt": "1\ttwo cranes lift\n", "test.gold.txt": "1"}).items():
        (folder / name).write_text(text)
    (tmp_path / "senses.tsv").write_text("word\tsense\ttranslations\n")
    assert [i[:5] for i in read_gold(tmp_path, "test")] == [("crane", "two cranes lift", 4, 10, ["machine"])]
    assert [i.senses for i in read_gold(tmp_path, "train")] == [["bird"]]


def test_evaluating_stored_models(trained, tmp_path):
    (gold := tmp_path / "tank.test").write_text(LOOSE)
    result = trained.evaluate(gold)
    assert [(row["word"], row["instances"], row["accuracy"], row["baseline"]) for row in result.rows()] == [
        ("tank", 3, 2 / 3, 1),
        ("ALL", 3, 2 / 3, 1),
    ]
    assert "'ank%container' as 'tank%container'" in trained.progress.warnings[0]
    assert [error["id"] for error in result.errors()] == ["tank.2"]
    assert [(cell["sense"], cell["count"]) for cell in result.confusion()] == [
        ("tank%container", 2),
        ("tank%vehicle", 1),
    ]
    assert trained.evaluate(gold, many_to_one=True).overall["accuracy"] == 1
    result.write_answers(tmp_path / "answers")
    assert trained.evaluate(gold, answers=tmp_path / "answers").overall["accuracy"] == 2 / 3
    with pytest.raises(NotFoundError, match="topicsig train tank --method context-group"):
        trained.evaluate(gold, method="context-group")


def test_the_senseval_scorer_on_paper(embedded, tmp_path):
    instances = "".join(f'<instance id="art.{n}"><context><head>art</head></context></instance>' for n in range(1, 6))
    files = {
        "gold.xml": f'<lexelt item="art.n">{instances}</lexelt>',
        "key": "art art.01 a b\nart art.2 a\nart art.3 a\nart art.4 c\nart art.9 a\n",
        "answers": "art.n art.1 b !! right\nart.n art.2 a/3 b/1\nart.n art.3 b c\n",
        "map": "a 2 top\nb 2 top\nc\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    arguments = {"gold": tmp_path / "gold.xml", "key": tmp_path / "key", "answers": tmp_path / "answers"}
    fine = embedded.evaluate(**arguments).overall
    assert (fine["attempted"], fine["precision"], fine["recall"]) == (3 / 4, 1.75 / 3, 1.75 / 4)
    assert ["art.9" in embedded.progress.warnings[0], "art.5" in embedded.progress.warnings[1]] == [True, True]
    assert embedded.evaluate(**arguments, sense_map=tmp_path / "map").overall["recall"] == 2.5 / 4


def judged(pairs, confidence=1.0):
    return [Judged(Instance("w", "w", 0, 1, [gold]), {answer: 1.0}, confidence) for gold, answer in pairs]


def test_statistics_on_paper():
    assert scores.macro_f1(judged(["aa", "aa", "ab", "bb"])) == pytest.approx((4 / 5 + 2 / 3) / 2)
    score = scores.score("w", [judged(["aa"] * 320 + ["ab"] * 80)])
    assert (score.low, score.high) == pytest.approx((0.8 - 1.96 * 0.02, 0.8 + 1.96 * 0.02), abs=0.005)
    # Five differences all one way: two of the 32 assignments of sign are as extreme.
    assert scores.compare(judged(["aa"] * 10), judged(["aa"] * 5 + ["ab"] * 5)) == pytest.approx(
        (0.5, 2 / 32), abs=0.006
    )
    assert scores.calibration_error(judged(["aa", "ab"], 0.9) + judged(["aa", "ab"], 0.5)) == pytest.approx(0.2)


def test_cross_validation_holds_examples_out_and_stores_nothing(embedded):
    assert embedded.evaluate(samples.chinese_examples(), folds=3, method="naive-bayes").overall["accuracy"] > 0.9
    unique = [samples.marked(f"the [crane] {'q' * (n + 2)}", "ab"[n % 2]) for n in range(20)]
    assert embedded.evaluate(unique, folds=4).overall["accuracy"] < 0.6
    assert embedded.models() == []


@pytest.mark.parametrize(("name", "mark"), [("a.png", b"PNG"), ("a.svg", b"<svg")])
def test_the_feature_set_report(embedded, tmp_path, name, mark):
    trials = embedded.compare_feature_sets(samples.chinese_examples())
    word, overall = feature_sets.table(trials)
    assert word["B2"] == overall["B2"] == max(trial.accuracy for trial in trials if trial.feature_set == "B2")
    feature_sets.plot(trials, tmp_path / name)
    assert mark in (tmp_path / name).read_bytes()[:400]


def test_a_paired_test_pairs_instances_and_not_places(trained, tmp_path):
    texts = [text.replace(word, f"[[{word}]]") for text, word in zip(samples.SENTENCES, WORDS, strict=True)]
    rows = [f"{texts[n]},{list(samples.ANSWERS.values())[n] if n else 'crane%machine'}" for n in (2, 0, 3, 1)]
    (gold := tmp_path / "gold.csv").write_text("\n".join(["sentence,sense", *rows]))
    applied = trained.evaluate(gold)
    applied.write_answers(tmp_path / "answers")
    given = trained.evaluate(gold, answers=tmp_path / "answers")
    assert [j.credit for j in given.judged] != [j.credit for j in applied.judged]
    assert given.compare(applied) == (0, 1)
    better = [each._replace(answer={each.instance.senses[0]: 1.0}) for each in given.judged]
    assert scores.compare(better, applied.judged) == (0.25, 1)


def test_adapting_to_a_coarsewsd_folder_reads_its_training_text_alone(trained, tmp_path):
    (folder := tmp_path / "crane").mkdir()
    (folder / "classes_map.txt").write_text('{"0": "crane (bird)"}')
    for split, word in ("train", "marsh"), ("test", "steel"):
        (folder / f"{split}.data.txt").write_text(f"1\ta crane by {word}\n")
        (folder / f"{split}.gold.txt").write_text("0\n")
    assert trained.train("crane", adapt=folder)[0].adapted == 1


def test_answers_are_written_with_the_keys_ids_and_weighed_as_senseval_does(workspace, tmp_path):
    instances = "".join(f'<instance id="colourless.{n}"><context><head>a</head></context></instance>' for n in (1, 2))
    files = {
        "gold.xml": f'<lexelt item="colourless.a">{instances}</lexelt>',
        "key": "colorless colourless.01 dull\ncolorless colourless.02 pale\n",
        "answers": "colorless colourless.1 dull/0.5\ncolorless colourless.2 pale\ncolorless colourless.2 dull\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    result = workspace.evaluate(tmp_path / "gold.xml", key=tmp_path / "key", answers=tmp_path / "answers")
    assert (result.overall["instances"], result.overall["recall"]) == (2, 0.75)
    result.write_answers(tmp_path / "written")
    assert (tmp_path / "written").read_text() == "colorless colourless.01 dull/0.5000\ncolorless colourless.02 pale\n"
