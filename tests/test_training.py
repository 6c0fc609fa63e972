import multiprocessing
import random

import numpy as np
import pytest
import samples
from conftest import run, senses_of, teach
from scipy import sparse

from topicsig import Options, PartialError, Sense, StackError, Tagger, Workspace, as_senseval
from topicsig.corpus import ingest
from topicsig.language import english
from topicsig.methods import topical
from topicsig.models.model import Model
from topicsig.signatures import space
from topicsig.signatures.settings import Weighting
from topicsig.signatures.space import Space
from topicsig.signatures.topics import Topic
from topicsig.signatures.translation import BilingualSpace
from topicsig.workspace import workers


@pytest.mark.parametrize("method", ["topical", "context-group"])
def test_the_main_job(trained, method):
    trained.train(["crane", "tank"], method=method)
    assert senses_of(trained, samples.SENTENCES) == list(samples.ANSWERS.values())
    assert {entry.chinese for entry in trained.signature("crane", sense="bird", top=5)} < set(
        samples.TOPICS["鹤"].split()
    )


def test_both_stacks_give_the_same_samples_models_and_answers(embedded, server, corpus_file):
    results = []
    for workspace in embedded, server:
        teach(workspace, corpus_file).train("crane", method="context-group", options=Options(cap=25))
        workspace.learn(samples.chinese_examples())
        texts = [*samples.SENTENCES, "足球运动有益健康。"]
        results.append(
            [
                list(workspace.contexts("tank")),
                workspace.signature("crane"),
                list(workspace.disambiguate(texts, explain=True)),
            ]
        )
    assert results[0] == results[1]


def test_function_words_are_no_part_of_a_signature(trained):
    assert not {"这里", "我们", "以及"} & {entry.chinese for entry in trained.signature("crane", top=200)}


def test_tagging_needs_no_index(trained):
    trained.resources.index.drop(*trained.resources.index.names())
    assert senses_of(trained, samples.SENTENCES, explain=True) == list(samples.ANSWERS.values())


def test_a_repeated_passage_counts_once(trained):
    before = trained.signature("crane")
    trained.ingest_texts(samples.documents(), "again")
    assert trained.train("crane")[0].examples == 2 * samples.EACH
    assert trained.signature("crane") == before


def test_empty_and_thin_senses_and_one_word_not_stopping_the_others(trained):
    trained.ingest_texts(["河岸上长满了芦苇。"])
    trained.set_senses([Sense("bass", "bass%fish", ["鲈鱼"]), Sense("bass", "bass%school", ["学校"])])
    trained.set_senses([Sense("bank", "bank%money", ["银行"]), Sense("bank", "bank%river", ["河岸"])])
    with pytest.raises(PartialError, match=r"not a word(.|\n)*'bass%fish'.*no contexts(.|\n)*'zzyzx'") as caught:
        trained.train(["bass", "zzyzx", "two + words", "bank"])
    assert [each.word for each in caught.value.result] == ["bank"]
    assert "'bank%river' of 'bank' (河岸) is thin: only 1 context" in trained.progress.warnings[-1]


@pytest.mark.parametrize("method", ["topical", "context-group"])
def test_workers_give_the_models_warnings_and_problems_of_one_process(trained, method):
    trained.ingest_texts(["河岸上长满了芦苇。"])  # so the concept space is out of date
    trained.set_senses([Sense("bass", "bass%fish", ["鲈鱼"]), Sense("bass", "bass%school", ["学校"])])
    trained.set_senses([Sense("bank", "bank%money", ["银行"]), Sense("bank", "bank%river", ["河岸"])])
    results = []
    for count in 2, 1:
        trained.progress.warnings.clear()
        with pytest.raises(PartialError) as caught:
            trained.train(["tank", "bass", "zzyzx", "bank", "crane"], method=method, workers=count)
        answers = list(trained.disambiguate(samples.SENTENCES, explain=True))
        results.append([caught.value.problems, caught.value.result, list(trained.progress.warnings), answers])
    assert results[0] == results[1] and all(results[0])
    assert trained.resources.database.counter("space") == (2 if method == "topical" else 1)


def test_a_daemon_process_ingests_and_trains_by_itself(embedded, corpus_file, monkeypatch):
    monkeypatch.setattr(ingest, "BATCH_CHARACTERS", 2000)
    monkeypatch.setattr(workers, "WORDS_PER_WORKER", 1)
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    assert senses_of(teach(embedded, corpus_file), samples.SENTENCES) == list(samples.ANSWERS.values())


def test_a_failure_in_a_worker_is_a_clear_error(trained):
    trained.resources.index.drop(*trained.resources.index.names())
    with pytest.raises(StackError, match="topicsig repair"):
        trained.train(["crane", "tank"], workers=2)


def test_a_word_with_no_senses_gets_proposed_ones(workspace, corpus_file):
    workspace.ingest(corpus_file)
    assert "tank" in workspace.ambiguous_nouns(500)
    workspace.train("tank")
    translations = {sense.sense: sense.translations for sense in workspace.senses("tank")}
    assert [translations[sense] for sense in senses_of(workspace, samples.SENTENCES)] == [["坦克"], ["水箱"]]


def test_a_train_that_dies_while_saving_leaves_the_previous_model(trained, monkeypatch):
    before, insert = list(trained.disambiguate(samples.SENTENCES)), trained.resources.database.insert

    def die(table, rows):
        if table == "model_senses":
            raise KeyboardInterrupt
        insert(table, rows)

    monkeypatch.setattr(trained.resources.database, "insert", die)
    with pytest.raises(KeyboardInterrupt):
        trained.train("crane", options=Options(cap=3))
    with Workspace(trained.settings) as other:
        assert list(other.disambiguate(samples.SENTENCES)) == before


def test_the_space_is_rebuilt_when_the_corpora_change_and_is_bounded(trained, monkeypatch):
    def built():
        trained.train("crane")
        return trained.resources.database.query("SELECT revision, sentences FROM space")[0]

    assert built() == (1, 720)
    monkeypatch.setattr(space, "MOST_PASSAGES", 200)
    trained.ingest_texts(["湿地里有鹤。"])
    revision, sentences = built()
    assert revision == 2 and 300 < sentences < 500


def test_hints_and_priors(trained):
    bird, machine = samples.SENSES[:2]
    trained.set_senses([bird._replace(hints=["origami"]), machine._replace(hints=["Liebherr"])])
    trained.train("crane")
    assert senses_of(trained, ["an origami crane", "a Liebherr crane"]) == ["crane%bird", "crane%machine"]
    for prior, winner in (0.999, "crane%bird"), (0.001, "crane%machine"):
        trained.set_senses([bird._replace(prior=prior), machine])
        trained.train("crane")
        assert senses_of(trained, "The teacher saw a crane.") == [winner]


def test_adapting_learns_the_domains_words(trained, tmp_path):
    texts = ["The crane and the zorp.", "The crane and the blick."]
    assert senses_of(trained, texts) == [None, None]
    (tmp_path / "domain.txt").write_text("\n".join(example.text for example in samples.english_examples(each=60)))
    assert trained.train("crane", adapt=tmp_path / "domain.txt")[0].adapted > 80
    assert senses_of(trained, texts) == ["crane%bird", "crane%machine"]


def test_adapting_to_a_labelled_file_does_not_read_its_labels(trained, tmp_path):
    instance = '<instance id="crane.1"><answer senseid="zorp"/><context>A <head>crane</head> {}.</context></instance>'
    (tmp_path / "a.xml").write_text("".join(map(instance.format, ["flew", "flew", "flew off", "flew away"])))
    assert trained.train("crane", adapt=tmp_path / "a.xml")[0].adapted == 3
    assert senses_of(trained, "The zorp and the crane.") == [None]


@pytest.mark.parametrize("method", ["linear", "naive-bayes"])
@pytest.mark.parametrize("examples", [samples.chinese_examples, samples.english_examples])
def test_learning_with_no_corpus(workspace, method, examples):
    workspace.learn(examples(), method=method)
    assert workspace.evaluate(examples(seed=1)).overall["accuracy"] >= 0.9
    assert any("No corpus" in warning for warning in workspace.progress.warnings) == (method == "linear")


def test_linear_generalises_through_the_concept_space(trained):
    trained.learn([samples.marked("湿地里的[东西]", "nature"), samples.marked("工地里的[东西]", "work")])
    assert senses_of(trained, ["羽毛這個東西", "钢材这个东西"]) == ["nature", "work"]


def test_a_few_labels_build_on_the_unlabelled_model(trained):
    trained.learn([samples.marked("The zorp and the [crane].", "crane%bird")] * 3)
    assert senses_of(trained, ["A zorp by a crane.", "Workers lift steel by crane."]) == ["crane%bird", "crane%machine"]
    assert senses_of(trained, "A zorp by a crane.", method="topical") == [None]


def test_the_concordance_of_one_sense_of_a_chinese_word(workspace):
    workspace.learn(samples.chinese_examples())
    examples = samples.chinese_examples(seed=2, each=6)
    workspace.ingest_texts([example.text for example in examples[:8]], "first")
    workspace.ingest_texts([example.text for example in examples[8:]], "second")
    assert {c.left + c.match + c.right for c in workspace.contexts("運動", sense="sport")} == {
        e.text for e in examples[:6]
    }
    counts = [count[1:4] for count in workspace.count_contexts("运动", by_sense=True)]
    assert counts == [("sport", "first", 6), ("movement", "first", 2), ("movement", "second", 4)]


def test_training_contexts_read_back_as_senseval(trained, tmp_path):
    contexts = list(trained.training_contexts("crane", limit=10))
    assert len(contexts) == 20 and any("reed" in context.concepts for context in contexts[:10])
    (tmp_path / "out.xml").write_text("".join(as_senseval(contexts)))
    overall = trained.evaluate(tmp_path / "out.xml").overall
    assert (overall["instances"], overall["accuracy"]) == (20, 1)


def test_the_translation_is_the_one_that_fits(trained):
    trained.set_senses([Sense("site", "work", ["港口", "学校"]), Sense("site", "wild", ["湿地"])])
    trained.train("site")
    first, second = trained.disambiguate(
        ["Steel and cargo fill the site.", "Teachers and students fill the site."], alternatives=True
    )
    assert [(a.translation, a.translations) for a in (first, second)] == [("港口", ["学校"]), ("学校", ["港口"])]


def test_a_chinese_word_with_no_labels(workspace, tmp_path):
    rng = random.Random(0)
    uses = {topic: [samples.document("东西", rng, samples.TOPICS[topic]) for _ in range(8)] for topic in ("鹤", "银行")}
    workspace.ingest_texts([*samples.documents(), *uses["鹤"], *uses["银行"]])
    (tmp_path / "senses.tsv").write_text(
        "word\tsense\ttranslations\n東西\tnature\twetland; migratory bird\n東西\tmoney\tloan\n"
    )
    assert workspace.import_senses(tmp_path / "senses.tsv")[0].translations == ["wetland", "migratory bird"]
    exported = run(workspace, "senses", "export").out
    assert run(workspace, "senses", "import", "-", "--json", stdin=exported.encode()).rows[0]["translations"] == [
        "wetland",
        "migratory bird",
    ]
    workspace.train("东西")
    first, second = workspace.disambiguate("蘆葦和羽毛旁邊的東西。存款和现金这些东西。")
    assert (first.form, first.sense, second.sense, second.translation) == ("東西", "nature", "money", "loan")
    assert {c.left + c.match + c.right for c in workspace.contexts("东西", sense="money")} == set(uses["银行"])


def test_a_chinese_words_senses_are_proposed_from_its_meanings(workspace, corpus_file, tmp_path):
    (tmp_path / "mine.tsv").write_text("玩意\twetland; marsh; loan\n")
    workspace.import_lexicon(tmp_path / "mine.tsv")
    workspace.ingest(corpus_file)
    workspace.train("玩意")
    assert [sense.translations for sense in workspace.senses("玩意")] == [["wetland", "marsh"], ["loan"]]


def test_the_kinds_of_evidence_add_up_on_paper():
    settings, none, apart = Weighting(topic=4, synsets=4), np.zeros((2, 2)), np.array([[1.0, 0], [-1, 0]])
    assert topical.sense_vectors(apart, none, none, settings) == pytest.approx(4 * apart)
    assert topical.sense_vectors(apart, apart[:, ::-1], none, settings) == pytest.approx(
        4 / 2 ** (1 / 1.5) * np.array([[1, 1], [-1, -1]])
    )


def test_first_order_weights_on_paper():
    """Two lemmas, each translated by one of two equally frequent words. Four contexts hold only the first."""
    bilingual = BilingualSpace(
        Space(["甲", "乙"], np.array([5, 5]), np.eye(2), 10), np.eye(2), ["a", "b"], sparse.eye_array(2).tocsr()
    )
    topic = Topic([], sparse.csr_array([[1.0, 0]] * 4), np.full(4, 0.1), np.zeros(2), 4)
    assert np.exp(topical.first_order([topic], bilingual, 4)[:, 0]) == pytest.approx([(4 + 2) / 8 / 0.5, 2 / 8 / 0.5])


def test_sense_vectors_on_paper():
    """Topics along x, and glosses along y. With the norm 1.5, weights 4 and 4 are each scaled by 2 ** (-2 / 3)."""
    topics, glosses = np.array([[3.0, 1], [-1, 1]]), np.array([[0.0, 1], [0, -1]])
    settings, each = Weighting(topic=4, gloss=4), 4 * 2 ** (-2 / 3)
    assert topical.sense_vectors(topics, 0 * topics, glosses, settings) == pytest.approx(
        each * np.array([[1, 1], [-1, -1]])
    )
    assert topical.sense_vectors(topics, 0 * topics, 0 * glosses, settings) == pytest.approx(
        np.array([[4, 0], [-4, 0]])
    )


def test_a_score_on_paper():
    """ "marsh" is next to the word, "steel" is a content word further, and each has a weight for one sense."""
    weights = np.array([[2.0, 0], [0, 3], [0, 0.5]])
    model = Model(
        "crane", "topical", ["a", "b"], {"features": "window"}, ["marsh", "steel", "-1 marsh"], weights, [0, 0.25]
    )
    near, far = 1, 1 / (1 + 1 / english.HALF_DISTANCE)
    length = (near**2 + far**2 + 0.5) ** 0.5
    lead = (3 * far - 2 * near) / length + 0.5 + 0.25
    [answer] = Tagger.of([model]).tag("The steel marsh crane.")
    assert (answer.sense, answer.confidence) == ("b", pytest.approx(1 / (1 + np.exp(-lead)), abs=1e-4))
