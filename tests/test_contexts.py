import math
import random

import pytest
import samples
import variants
from conftest import run

from topicsig import Filters, NotFoundError, Sense, UsageError
from topicsig.corpus import lines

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
    assert workspace.count_contexts(term, filters=Filters(**filters))[0].count == len({c.source for c in contexts})
    return sorted((TEXTS.index(c.left + c.match + c.right), c.match) for c in contexts)


def test_terms(corpus):
    assert found(corpus, "鹤") == found(corpus, "鶴") == [(0, "鶴"), (5, "鹤")]
    assert found(corpus, "gdp") == [(0, "ＧＤＰ")]
    assert found(corpus, "发动机罩") == found(corpus, "发动机 罩") == [(4, "发动机罩")]
    assert found(corpus, "发动机产品") == []
    assert found(corpus, '"') == [(5, '"')] * 2
    for term in "NEAR", "%":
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
    assert trained.count_contexts("crane", sense="machine")[0][:5] == ("crane", "crane%machine", None, 60, 60)
    assert "鹤/crane" in next(trained.contexts("crane", sense="bird", gloss=True)).gloss


def matches(workspace, term, **options):
    return sorted(context.match for context in workspace.contexts(term, **options))


def test_alternatives_and_wildcards(corpus):
    assert matches(corpus, "鹤|起重机") == matches(corpus, "起重机｜鶴|") == ["起重机", "鶴", "鹤"]
    assert matches(corpus, "发*") == ["发动机", "发布"]
    assert matches(corpus, "*鹤") == ["丹顶鹤", "鶴", "鹤"]
    assert matches(corpus, "鹤|发动机罩|发动机") == ["发动机罩", "鶴", "鹤"]
    assert corpus.count_contexts("鹤|发动机罩|湿地")[0][3:5] == (3, 5)
    assert found(corpus, "鹤", near=["港口|觅食"]) == [(0, "鶴")]
    with pytest.raises(UsageError, match="needs Chinese"):
        list(corpus.contexts("gd*"))


def test_variants_and_look_alikes(workspace):
    workspace.ingest_texts(
        ["飛機著陸了。", "飞机安全着陆。", "他看著我們。", "此书为鲁迅 著。", "⼯⼈们在⻄边的⻔⼝。"]
    )
    assert matches(workspace, "着陆") == matches(workspace, "著陸") == ["着陆", "著陸"]
    assert {"他看", "飛機"} == {context.left for context in workspace.contexts("着")}
    assert (matches(workspace, "工人"), matches(workspace, "⻔口")) == (["⼯⼈"], ["⻔⼝"])
    assert workspace.count_contexts("着陆")[0].count == 2


def test_the_list_of_variants_is_that_of_the_installed_dictionary():
    assert variants.PATH.read_text("utf-8") == variants.HEAD + "".join(variants.lines())


def test_every_occurrence_is_a_line_and_a_hit(workspace):
    workspace.ingest_texts(["利息很低，银行的利息不变，他付了利息。", "今天下雨。"])
    assert [context.left for context in workspace.contexts("利息", width=2)] == ["", "行的", "付了"]
    [count] = workspace.count_contexts("利息")
    assert count[3:6] == (1, 3, round(3e6 / 17, 2))


def test_sorting_paging_and_width(workspace):
    workspace.ingest_texts(["乙说利息高。", "甲付利息低。", "丙收利息，再说。", "利息高于成本。"])
    assert [c.right for c in workspace.contexts("利息", sort="right", width=2)] == ["低。", "高。", "高于", "，再"]
    assert [c.left for c in workspace.contexts("利息", sort="left")] == ["甲付", "丙收", "乙说", ""]
    assert list(workspace.contexts("利息", limit=2, offset=1)) == list(workspace.contexts("利息"))[1:3]
    with pytest.raises(UsageError, match="left, right"):
        workspace.contexts("利息", sort="up")


def test_the_passages_around_stay_within_their_document(workspace, tmp_path):
    parts = [f"第{n}段{'，这是很长的一句话' * 16}，{word}。" for n, word in enumerate(["海", "鹤", "山", "河"])]
    workspace.ingest(samples.write_jsonl(tmp_path / "a.jsonl", ["前一篇。", "".join(parts), "后一篇。"]))
    [near], [far] = (list(workspace.contexts("鹤", around=reach)) for reach in (1, 9))
    assert (near.before, near.after, far.before, far.after) == (parts[0], parts[2], parts[0], parts[2] + parts[3])


def test_collocations_against_their_definition(workspace):
    far = "利息的的的的的银行。"
    workspace.ingest_texts(["银行，利息。", "银行的利息，银行的利息。", far, "银行。", "贷款，利息。"])
    bank, loan = workspace.collocations("利息", span=2, limit=2)
    assert (bank.word, bank.count, bank.frequency, bank.gloss) == ("银行", 2, 4, "bank")
    assert bank.score == 14 + math.log2(2 * 2 / (4 + 4)) == 13
    assert (loan.word, loan.count, loan.score) == ("贷款", 1, round(14 + math.log2(2 / 5), 3))
    assert "的" not in [each.word for each in workspace.collocations("利息", limit=0)]


def test_collocations_follow_a_change_to_the_corpus(workspace):
    for others in 1, 2, 3:
        workspace.ingest_texts(["银行的利息", f"{others}，银行"])
        [bank] = workspace.collocations("利息")
        assert bank.frequency == 1 + others


def test_a_collocation_that_the_dictionary_lacks_is_glossed_by_its_parts(embedded):
    embedded.ingest_texts("银行贷款的利息。")
    assert [(each.word, each.gloss) for each in embedded.collocations("利息")] == [("银行贷款", "bank + a loan")]


def test_the_best_collocations_are_those_of_the_whole_list_and_a_sample_estimates_them(trained, monkeypatch):
    every = trained.collocations("这里", limit=0)
    assert len(every) > 60 and trained.collocations("这里", limit=3) == every[:3]
    monkeypatch.setattr(lines, "SAMPLE", 180)
    assert {each.word: each.count for each in trained.collocations("这里")}["还有"] == 360
    assert {each.word for each in trained.collocations("crane", sense="bird", limit=5)} < {
        *samples.TOPICS["鹤"].split(),
        "还有",
    }


@pytest.fixture
def ambiguous(workspace, corpus_file):
    """鹤 is also in a name, in a repeated passage, and on building sites."""
    rng = random.Random(1)
    others = [samples.document("鹤", rng, samples.TOPICS["起重机"]) for _ in range(10)]
    workspace.ingest(corpus_file)
    workspace.ingest_texts([*others, *(f"第{n}天，副总理刘鹤会见了客人。" for n in range(30))], "more")
    workspace.ingest_texts(samples.documents()[:20], "repeats")
    workspace.set_senses(samples.SENSES[:2])
    return workspace


def test_a_senses_lines_are_of_that_sense(ambiguous):
    birds = sorted(samples.documents()[: samples.EACH])
    assert sorted(c.left + c.match + c.right for c in ambiguous.contexts("crane", sense="bird", limit=0)) == birds
    assert len(list(ambiguous.contexts("crane", sense="bird", limit=0, plain=True))) == 120
    lines_of_term = [context.left for context in ambiguous.contexts("鹤", limit=0)]
    assert len(lines_of_term) == 120 and len(set(lines_of_term[:70])) > 60
    assert not any(left.endswith("刘") for left in lines_of_term[:70])


def test_a_senses_first_page_follows_the_corpus_and_the_senses(ambiguous):
    def first():
        return {context.match for context in ambiguous.contexts("crane", sense="bird", limit=99)}

    assert first() == {"鹤"}
    ambiguous.set_senses([Sense("crane", "crane%bird", ["鹤", "仙鹤"]), samples.SENSES[1]])
    assert first() == {"鹤"}
    ambiguous.ingest_texts("湿地的芦苇里有仙鹤。", "new")
    assert first() == {"鹤", "仙鹤"}
    ambiguous.remove_corpus("new")
    assert first() == {"鹤"}


def test_counts_agree_and_an_explanation_is_a_true_example(ambiguous):
    counted = [row["contexts"] for row in ambiguous.count_senses(ambiguous.senses("crane"))]
    assert counted == [count.count for count in ambiguous.count_contexts("crane")] == [70, 60]
    assert ambiguous.train("crane")[0].examples == 130
    assert ambiguous.count_contexts("crane", plain=True)[0].count == 120
    [answer] = ambiguous.disambiguate("The crane spread its wings near the steel bridge's marsh.", explain=True)
    assert answer.passage in samples.documents()[: samples.EACH] and answer.passage[slice(*answer.passage_span)] == "鹤"
    assert "【鹤】" in run(ambiguous, "disambiguate", samples.SENTENCES[0], "--explain").out


def test_english_sentences_of_a_sense(trained, tmp_path):
    (path := tmp_path / "english.txt").write_text("Hello there. " + "\n\n".join(samples.SENTENCES))
    [line] = run(trained, "contexts", "crane", "--sense", "machine", "--file", path, "--json").rows
    assert [line[key] for key in ("left", "match", "source")] == ["Workers used two ", "cranes", str(path)]
    found = trained.english_contexts("crane", path, width=4)
    assert [(*each[:3], each.sense) for each in found] == [
        ("The ", "crane", " spr", "crane%bird"),
        ("two ", "cranes", " to ", "crane%machine"),
    ]
    trained.set_senses([Sense("bank", "money", ["银行"])])
    with pytest.raises(NotFoundError, match="train bank"):
        trained.english_contexts("bank", path)
