import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicsig.corpus import passages
from topicsig.corpus.contexts import Hit
from topicsig.corpus.documents import Document
from topicsig.language import chinese, english
from topicsig.language.chinese.words import SEGMENTERS
from topicsig.language.cleaning import clean
from topicsig.language.english.morphology import is_form

PIECES = [*"鶴鹤在濕地起重機𠀀😀。，！”ＡbC１2é \n\t\0\u200b\ud800", "&nbsp;", "&#0;", "\x1b[31m", "湿地" * 70]
texts = st.lists(st.sampled_from(PIECES), max_size=80).map("".join)


def test_normalising():
    assert chinese.normalise("丹頂鶴，ＧＤＰ１２ iPhone") == "丹顶鹤，gdp12 iphone"


def test_simplified_text_survives():
    text = "坏账 著名 乾隆 皇后 面条 瞭望 慰藉"
    assert chinese.normalise(text) == text


def test_every_character_normalises_to_one():
    text = "".join(map(chr, [*range(1, 0xD800), *range(0xE000, 0x32400)]))
    assert len(chinese.normalise(text)) == len(text)


@given(texts)
def test_cutting_loses_nothing_and_keeps_within_bounds(text):
    pieces = passages.cut(cleaned := clean(text))
    assert "".join(pieces) == cleaned
    assert all(len(piece) >= passages.SHORTEST for piece in pieces[:-1])
    assert all(len(piece) < passages.LONGEST + 40 for piece in pieces)
    assert len(pieces) < passages.ids_needed(Document(text))


@given(texts, st.sampled_from(list(SEGMENTERS)))
def test_each_word_points_at_its_original(text, segmenter):
    for passage in passages.analyse([(0, Document(text))], segmenter)[0].passages:
        words = passage.words.split(" ")
        for place, word in enumerate(words):
            start, end = Hit(passage, words, place, place + 1).span()
            assert chinese.normalise(passage.text)[start:end] == word


def test_passages_end_with_sentences():
    sentence = "湿地里有很多鸟" * 7 + "。”"
    assert passages.cut(sentence * 6) == [sentence * 3] * 2


def test_a_heading_is_not_glued_to_its_text_and_english_keeps_its_spaces():
    text = "湿地新闻\n游客们在湖边看到了一只 red\ncrowned crane，它在芦苇里\n觅食，随后飞向了远处的山林。"
    assert clean(text) == "湿地新闻 游客们在湖边看到了一只 red crowned crane，它在芦苇里觅食，随后飞向了远处的山林。"


@pytest.mark.parametrize(
    ("token", "word"),
    [
        ("cranes", "crane"),
        ("basses", "bass"),
        ("planted", "plant"),
        ("leaves", "leaf"),
        ("colours", "colour"),
        ("springing", "spring"),
        ("harbours", "harbor"),
        ("harbor", "harbour"),
        ("tyres", "tire"),
        ("took off", "take off"),
    ],
)
def test_inflected_forms(token, word):
    assert is_form(token, word)


def test_content_lemmas():
    assert english.content_lemmas("The harbour's 12 bills of interest, and a CAFÉ fire") == [
        "harbor",
        "bill",
        "interest",
        "cafe",
        "fire",
    ]


@pytest.mark.parametrize(
    ("token", "word"), [("news", "new"), ("planes", "plan"), ("saves", "safe"), ("tanker", "tank")]
)
def test_lookalikes_are_not_forms(token, word):
    assert not is_form(token, word)
