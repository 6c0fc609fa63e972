import pytest

from topicsig import Filters, NotFoundError, UsageError

TEXTS = [
    "濕地裡的鶴正在覓食，ＧＤＰ 也在增长。",
    "一只丹顶鹤飞过湖面。",
    "工地上立着塔式起重机。",
    "起重机在港口装卸货物。",
    "苹果公司发布了新产品，他检查了发动机罩。",
    '鹤，很远很远很远的那个地方才有湿地 "NEAR" 100%。',
]


@pytest.fixture
def corpus(workspace):
    workspace.ingest_texts(TEXTS[:3], "first")
    workspace.ingest_texts(TEXTS[3:], "second")
    return workspace


def found(workspace, term, **filters):
    contexts = list(workspace.contexts(term, filters=Filters(**filters)))
    assert workspace.count_contexts(term, filters=Filters(**filters))[0].count == len(contexts)
    return sorted((TEXTS.index(c.left + c.match + c.right), c.match) for c in contexts)


def test_terms(corpus):
    assert found(corpus, "鹤") == found(corpus, "鶴") == [(0, "鶴"), (5, "鹤")]
    assert found(corpus, "gdp") == [(0, "ＧＤＰ")]
    assert found(corpus, "发动机罩") == found(corpus, "发动机 罩") == [(4, "发动机罩")]
    assert found(corpus, "发动机产品") == []
    for term in '"', "NEAR", "%":
        assert found(corpus, term) == [(5, term)]
    assert found(corpus, "*") == []
    with pytest.raises(UsageError):
        list(corpus.contexts(" \0"))


def test_filters(corpus):
    assert found(corpus, "鹤", compounds=True) == [(0, "鶴"), (1, "丹顶鹤"), (5, "鹤")]
    assert found(corpus, "起重机") == [(3, "起重机")]
    assert found(corpus, "起重机", compounds=True) == [(2, "塔式起重机"), (3, "起重机")]
    assert found(corpus, "鹤", near=["湿地"], window=3) == [(0, "鶴")]
    assert found(corpus, "鹤", without=["湿地"], window=3) == [(5, "鹤")]
    assert found(corpus, "鹤", corpora=["second"]) == [(5, "鹤")]
    assert (found(corpus, "起重机", tag="n"), found(corpus, "起重机", tag="v")) == ([(3, "起重机")], [])
    with pytest.raises(NotFoundError, match="corpora list"):
        found(corpus, "鹤", corpora=["third"])


def test_a_seed_draws_another_sample_of_the_same_passages(trained):
    def sample(limit, seed=None):
        return list(trained.contexts("鹤", limit=limit, filters=Filters(seed=seed)))

    assert sample(5, 1) == sample(5, 1) != sample(5, 2)
    assert sorted(sample(None, 1)) == sorted(sample(None))


def test_an_english_word_goes_sense_by_sense(trained):
    rows = [(c.sense, c.match) for c in trained.contexts("crane", limit=2)]
    assert rows == [("crane%bird", "鹤")] * 2 + [("crane%machine", "起重机")] * 2
    assert trained.count_contexts("crane", sense="machine") == [("crane", "crane%machine", None, 60)]
    assert "鹤/crane" in next(trained.contexts("crane", sense="bird", gloss=True)).gloss
