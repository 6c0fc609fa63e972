"""Targets as they stand in people's text: parts of speech, phrases, sentences, typing, and documents with ids."""

import csv
import json

import pandas
import pytest
import samples
import spacy
from conftest import fresh, run, senses_of, teach
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

import topicsig
from topicsig import InputError, Instance, Sense, UsageError
from topicsig.language import english

BIRD, MACHINE, VEHICLE, CONTAINER = samples.SENTENCES
MORE = [
    Sense("bank", "money", ["银行"]),
    Sense("bank", "marsh", ["湿地"]),
    Sense("apple", "company", ["股票"], pos="name"),
    Sense("apple", "fruit", ["芦苇"], pos="n"),
    Sense("harbor", "port", ["港口"], "a port"),
    Sense("harbor.v", "shelter", ["士兵"]),
    Sense("interest", "money", ["利息"]),
    Sense("interest", "study", ["知识"]),
    Sense("water tank", "cistern", ["水箱"]),
    Sense("water tank", "weapon", ["坦克"]),
    Sense("take off", "fly", ["飞翔"], pos="verb"),
    Sense("take off", "boom", ["投资"], pos="verb"),
]


@pytest.fixture(scope="module")
def taught(urls, tmp_path_factory, corpus_file):
    with fresh(tmp_path_factory.mktemp("running"), **urls) as workspace:
        teach(workspace, corpus_file).train({sense.word for sense in workspace.set_senses(MORE)})
        yield workspace


def found(workspace, text, *fields):
    return [tuple(getattr(answer, field) for field in fields) for answer in workspace.disambiguate(text)]


def test_a_verb_or_a_name_gets_no_sense_of_the_noun(taught):
    assert found(
        taught, "They crane their necks over the marsh. Mr Banks met the soldiers.", "sense", "pos", "note"
    ) == [(None, "verb", "it is a verb here, and no sense is"), (None, "name", "it is a name here, and no sense is")]
    assert found(taught, "The loan was interesting to the teacher.", "form") == []


def test_a_sense_may_state_its_part_of_speech(taught):
    text = "The teacher said that Apple was near the marsh. An apple grew by the lake. "
    text += "They harbour the workers at the harbour."
    assert found(taught, text, "word", "sense", "pos", "gloss") == [
        ("apple", "company", "name", None),
        ("apple", "fruit", "noun", None),
        ("harbor", "shelter", "verb", None),
        ("harbor", "port", "noun", "a port"),
    ]
    assert senses_of(taught, "investors bought apple stock with cash and loans") == ["company"]


def test_a_noun_and_a_verb_with_the_same_labels_stay_apart(workspace, tmp_path):
    def lexelt(item, sentences):
        rows = (
            f'<instance id="{item}.{n}"><answer senseid="{n}"/><context>{s}</context></instance>'
            for n, s in enumerate(sentences)
        )
        return f'<lexelt item="{item}">{"".join(rows)}</lexelt>'

    nouns = lexelt("bank.n", ["The <head>bank</head> lent money", "The <head>bank</head> of the river"])
    verbs = lexelt("bank.v", ["Pilots <head>bank</head> over the river", "They <head>bank</head> the money"])
    (gold := tmp_path / "bank.xml").write_text(nouns + verbs)
    workspace.learn(gold)
    assert found(workspace, "The bank has money. They will bank their money.", "pos", "sense") == [
        ("noun", "0"),
        ("verb", "1"),
    ]
    rows = workspace.evaluate(gold).rows()
    assert [(row["word"], row["pos"], row["accuracy"]) for row in rows[:2]] == [
        ("bank", "noun", 1),
        ("bank", "verb", 1),
    ]
    [refused] = workspace.tagger().answer([Instance("bank", "a bank loan", 2, 6, pos="adjective")])
    assert refused.sense is None


def test_phrases_are_inflected_and_the_longest_wins(taught):
    text = "Two water-tanks leaked fuel, and a tank leaked water. Tanks fired. The birds took\noff from the marsh."
    assert found(taught, text, "word", "form", "sense") == [
        ("water tank", "water-tanks", "cistern"),
        ("tank", "tank", "tank%container"),
        ("tank", "Tanks", "tank%container"),
        ("take off", "took\noff", "fly"),
    ]


def test_a_words_own_sentence_comes_first_and_the_others_break_a_tie(taught):
    text = "She paid cash into the bank to repay her loan and debt. Then she sat on the bank of the lake."
    assert senses_of(taught, text) == ["money", "marsh"]
    assert senses_of(taught, ["Workers lift steel. It is a crane.", "Birds nest in reeds. It is a crane."]) == [
        "crane%machine",
        "crane%bird",
    ]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Dr. Smith met Mr. J. Jones in the U.S. on Friday.", 1),
        ('He said, "Go." She went!Then it was 3.5 km. it rained', 4),
        ("He lives in the U.S. The rest do not.", 2),
        ("A heading\n\nand a wrapped\nline", 2),
    ],
)
def test_sentences(text, count):
    assert len(english.read([text], english.vocabulary()).sentences) - 1 == count


PLAIN = "The fine crane's wings flew over the marsh"


@pytest.mark.parametrize(
    ("typed", "form"),
    [
        ("The ﬁne cra\u00adne’s wings ﬂew over the marsh", "cra\u00adne"),
        ("The fine cra-\r\nne's wings flew over\rthe mar- sh", "cra-\r\nne"),
        ("The\u00a0fine c\u200bra\u2060ne's wings flew over the ma\u00ad\nrsh", "c\u200bra\u2060ne"),
        ("The fine ｃｒａｎｅ＇s wings flew over the 𝐦𝐚𝐫𝐬𝐡", "ｃｒａｎｅ"),
        ("The fine crаnе's wings flew over the mаrsh", "crаnе"),
        ("The fine cra\u0301ne\u0301's wings flew over the märsh", "cra\u0301ne\u0301"),
        (
            '<p class="tank">The fine <b>cr</b>an&#101;&rsquo;s wings<!-- a tank --> flew over&nbsp;the marsh</p>',
            "cr</b>an&#101;",
        ),
        ("<style>tank {}</style>The fine \x1b[1mcrane\x1b[0m's wings flew over the marsh", "crane"),
    ],
)
def test_english_as_it_is_typed_and_pasted(taught, typed, form):
    [plain], [answer] = taught.disambiguate(PLAIN), taught.disambiguate(typed)
    assert (answer.sense, answer.confidence) == ("crane%bird", plain.confidence)
    assert typed[answer.start : answer.end] == answer.form == form


@pytest.mark.parametrize(
    "text",
    [
        "a tank\u00adard of fuel",
        "a tank-\nard of fuel",
        "see https://example.org/tank?crane=1 or www.tank.example",
        "write to tank@example.org about crane.pdf and tank_size in /srv/tank/fuel",
        "the tankж and the łcrane",
    ],
)
def test_what_only_looks_like_a_target(taught, text):
    assert found(taught, text, "form") == []


@given(st.lists(st.text("ab .\n\r<>&;-ﬁé\u0301\u00ad…中😀\0@/", max_size=12), max_size=4))
def test_texts_are_read_apart_and_tokens_point_into_them(texts):
    def described(tokens):
        spans = zip(tokens.types.tolist(), tokens.starts.tolist(), tokens.ends.tolist(), strict=True)
        return [(tokens.vocabulary.spellings[number], tokens.text[start:end]) for number, start, end in spans]

    alone = [pair for text in texts for pair in described(english.read([text], english.vocabulary()))]
    assert described(english.read(texts, english.vocabulary())) == alone
    for spelling, original in alone:
        assert not spelling.isalpha() or english.headword(original) == spelling


def test_every_token_keeps_its_type_where_the_cache_is_crowded(monkeypatch):
    monkeypatch.setattr("topicsig.language.english.reading._CACHE_BITS", 2)
    words, vocabulary = [f"{'w' * size}{n}" for size in (1, 7, 8, 15, 16, 30) for n in range(9)], english.vocabulary()
    for _ in range(2):
        tokens = english.read([" ".join(words * 2)], vocabulary)
        assert [vocabulary.spellings[number] for number in tokens.types] == words * 2


RECORDS = [{"id": 7, "review": f"  {BIRD}"}, {"id": 8, "review": "marsh\ncrane"}, {"id": 9, "review": "A crane"}]


def test_files_folders_and_records(taught, tmp_path):
    (folder := tmp_path / "texts").mkdir()
    (folder / "a.jsonl").write_text("".join(json.dumps(record) + "\n" for record in RECORDS))
    pandas.DataFrame(RECORDS).to_csv(folder / "b.csv", index=False)
    pandas.DataFrame(RECORDS).to_parquet(folder / "c.parquet")
    (tmp_path / "d.txt").write_text(f"Birds fly. {VEHICLE}")
    rows = run(taught, "disambiguate", "--file", folder, "--file", tmp_path / "d.txt", "--sentence", "--json").rows
    expected = [(7, 6, "crane%bird"), (8, 6, "crane%bird"), (9, 2, None)]
    assert [(int(row["id"]), row["start"], row["sense"]) for row in rows[:9]] == expected * 3
    assert [row["file"] for row in rows[::3]] == [*map(str, sorted(folder.iterdir())), str(tmp_path / "d.txt")]
    assert rows[9].items() >= {"id": None, "item": 9, "form": "tank", "pos": "noun", "sentence": VEHICLE}.items()


def test_an_unclear_field_is_asked_for_and_a_bad_record_stops_nothing(taught, tmp_path):
    with (path := tmp_path / "a.csv").open("w") as file:
        csv.writer(file).writerows([["question", "reply"], [BIRD, CONTAINER]])
    with pytest.raises(InputError, match="--field: "):
        list(taught.tagger().tag_file(path))
    assert [(a.word, a.id) for a in taught.tagger().tag_file(path, field="reply")] == [("tank", "line 2")]
    (path := tmp_path / "a.jsonl").write_text(f'{{"text": "{BIRD}"}}\n{{"text": oops}}\n{{"text": "{VEHICLE}"}}\n')
    done = run(taught, "disambiguate", "--file", path, "--json", status=1)
    assert [row["id"] for row in done.rows] == ["line 1", "line 3"] and "line 2 is not JSON" in done.err


def test_the_library_takes_pairs_and_refuses_what_it_cannot_read(taught):
    assert found(taught, {"a": BIRD, 0: VEHICLE}.items(), "id", "item", "word") == [("a", 0, "crane"), (0, 1, "tank")]
    assert senses_of(taught, pandas.Series([BIRD], index=[5])) == ["crane%bird"]
    for texts in pandas.DataFrame(RECORDS), {"text": BIRD}, RECORDS, [None], BIRD.encode():
        with pytest.raises(UsageError):
            list(taught.disambiguate(texts))
    assert len(list(taught.contexts("鹤", limit=0))) == samples.EACH


def test_spacy_uses_the_pipelines_tags_and_entities(taught, tmp_path):
    taught.export(tmp_path / "m")
    nlp, words = spacy.blank("en"), ["The", "Crane", "flew", "over", "the", "marsh"]
    component = nlp.add_pipe("topicsig", config={"path": str(tmp_path / "m")})

    def sense(pos, entity="O"):
        tags = ["DET", pos, "VERB", "ADP", "DET", "NOUN"]
        return component(Doc(nlp.vocab, words, pos=tags, ents=["O", entity, *"OOOO"]))[1]._.sense

    assert [sense("NOUN"), sense("VERB"), sense("NOUN", "B-PERSON")] == ["crane%bird", None, None]
    assert topicsig.load(tmp_path / "m").words == taught.tagger().words
