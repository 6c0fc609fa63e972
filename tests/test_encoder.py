"""With real models, downloaded by name."""

import shutil

import numpy as np
import pytest
import samples
from huggingface_hub import snapshot_download

import topicsig
from topicsig import NotFoundError, Options
from topicsig.methods import transformer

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

    (tmp_path / "domain.txt").write_text("\n".join(example.text for example in samples.english_examples()))
    assert trained.train("crane", method="encoder", adapt=tmp_path / "domain.txt", options=OPTIONS)[0].adapted > 20
    assert trained.evaluate(samples.english_examples(seed=1), method="encoder").overall["accuracy"] > 0.9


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
