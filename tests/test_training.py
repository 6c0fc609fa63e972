import multiprocessing

import pytest
import samples
from conftest import senses_of, teach

from topicsig import Options, PartialError, Sense, StackError, Workspace, as_senseval
from topicsig.corpus import ingest
from topicsig.models import storage
from topicsig.signatures import space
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
    (tmp_path / "a.xml").write_text(
        '<instance id="crane.1"><answer senseid="zorp"/><context>A <head>crane</head> flew.</context></instance>' * 3
    )
    trained.train("crane", adapt=tmp_path / "a.xml")
    model = storage.load_model(trained.resources.database, storage.list_models(trained.resources.database)[-1])
    assert model.settings["adapted"] == 1 and "zorp" not in model.features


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
    counts = [count[1:] for count in workspace.count_contexts("运动", by_sense=True)]
    assert counts == [("sport", "first", 6), ("movement", "first", 2), ("movement", "second", 4)]


def test_training_contexts_read_back_as_senseval(trained, tmp_path):
    contexts = list(trained.training_contexts("crane", limit=10))
    assert len(contexts) == 20 and any("reed" in context.concepts for context in contexts[:10])
    (tmp_path / "out.xml").write_text("".join(as_senseval(contexts)))
    overall = trained.evaluate(tmp_path / "out.xml").overall
    assert (overall["instances"], overall["accuracy"]) == (20, 1)
