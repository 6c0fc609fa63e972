"""Every word, with WordNet's senses, its gloss and its translation."""

import json
import zipfile

import numpy as np
import pytest
import samples
import spacy
import wordnets
from conftest import fresh, run, senses_of
from wordnets import KEYS

import topicsig
from topicsig import InputError, NotFoundError, Sense
from topicsig.language import english
from topicsig.table import contexts, domain, settings
from topicsig.tagging import documents
from topicsig.text.occurrences import Occurrences
from topicsig.workspace import tables

BIRD, MACHINE = "00000011-n", "00000021-n"
TEXT = "Workers slowly lifted the heavy steel with a crane in London. The geeses took off near Mr Zorp and his teacher."
MARSH = "A crane nests in the reeds of the marsh."


def prepare(workspace, wordnet_file, corpus_file=None):
    workspace.import_lexicon(wordnet_file)
    if corpus_file:
        workspace.ingest(corpus_file)
    return workspace


@pytest.fixture(scope="module")
def ready(urls, tmp_path_factory, wordnet_file, corpus_file):
    with fresh(tmp_path_factory.mktemp("all"), **urls) as workspace:
        yield prepare(workspace, wordnet_file, corpus_file)


def test_every_word_gets_a_part_of_speech_and_what_wordnet_has(ready):
    rows = run(ready, "disambiguate", "--all", TEXT, "--json").rows
    assert [(row["form"], row["word"], row["pos"], row["synset"]) for row in rows[:9]] == [
        ("Workers", "worker", "noun", "00000053-n"),
        ("slowly", "slowly", "adverb", "00000080-r"),
        ("lifted", "lift", "verb", "00000060-v"),
        ("heavy", "heavy", "adjective", "00000070-a"),
        ("steel", "steel", "noun", "00000052-n"),
        ("crane", "crane", "noun", MACHINE),
        ("London", "london", "name", "00000054-n"),
        ("geeses", "goose", "noun", "00000051-n"),
        ("took off", "take off", "verb", "00000062-v"),
    ]
    crane = rows[5]
    assert (crane["key"], crane["gloss"]) == (KEYS["crane", MACHINE], wordnets.SYNSETS[MACHINE][1])
    assert crane["translation"] in ("起重机", "吊车")
    assert [(row["sense"], row["note"]) for row in rows[-2:]] == [
        (None, "WordNet has no such name"),
        (None, "WordNet has no such noun"),
    ]


def test_evidence_alternatives_and_the_least_confidence(ready):
    crane = next(ready.disambiguate(MARSH, all=True, explain=True, alternatives=True))
    assert (crane.synset, crane.translation[-1]) == (BIRD, "鹤") and {"marsh", "reed", "nest"} >= set(
        crane.evidence
    ) != set()
    assert [each["sense"] for each in crane.senses[:2]] == [crane.sense, crane.runner_up]
    assert sum(each["confidence"] for each in crane.senses) == pytest.approx(1, abs=0.001)
    assert next(ready.disambiguate(MARSH, all=True, min_confidence=1)).note == "below the minimum confidence"


def test_coarse_senses_are_groups(ready):
    fine, coarse = (next(ready.disambiguate(MARSH, all=True, coarse=flag)) for flag in (False, True))
    assert coarse.synset == f"{BIRD} 00000012-n" and coarse.sense.startswith("crane%") and coarse.key == fine.key
    assert coarse.confidence > fine.confidence and coarse.runner_up != coarse.sense


def test_it_needs_no_corpus_and_is_built_again_with_one(workspace, wordnet_file, corpus_file):
    query = prepare(workspace, wordnet_file).resources.database.query
    for revision in 1, 2:
        found = [a.synset for a in workspace.disambiguate([MARSH, TEXT], all=True) if a.word == "crane"]
        assert found == [BIRD, MACHINE] and query("SELECT revision FROM shared_tables") == [(revision,)]
        workspace.ingest(corpus_file)
    [(translations, vector)] = query("SELECT translations, vector FROM synset_vectors WHERE synset = ?", BIRD)
    near, far = (query("SELECT vector FROM lemma_vectors WHERE lemma = ?", word)[0][0] for word in ("湿地", "工地"))
    assert translations[0] == "鹤" and vector @ near > vector @ far


def test_both_stacks_and_the_file_give_the_same_answers(embedded, server, wordnet_file, corpus_file, tmp_path):
    texts, options = [TEXT, MARSH, *samples.SENTENCES], {"all": True, "explain": True, "alternatives": True}
    first, second = (
        list(prepare(w, wordnet_file, corpus_file).disambiguate(texts, **options)) for w in (embedded, server)
    )
    server.export(path := tmp_path / "m", all=True)
    assert first == second == list(topicsig.load(path).tag(texts, **options))
    [card] = json.loads(zipfile.ZipFile(path).read("card.json")).values()
    assert "made-up licence" in card["wordnet"]["licence"] and "CC BY-SA" in card["dictionaries"][0]["licence"]
    nlp = spacy.blank("en")
    nlp.add_pipe("topicsig", config={"path": str(path), "all": True})
    assert (nlp(MARSH)[1]._.sense_synset, nlp(MARSH)[1]._.sense_translation[-1]) == (BIRD, "鹤")


def test_damage_in_a_large_files_table_is_found_when_it_is_used(ready, tmp_path, monkeypatch):
    monkeypatch.setattr("topicsig.tagging.model_file._CHECKED_AT_ONCE", 0)
    ready.export(path := tmp_path / "m", all=True)
    path.write_bytes(path.read_bytes().replace(b"a wading bird", b"a wooden bird"))
    with pytest.raises(InputError, match="damaged"):
        list(topicsig.load(path).tag(MARSH, all=True))


def test_an_answer_depends_on_its_document_alone(ready, monkeypatch):
    texts = [TEXT, "", MARSH, *samples.SENTENCES, "the of", f"{MARSH}\n\n{TEXT}"] * 3
    alone = [a._replace(item=n) for n, text in enumerate(texts) for a in ready.disambiguate(text, all=True)]
    assert list(ready.disambiguate(texts, all=True)) == alone
    monkeypatch.setattr(documents, "BATCH_CHARACTERS", 400)
    assert list(ready.disambiguate(texts, all=True)) == alone


def test_a_trained_word_keeps_its_own_senses_through_a_new_table(workspace, wordnet_file, corpus_file, tmp_path):
    workspace.ingest(corpus_file)
    workspace.set_senses(samples.SENSES)
    workspace.train(["crane", "tank"])
    before = list(workspace.disambiguate(samples.SENTENCES))
    workspace.export(tmp_path / "m")
    with pytest.raises(NotFoundError, match="export FILE --all"):
        topicsig.load(tmp_path / "m").tag(MARSH, all=True)
    found = prepare(workspace, wordnet_file).disambiguate(
        "They crane their necks to see the water tank leak fuel.", all=True
    )
    senses = {answer.form: answer.sense for answer in found}
    assert (senses["crane"], senses["tank"]) == (KEYS["crane", "00000061-v"], "tank%container")
    assert list(workspace.disambiguate(samples.SENTENCES)) == before
    for word in "crane", "tank":
        workspace.remove_models(word)
    assert workspace.resources.database.query("SELECT revision FROM shared_tables") == [(2,)]


def test_adapting_learns_a_domains_senses_for_all_words(workspace, wordnet_file, corpus_file, tmp_path):
    def sense():
        return next(workspace.disambiguate("The crane.", all=True)).synset

    prepare(workspace, wordnet_file, corpus_file)
    (tmp_path / "birds.txt").write_text(f"{MARSH}\n\n" * 40)
    assert sense() == MACHINE
    assert run(workspace, "train", "--all", "--adapt", tmp_path / "birds.txt", "--json").rows[0]["adapted"] >= 3
    assert sense() == BIRD
    workspace.export(tmp_path / "m", all=True)
    assert next(topicsig.load(tmp_path / "m").tag("The crane.", all=True)).synset == BIRD
    workspace.train_all()
    assert sense() == MACHINE


def test_the_shift_of_a_prior_on_paper(monkeypatch):
    monkeypatch.setattr(domain, "_ROUNDS", 1)
    senses, shifts = domain.prior_shifts(np.full(6, 2), np.tile([4, 5], 6), np.tile(np.log([9, 1]), 6), np.zeros(12))
    assert senses.tolist() == [4, 5] and np.exp(shifts) == pytest.approx([(5.4 + 3) / 12 / 0.5, (0.6 + 3) / 12 / 0.5])


def test_a_context_vector_against_a_slow_version(ready):
    table = tables.current(ready.resources).lemmas("en")
    sentences = [["steel", "crane", "port", "worker"], ["marsh"], ["crane", "lake"]]
    text = " ".join(f"The {' of '.join(words)}." for words in sentences)
    found = Occurrences.of(
        [topicsig.Instance("crane", text, at, at + 5) for at in (text.index("crane"), text.rindex("crane"))], english
    )

    def vector(word):
        return table.vectors(table.rows([word]))[0]

    def own(words):
        place = words.index("crane")
        total = sum(
            vector(w) / (1 + (abs(n - place) - 1) / settings.HALF_DISTANCE) for n, w in enumerate(words) if n != place
        )
        return total / np.sqrt(total @ total + settings.SHORT)

    nearby = sum(sum(map(vector, words)) / (1 + n / settings.HALF_SENTENCES) for n, words in enumerate(sentences))
    expected = settings.OWN_SENTENCE * own(sentences[0]) + settings.SAME_WORD / 3 * own(sentences[2])
    expected += settings.NEARBY_SENTENCES * nearby / np.linalg.norm(nearby)
    assert contexts.contexts_of(found.tokens, found.extents, np.zeros(2, int), table).vectors[0] == pytest.approx(
        expected, abs=1e-5
    )


def test_signatures_and_contexts_of_any_synset(ready):
    assert {c.match for c in ready.contexts(BIRD)} == {"鹤"}
    assert {c.match for c in ready.contexts("crane", sense=KEYS["crane", MACHINE])} == {"起重机"}
    assert {entry.chinese for entry in ready.signature(BIRD, top=5)} < set(samples.TOPICS["鹤"].split())
    untranslated = ready.signature(KEYS["goose", "00000051-n"], top=3)
    assert {entry.count for entry in untranslated} == {0} and {e.chinese for e in untranslated} & {
        "鹤",
        *samples.TOPICS["鹤"].split(),
    }


def test_evaluating_all_words(ready, tmp_path):
    sentences = [
        "A crane/crane/NOUN nests in the reeds of the marsh .",
        "Workers lift/lift/VERB steel with a crane/crane/NOUN .",
        "The soldiers in war will crane/crane/NOUN their necks .",
    ]
    keys = {"d0.s0.t1": [BIRD, "00000012-n"], "d1.s0.t5": [MACHINE], "d2.s0.t5": [MACHINE]}
    lines = [f"made.{name} {' '.join(KEYS['crane', each] for each in own)}" for name, own in keys.items()]
    (data := tmp_path / "made.data.xml").write_text(wordnets.all_words_xml(sentences))
    (key := tmp_path / "made.gold.key.txt").write_text(
        "\n".join([*lines, f"made.d1.s0.t1 {KEYS['lift', '00000060-v']}"])
    )
    rows = run(ready, "evaluate", data, "--key", key, "--write-answers", tmp_path / "answers", "--json").rows
    assert [(row["word"], row["instances"], row["f1"]) for row in rows] == [
        ("noun", 3, 1),
        ("verb", 1, 1),
        ("made", 4, 1),
        ("ALL", 4, 1),
    ]
    assert rows[-1]["baseline"] == 0.75
    assert (tmp_path / "answers").read_text().splitlines()[0] == f"made.d0.s0.t1 {KEYS['crane', BIRD]}"
    assert ready.evaluate(data, raw=True).overall["recall"] == 0.75  # the last is a verb
    (tmp_path / "answers").write_text(f"made.d1.s0.t5 {KEYS['crane', MACHINE]} {KEYS['crane', BIRD]}\n")
    given = ready.evaluate(data, answers=tmp_path / "answers").overall
    assert (given["precision"], given["recall"], given["f1"]) == (0.5, 0.125, 0.2)
    with pytest.raises(InputError, match="so it stays"):
        ready.evaluate(data).write_answers(key)


def test_proposed_senses_are_groups_with_all_their_parts(workspace, wordnet_file, corpus_file):
    machine, bird, verb = sorted(
        prepare(workspace, wordnet_file, corpus_file).propose_senses("crane"), key=lambda s: (s.pos, s.gloss)
    )
    assert (bird.translations[0], bird.synset, bird.gloss) == ("鹤", f"{BIRD} 00000012-n", wordnets.SYNSETS[BIRD][1])
    assert "起重机" in machine.translations and (verb.pos, verb.gloss) == ("verb", "stretch the neck")
    assert len(
        {s.sense for s in (machine, bird, verb)}
    ) == 3 and machine.prior + bird.prior + verb.prior == pytest.approx(1, abs=0.02)
    workspace.train(["crane", "take off", "steel"])
    texts = [MARSH, "They crane their necks.", "It is steel."]
    assert senses_of(workspace, texts) == [bird.sense, verb.sense, workspace.senses("steel")[0].sense]
    assert len(workspace.propose_senses("crane", source="wordnet")) == 4
    assert {"tank", "crane"} >= set(workspace.ambiguous_nouns(5)) - {"bank"} != set()


@pytest.mark.parametrize("evidence", [{"gloss": "land beside a lake with reeds"}, {"synset": "00000041-n"}], ids=str)
def test_a_sense_with_no_contexts_is_learned_from_its_gloss_or_synset(workspace, wordnet_file, corpus_file, evidence):
    prepare(workspace, wordnet_file, corpus_file)
    workspace.set_senses([Sense("bank", "money", ["银行"]), Sense("bank", "shore", ["河岸"], **evidence)])
    workspace.train("bank")
    assert senses_of(workspace, ["The bank of the lake.", "The bank made a loan."]) == ["shore", "money"]
    assert "from its gloss or synset alone" in workspace.progress.warnings[-1]
