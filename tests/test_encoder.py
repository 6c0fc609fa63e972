"""With real models, downloaded by name."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
import samples
from conftest import senses_of, teach
from huggingface_hub import snapshot_download

import topicsig
from topicsig import NotFoundError, Options, Sense
from topicsig.methods.encoder import transformer

SMALL = {"masked": "distilbert/distilbert-base-uncased", "english": "sentence-transformers/all-MiniLM-L6-v2"}
OPTIONS = Options(encoders=SMALL)
pytestmark = pytest.mark.timeout(900)


def test_without_labels(trained, tmp_path):
    trained.train(["crane", "tank"], method="encoder", options=OPTIONS)
    texts = [
        *samples.SENTENCES,
        "A sandhill crane and an egret.",
        "word " * 3000 + "Workers lift steel by crane " + "up " * 3000,
        "The crane.",
    ]
    answers = list(trained.disambiguate(texts, explain=True))
    assert [answer.sense for answer in answers] == [*samples.ANSWERS.values(), "crane%bird", "crane%machine", None]
    assert next(trained.disambiguate(texts[4], method="topical")).sense is None
    trained.export(tmp_path / "m", passages=True)
    assert list(topicsig.load(tmp_path / "m").tag(texts, explain=True)) == answers
    command = [sys.executable, "-m", "topicsig", "disambiguate", "--model", tmp_path / "m", "--json", texts[4]]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "crane%bird" in done.stdout and done.stderr == ""


def test_the_encoder_teaches_the_fast_model(trained, tmp_path):
    (tmp_path / "domain.txt").write_text("\n".join(example.text for example in samples.english_examples(each=40)))
    assert trained.train("crane", method="encoder", adapt=tmp_path / "domain.txt", options=OPTIONS)[0].adapted > 50
    assert trained.evaluate(samples.english_examples(seed=1), method="encoder").overall["accuracy"] > 0.9
    trained.export(tmp_path / "m", method="topical")
    texts = ["The crane and the zorp.", "The crane and the blick."]
    script = (
        f"import sys, topicsig; sys.modules['torch'] = None; print(*(a.sense for a in topicsig.load('m').tag({texts})))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "crane%bird crane%machine\n"
    )


def test_one_pass_serves_a_sentence_and_none_is_made_where_the_fast_model_is_sure(embedded, corpus_file, monkeypatch):
    teach(embedded, corpus_file).train(["crane", "tank"], method="encoder", options=OPTIONS)
    passages, encode = [], transformer.Transformer.encode
    monkeypatch.setattr(transformer.Transformer, "encode", lambda self, own: passages.extend(own) or encode(self, own))
    list(embedded.disambiguate([samples.SENTENCES[1], "We painted the <b>crane</b> and the tank."]))
    assert passages == [("We painted the crane and the tank.", [(15, 20), (29, 33)])]


def test_all_words(workspace, wordnet_file, tmp_path):
    def crane(tagger):
        return next(
            answer
            for answer in tagger.tag("A sandhill crane and an egret preened their plumage.", all=True)
            if answer.word == "crane"
        )

    workspace.import_lexicon(wordnet_file)
    (tmp_path / "a.txt").write_text("Workers lift steel.")
    workspace.train_all(method="encoder", adapt=tmp_path / "a.txt", options=OPTIONS)
    workspace.export(tmp_path / "m", all=True, method="encoder")
    assert crane(workspace.tagger()).synset == "00000021-n"
    answer = crane(workspace.tagger("encoder"))
    assert answer.synset == "00000011-n" and crane(topicsig.load(tmp_path / "m"))[:4] == answer[:4]
    assert [workspace.train_all(method="encoder")["encoded"] for _ in range(2)] == [4, 0]  # tank's and bank's


def test_a_chinese_word_with_no_labels(trained):
    trained.set_senses([Sense("东西", "nature", ["wetland", "feather"]), Sense("东西", "money", ["loan", "deposit"])])
    trained.train("东西", method="encoder", options=OPTIONS)
    assert senses_of(trained, ["森林里的麻雀和东西。", "信用卡欠的这笔东西要还。"]) == ["nature", "money"]


def test_a_model_that_is_no_encoder_is_refused(embedded):
    with pytest.raises(NotFoundError, match="not an encoder like BERT"):
        embedded.learn(
            samples.english_examples(), method="encoder", options=Options(encoders={"masked": "distilbert/distilgpt2"})
        )


def test_with_labels(workspace):
    workspace.learn(samples.chinese_examples() + samples.english_examples(), method="encoder", options=OPTIONS)
    assert (
        workspace.evaluate(samples.chinese_examples(seed=1) + samples.english_examples(seed=1)).overall["accuracy"]
        > 0.95
    )
    workspace.ingest_texts(["游泳是一项有益身体的运动。", "工人发起了抗议的运动。"])
    assert [context.left for context in workspace.contexts("运动", sense="movement")] == ["工人发起了抗议的"]


def test_batched_vectors_equal_the_librarys_own():
    import torch
    from transformers import AutoModel, AutoTokenizer

    snippets = [
        ("A ", "crane", " flew."),
        ("The tall and very old tower ", "cranes", " lifted a beam"),
        ("", "crane", ""),
    ]
    tokenizer, model = AutoTokenizer.from_pretrained(SMALL["english"]), AutoModel.from_pretrained(SMALL["english"])
    with torch.no_grad():
        plain = [
            model(**tokenizer("".join(s), return_tensors="pt")).last_hidden_state[0].mean(dim=0).numpy()
            for s in snippets
        ]
    ours = transformer.load(transformer.Identity(SMALL["english"]), False).embed(snippets)
    assert min(a @ b / np.linalg.norm(b) for a, b in zip(ours, plain, strict=True)) > 0.998


def test_a_model_refuses_another_encoder(embedded, tmp_path):
    source = snapshot_download(
        SMALL["english"], allow_patterns=["*.json", "*.txt", "model.safetensors"], ignore_patterns="*/*"
    )
    folder = shutil.copytree(source, tmp_path / "encoder")
    embedded.learn(samples.english_examples(), method="encoder", options=Options(encoders={"masked": str(folder)}))
    transformer.load.cache_clear()
    with (folder / "model.safetensors").open("r+b") as weights:
        weights.seek(-4, 2)
        weights.write(b"1234")
    with pytest.raises(NotFoundError, match="not the one that this model was trained with"):
        list(embedded.disambiguate("A crane in the marsh."))
