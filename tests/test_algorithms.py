"""Each algorithm against a case worked out on paper, or a slow and obvious version."""

import math
import random
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
import samples
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from topicsig import Instance, Options
from topicsig.language import chinese, english
from topicsig.language.tokens import Analysed
from topicsig.methods import adaptation, naive_bayes
from topicsig.methods.labels import Labels, folds_of, labels_of, logistic_regression
from topicsig.signatures import packing
from topicsig.signatures.space import build_space, shared_sentences
from topicsig.signatures.translation import BilingualSpace
from topicsig.support.arrays import softmax
from topicsig.table import proposing
from topicsig.text import windows
from topicsig.text.occurrences import Occurrences


def test_the_space_counts_shared_sentences_once_whatever_their_order():
    texts = [" ".join(chinese.segment(text)) for text in samples.documents()]
    passages = list(enumerate(texts))
    space, neighbours = build_space(passages, set(), lambda *_: None)
    sets = [set(sentence.split()) for text in texts for sentence in text.split("。")]
    for word, frequency, (positions, counts) in zip(space.words, space.frequencies, neighbours, strict=True):
        assert frequency == sum(word in each for each in sets)
        assert counts == [sum({word, space.words[other]} <= each for each in sets) for other in positions]
    own, other = ([space.vector("湿地") @ space.vector(w) for w in samples.TOPICS[t].split()] for t in ("鹤", "起重机"))
    assert min(own) > max(other)
    again, _ = build_space(passages[::-1] + passages[:50], set(), lambda *_: None)
    assert again.words == space.words and np.array_equal(again.vectors, space.vectors)


@pytest.mark.parametrize("gathered", [1, 7, 1000])
def test_shared_sentences_is_the_matrix_product(monkeypatch, gathered):
    monkeypatch.setattr("topicsig.signatures.space._GATHERED", gathered)
    holds = np.random.default_rng(0).random((40, 12)) < 0.3
    holds[:, [0, 5, 11]] = False
    counts = shared_sentences(sparse.csr_array(holds.T), sparse.csr_array(holds[:, :8]))
    assert np.array_equal(counts, holds.T.astype(int) @ holds[:, :8])


def test_a_packed_space_comes_back(embedded, monkeypatch):
    monkeypatch.setattr(packing, "_PART_BYTES", 1000)
    passages = enumerate(" ".join(chinese.segment(text)) for text in samples.documents())
    bilingual = BilingualSpace.join(
        build_space(passages, set(), lambda *_: None)[0], embedded.resources.lexicon.concepts()
    )
    parts = list(packing.pack(bilingual))
    back = packing.unpack(parts[::-1])
    assert sum(name == "vectors" for name, _, _ in parts) > 1 and len(back.observed) < len(back.space.words)
    assert (back.space.words, back.lemmas) == (bilingual.space.words, bilingual.lemmas)
    assert np.array_equal(back.space.frequencies, bilingual.space.frequencies)
    assert np.array_equal(back.matrix.toarray(), bilingual.matrix.toarray())
    assert np.allclose(back.space.vectors, bilingual.space.vectors, atol=2e-5)
    assert np.allclose(back.observed, bilingual.observed, atol=2e-5)


def test_features_keep_their_ids_where_their_hashes_share_a_slot(monkeypatch):
    monkeypatch.setattr(windows, "_HASH_SLOTS", 8)
    rows, rng = windows.FeatureRows(english.vocabulary()), random.Random(0)
    features = [f"{place}word{number}" for place in ("", "-1 ", "form ") for number in range(10)]
    for _ in range(20):
        chosen = rng.choices(features, k=rng.randrange(15))
        assert windows.feature_names(rows.encode(chosen), rows.vocabulary) == chosen


def test_context_group_follows_the_papers_steps(embedded, corpus_file):
    embedded.ingest(corpus_file)
    embedded.set_senses(samples.SENSES)
    embedded.train("crane", method="context-group", options=Options(dimensions=9))
    lexicon = embedded.resources.lexicon.concepts()

    def concepts(context):
        words = chinese.segment(context.left) + chinese.segment(context.right)
        return [frozenset(lexicon[w].core) for w in words if w in lexicon and lexicon[w].tag[0] in "nva"]

    contexts = {
        s: list(map(concepts, embedded.contexts("crane", sense=s, limit=None))) for s in ("crane%bird", "crane%machine")
    }
    every = [context for own in contexts.values() for context in own]
    frequencies = Counter(concept for context in every for concept in context)
    dimensions = [
        frozenset(name.split(", "))
        for (name,) in embedded.resources.database.query("SELECT concept FROM model_concepts")
    ]
    assert sorted(map(frequencies.get, dimensions)) == sorted(frequencies.values())[-9:]
    vector = {
        c: np.array([sum(c in context and d in context for context in every) for d in dimensions]) for c in frequencies
    }
    senses = {sense: sum(vector[c] for context in own for c in context) for sense, own in contexts.items()}

    lemmas, rng, winners = sorted({lemma for c in frequencies for lemma in c} - {"crane"}), random.Random(0), []
    for _ in range(40):
        words = [word for word in rng.sample(lemmas, 5) if english.lemma(word) == word]
        summed = sum(vector[c] for word in words for c in frequencies if word in c)
        winners.append(
            max(senses, key=lambda s: summed @ senses[s] / np.linalg.norm(senses[s]) / np.linalg.norm(summed))
        )
        assert next(embedded.disambiguate(" ".join(["the", "crane", "of", *words]))).sense == winners[-1]
    assert len(set(winners)) == 2


@given(st.lists(st.sampled_from(["the", "Wings", "marsh", "crane", "12", "é", ",", "鹤"]), max_size=90), st.data())
def test_windows_hold_the_nearest_words(words, data):
    place = data.draw(st.integers(0, len(words)))
    left, right = " ".join(words[:place]) + " ", " " + " ".join(words[place:])
    instance, vocabulary = Instance("crane", left + "Cranes" + right, len(left), len(left) + 6), english.vocabulary()
    found = Occurrences.of(
        [samples.marked("steel [crane] steel", ""), instance, samples.marked("steel [crane]", "")], english, vocabulary
    )
    names, matrix = found.windows.matrix(vocabulary)

    sides = english.content_lemmas(left)[::-1], english.content_lemmas(right)
    weights = [
        (lemma, 1 / (1 + n / english.HALF_DISTANCE)) for side in sides for n, lemma in enumerate(side[: windows.WIDTH])
    ]
    expected = Counter({"form cranes": 1})
    for lemma, weight in weights:
        expected[lemma] += weight / math.sqrt(0.5 + sum(w * w for _, w in weights))
    for sign, tokens in ("-", english.tokens(left)[::-1]), ("+", english.tokens(right)):
        expected.update(f"{sign}{n} {english.lemma(token)}" for n, token in enumerate(tokens[:2], 1))
    assert {name: value for name, value in zip(names, matrix.toarray()[1], strict=True) if value} == pytest.approx(
        expected, 1e-5
    )


def test_logistic_regression_matches_scikit_learn():
    rng = np.random.default_rng(0)
    features, answers = rng.normal(size=(30, 50)), rng.integers(3, size=30)
    weights = features.T @ logistic_regression(features @ features.T, Labels(list("abc"), np.eye(3)[answers]))
    theirs = LogisticRegression(fit_intercept=False, tol=1e-8).fit(features, answers)
    assert weights == pytest.approx(theirs.coef_.T, abs=1e-3)


def test_self_training_is_a_ridge_regression_with_an_intercept(monkeypatch):
    monkeypatch.setattr(adaptation, "_ROUNDS", 1)
    rng = np.random.default_rng(0)
    features, first = rng.normal(1, size=(20, 5)), rng.normal(size=(20, 2))
    duals, bias = adaptation.self_train(first, features @ features.T, keep_prior=True)
    centred, labels = features - features.mean(axis=0), softmax(adaptation._SHARPNESS * first)
    ridge = adaptation._RIDGE * (centred**2).sum() / 20
    weights = np.linalg.solve(centred.T @ centred + ridge * np.eye(5), centred.T @ labels)
    assert features @ features.T @ duals + bias == pytest.approx(adaptation._LEARNED * centred @ weights)


CONTEXT = Analysed(["他", "，", "学", "中医", "的", "3", "书"], ["r", "w", "v", "n", "u", "m", "n"], 3)


def test_nius_features():
    assert naive_bayes.features(CONTEXT, "A1", 1) == ["tag-1 v", "tag+0 n", "tag+1 u", "topic 学", "topic 的"]
    assert naive_bayes.local_features(CONTEXT, "A2") == ["tag-2 w", "tag-1 v", "tag+0 n", "tag+1 u", "tag+2 m"]
    assert naive_bayes.local_features(CONTEXT, "B1")[3:] == [
        "word-1 学",
        "word+1 的",
        "bigram-1+1 学 的",
        "pair 学/v",
        "pair 的/u",
    ]
    assert [f for f in naive_bayes.local_features(CONTEXT, "B2") if "bigram" in f] == [
        "bigram-2-1 ， 学",
        "bigram-1+1 学 的",
        "bigram+1+2 的 3",
    ]
    assert naive_bayes.topical_features(CONTEXT) == {"topic 他": 3, "topic 书": 3, "topic 学": 1, "topic 的": 1}


def tagged(before, after, sense):
    (a, a_tag), (b, b_tag) = before, after
    return Instance("中医", f"{a}中医{b}", 1, 3, [sense], given=Analysed([a, "中医", b], [a_tag, "X", b_tag], 1))


def test_naive_bayes_on_paper(embedded):
    learn, ask, book, say = ("学", "V"), ("问", "V"), ("书", "N"), ("说", "V")
    embedded.learn(
        [tagged(learn, book, "art"), tagged(learn, say, "art"), tagged(ask, say, "doctor")], method="naive-bayes"
    )
    [answer] = embedded.tagger().answer([tagged(ask, book, "?")])
    # V before and X itself have p = 1 in both. Then N after, 问 and 书, where a zero becomes p(c) / 3.
    art = 2 / 3 * (1 / 2) * (2 / 9) * (1 / 2)
    doctor = 1 / 3 * (1 / 9) * 1 * (1 / 9)
    assert (answer.sense, answer.confidence) == ("art", round(art / (art + doctor), 4))
    # Text with no tags, or with another tag set, meets the weights that were learned with our own.
    untagged, other = embedded.tagger().answer(
        [tagged(ask, book, "?")._replace(given=None), tagged(("问", "VV"), ("书", "NN"), "?")]
    )
    assert untagged.confidence == other.confidence
    embedded.remove_labels("中医")
    embedded.learn([tagged(learn, book, "art"), tagged(("学", "N"), book, "doctor")], method="naive-bayes")
    assert [
        a.confidence
        for a in embedded.tagger().answer([tagged(learn, book, "?"), tagged(learn, book, "?")._replace(given=None)])
    ] == [0.8, 0.5]


def test_the_search_matches_the_literal_formulas():
    rng = random.Random(3)
    examples = [
        e._replace(senses=[rng.choice(["sport", "rare"])]) if rng.random() < 0.3 else e
        for e in samples.chinese_examples()
    ]
    contexts, labels = naive_bayes.analyses(Occurrences.of(examples, chinese))[""], labels_of(examples)
    folds, answers = folds_of(labels, 5, 7), [example.senses[0] for example in examples]

    def classify(number, sets):
        training = [n for n in range(len(sets)) if folds[n] != folds[number]]

        def score(sense):
            own = [sets[n] for n in training if answers[n] == sense]
            prior = len(own) / len(training)
            known = (f for f in sets[number] if any(f in sets[n] for n in training))
            return round(
                math.log(
                    prior * math.prod(sum(f in s for s in own) / len(own) or prior / len(training) for f in known)
                ),
                9,
            )

        return max(sorted({answers[n] for n in training}), key=score)

    trials = list(naive_bayes.search("运动", contexts, labels, 7))
    for trial in trials:
        sets = [set(naive_bayes.features(context, trial.feature_set, trial.window)) for context in contexts]
        assert trial.accuracy == pytest.approx(np.mean([classify(n, sets) == answers[n] for n in range(len(sets))]))
    assert len(trials) == 40 and len({trial.accuracy for trial in trials}) > 2
    top = max(trial.accuracy for trial in trials)
    assert naive_bayes.best(trials).window == min(trial.window for trial in trials if trial.accuracy == top)


@pytest.mark.parametrize(
    ("cosine", "count", "translations", "expected"),
    [
        (0.45, 2, {}, [[0], [1, 2]]),  # in use, and it takes along the rare sense that is nearer to it
        (0.45, 1, {}, [[0, 1, 2]]),
        (0.55, 2, {}, [[0, 1, 2]]),
        (0.45, 2, {"经理": 0.4}, [[0, 1, 2]]),
        (0.40, 0, {"教练": 0.4}, [[0, 2], [1]]),  # rare, but with a translation of its own
    ],
)
def test_which_senses_leave_their_group(cosine, count, translations, expected):
    vectors = np.array([[1, 0], [cosine, math.sqrt(1 - cosine**2)], [0.6, 0.8]])
    table = SimpleNamespace(
        synsets=np.arange(3),
        vectors=vectors.__getitem__,
        own_translations=[{"经理": 1.0}, translations, {}].__getitem__,
        arrays={"counts": np.array([9, count, 0])},
    )
    assert [part.tolist() for part in proposing._split(np.arange(3), table)] == expected
