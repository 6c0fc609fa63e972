"""The contract of both indexes."""

import itertools
import random

import pytest

from topicsig import StackError
from topicsig.index import IDS_PER_SOURCE, KEYS, Passage, Scope, open_index

ONE = Scope(["one"])


@pytest.fixture
def index(workspace):
    opened = open_index(workspace.settings)
    opened.create("one")
    yield opened
    opened.close()


def put(index, texts, source=1, name="one"):
    rng = random.Random(source)
    passages = [
        Passage(source * IDS_PER_SOURCE + n, rng.randrange(KEYS), f"d{n}", text, None) for n, text in enumerate(texts)
    ]
    index.add(name, passages)
    index.flush(name)
    return passages


def in_order(passages):
    return sorted(passages, key=lambda passage: (passage.key, passage.id))


def test_a_passage_comes_back_as_it_went_in(index):
    passage = Passage(5, KEYS - 1, 'a "name"', "鹤 𠀀", "鶴 𠀀")
    index.add("one", [passage])
    index.flush("one")
    assert list(index.search(ONE, [["𠀀"]], 5)) == [passage]
    assert (index.keys(ONE, [["𠀀"]]), index.keys(ONE, [["鹭"]])) == ({KEYS - 1}, set())


def test_clauses_are_and_of_or_over_whole_words(index):
    a, b, c, _ = put(index, ["鹤 湿地", "鹤 工地", "吊车 工地", "丹顶鹤"])
    assert list(index.search(ONE, [["鹤"]], 5)) == in_order([a, b])
    assert list(index.search(ONE, [["鹤", "吊车"], ["工地"]], 5)) == in_order([b, c])
    assert [index.count(ONE, clauses) for clauses in ([], [["鹤"]], [["顶"]])] == [4, 2, 0]


def test_clauses_that_share_words_match_as_sets_do(index):
    rng = random.Random(0)
    passages = in_order(put(index, [" ".join(rng.sample("abcdefg", rng.randint(1, 4))) for _ in range(100)]))
    for _ in range(40):
        clauses = [rng.sample("abcde", rng.randint(1, 3)) for _ in range(rng.randint(2, 4))]
        expected = [p for p in passages if all({*clause} & {*p.words.split()} for clause in clauses)]
        assert (list(index.search(ONE, clauses, 20)), index.count(ONE, clauses)) == (expected, len(expected))


def test_paging_passes_ten_thousand_in_key_order(index):
    passages = in_order(put(index, ["鹤"] * 10_500))
    assert list(index.search(ONE, [["鹤"]], 20)) == passages
    assert list(index.search(ONE, [["鹤"]], 20, passages[7000].key)) == passages[7000:]
    assert index.count(ONE, [["鹤"]]) == 10_500
    assert index.keys(ONE, [["鹤"]]) == {passage.key for passage in passages}
    assert sorted(index.scan(ONE, passages[10_400].key)) == [(p.key, "鹤") for p in passages[:10_400]]


def test_rare_and_common_words_with_a_wide_clause_from_any_key(index):
    rng, clues = random.Random(0), [f"c{n}" for n in range(30)]
    texts = [f"{rng.choices(['鹤', '鹭', '鸥'], [90, 9, 1])[0]} c{rng.randrange(100)}" for _ in range(8000)]
    passages = in_order(put(index, texts))
    for word, wide, start in itertools.product("鹤鹭鸥", ([], [clues]), (0, KEYS // 1000, KEYS // 20, KEYS // 2)):
        clauses = [[word], *wide]
        expected = [p for p in passages if p.key >= start and all({*c} & {*p.words.split()} for c in clauses)]
        assert list(index.search(ONE, clauses, 100, start)) == expected != []


def test_adding_twice_holds_once(index):
    put(index, ["鹤"] * 3)
    passages = put(index, ["鹤"] * 5)
    assert list(index.search(ONE, [["鹤"]], 9)) == in_order(passages)


@pytest.mark.parametrize("word", ['"', "*", "near", "and", "%", "_", "'", "\\", "(", "^", "c++", ":", "-"])
def test_query_syntax_is_only_text(index, word):
    wanted, _ = put(index, [f"鹤 {word} 飞", "鹤 c 飞"])
    assert list(index.search(ONE, [[word]], 5)) == [wanted]


def test_hidden_and_removed_sources(index):
    put(index, ["鹤"] * 300, source=1)
    kept = in_order(put(index, ["鹤"] * 2, source=2))
    hiding = Scope(["one"], [1])
    assert (list(index.search(hiding, [["鹤"]], 5)), index.count(hiding), len(list(index.scan(hiding, KEYS)))) == (
        kept,
        2,
        2,
    )
    index.remove("one", [1])
    assert list(index.search(ONE, [["鹤"]], 5)) == kept
    assert (index.count(ONE, [["鹤"]]), index.sizes("one")) == (2, {2: 2})
    assert list(index.read("one", 2)) == sorted(kept)


def test_thousands_of_hidden_sources(index):
    passages = [Passage(n * IDS_PER_SOURCE, n, "", "鹤", None) for n in range(1, 10_001)]
    index.add("one", passages)
    index.flush("one")
    scope = Scope(["one"], list(range(1, 10_001, 2)))
    assert list(index.search(scope, [["鹤"]], 20)) == passages[1::2]
    assert index.count(scope) == len(list(index.scan(scope, KEYS))) == 5000
    assert index.keys(scope, [["鹤"]]) == set(range(2, 10_001, 2))


def test_two_hundred_corpora(index):
    """One index stands for 199 of them: it is the length of the request that failed."""
    index.create(name := "0123456789ab")
    passages = put(index, ["鹤"])
    scope = Scope([name] * 199 + ["one"])
    assert list(index.search(scope, [["鹤"]], 5)) == passages and index.count(scope) == 1


def test_several_indexes_merge_by_key(index):
    index.create("two")
    passages = put(index, ["鹤"] * 20) + put(index, ["鹤"] * 20, source=2, name="two")
    assert index.names() == ["one", "two"]
    assert list(index.search(Scope(["one", "two"]), [["鹤"]], 7)) == in_order(passages)
    assert list(index.search(Scope([]), [["鹤"]], 7)) == []


def test_a_dropped_index_is_an_error_and_a_write_does_not_revive_it(index):
    put(index, ["鹤"])
    index.drop("one")
    with pytest.raises(StackError, match="topicsig repair"):
        index.count(ONE)
    with pytest.raises(StackError, match="topicsig repair"):
        put(index, ["鹤"])
    assert index.names() == []
