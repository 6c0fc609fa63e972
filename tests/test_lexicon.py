import io

import openpyxl
import pytest
import samples

from topicsig import InputError, NotFoundError, Sense, UsageError
from topicsig.lexicon.concepts import make_concept
from topicsig.lexicon.entries import Entry, meanings
from topicsig.lexicon.senses import given_priors, read_senses

CRANE = [Sense("crane", "bird", ["鹤", "仙鹤"], hints=[]), Sense("crane", "machine", ["起重机"], hints=[])]


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


SENSE_FILES = {
    "clean": "word\tsense\ttranslations\ncrane\tbird\t鹤 仙鹤\ncrane\tmachine\t起重机\n".encode(),
    "excel": "Mine;;\r\n;;\r\n Word ;SENSE;Translations;\r\nCrane;bird;鹤，仙鹤;\r\n;;\r\n;machine;起重机;\r\n".encode(
        "utf-8-sig"
    ),
    "gbk": "word,sense,translations\ncrane,bird,鹤、仙鹤\ncrane,machine,起重机\n".encode("gbk"),
    "utf-16": 'translations\tnotes\tsense\tword\n"鹤, 仙鹤"\tx\tbird\tcrane\n起重机\t\tmachine\tcrane'.encode("utf-16"),
    "unquoted": "word,sense,translations\ncrane,bird,鹤,仙鹤\ncrane,machine,起重机\n".encode(),
    "no header": "crane\tbird\t鹤\ncrane\tbird\t仙鹤\ncrane\tmachine\t起重机\u200b\xa0\n".encode(),
    "xlsx": workbook(
        [
            ["Senses"],
            [],
            ["word", "sense", "translations"],
            ["crane", "bird", "鹤；仙鹤"],
            ["crane", "machine", "起重机"],
        ]
    ),
}


@pytest.mark.parametrize("name", SENSE_FILES)
def test_sense_files_as_people_save_them(tmp_path, name):
    (tmp_path / "senses").write_bytes(SENSE_FILES[name])
    assert read_senses(tmp_path / "senses") == CRANE


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("crane,bird,??,", "line 2.*CSV UTF-8"),
        ("crane,,鹤,", "line 2.*name"),
        ("sea bass?,fish,鲈,", "not a word"),
        ("crane,bird,鹤,often", "prior"),
    ],
)
def test_bad_sense_rows_are_named(tmp_path, row, cause):
    (tmp_path / "senses.csv").write_text(f"word,sense,translations,prior\n{row}\n")
    with pytest.raises(InputError, match=cause):
        read_senses(tmp_path / "senses.csv")


def test_priors(tmp_path):
    (tmp_path / "senses.csv").write_text("word;sense;translations;prior\nbow;a;弓;0,5\nbow;b;船头;30%\nbow;c;琴弓;\n")
    assert given_priors(read_senses(tmp_path / "senses.csv")) == pytest.approx([0.5, 0.3, 0.2])


def test_glosses_lose_what_is_not_meaning():
    glosses = ["CL:個|个[ge4]", "surname He", "variant of 鶴|鹤[he4]", "interest (on a loan; of a bond); profit"]
    assert list(meanings(Entry("利", glosses))) == [("interest", "on a loan; of a bond"), ("profit", "")]


def test_concept_weights_on_paper():
    concept = make_concept("税", [Entry("税", ["taxes", "import duty"])])
    second = 1 / 2**2 / 1.3
    assert concept.english == ["tax", "import", "duty"] and concept.core == ["tax"]
    assert concept.weights == pytest.approx([weight / (1 + 2 * second) for weight in (1, second, second)])


def test_lookup_in_both_directions(workspace):
    assert workspace.lookup("鶴")[0].glosses == ["crane"]
    assert {"鹤", "起重机", "吊车"} <= {entry.word for entry in workspace.lookup("Cranes")}
    assert [entry.word for entry in workspace.lookup("water tank")] == ["水箱"]
    assert workspace.lookup("%") == []


@pytest.mark.parametrize(
    "text",
    [
        "塔吊\ttower crane\n",
        "My list,\n\nEnglish,Chinese\ntower crane,塔吊\n",
        "# mine\n塔吊 塔吊 [ta3 diao4] /tower crane/\n",
        'word,phonetic,definition,translation\ntower crane,,,"n. [机] 塔吊\\n[网络] 塔机"\n-gate,,,门\n',
    ],
)
def test_a_dictionary_adds_to_the_lexicon_and_replaces_itself(workspace, tmp_path, text):
    (file := tmp_path / "mine.txt").write_text(text)
    assert workspace.import_lexicon(file).entries == 1
    assert [entry.word for entry in workspace.lookup("tower crane")] == ["塔吊"] and workspace.lookup("鹤")
    file.write_text("灰鹤\tcommon crane\n")
    workspace.import_lexicon(file)
    assert workspace.lookup("塔吊") == [] and workspace.resources.lexicon.concepts(["塔吊"]) == {}


def test_editing_senses(workspace):
    workspace.set_senses([*samples.SENSES, Sense("tank", "fuel", ["油箱"])])
    workspace.merge_senses("tank", ["container", "fuel"])
    workspace.rename_sense("tank", "vehicle", "armour")
    assert [(s.sense, s.translations) for s in workspace.senses("tank")] == [
        ("armour", ["坦克"]),
        ("tank%container", ["水箱", "油箱"]),
    ]
    with pytest.raises(UsageError, match="name of its own"):
        workspace.rename_sense("tank", "armour", "tank%container")
    assert len(workspace.senses("tank")) == 2
    with pytest.raises(NotFoundError, match="Choose from: armour"):
        workspace.drop_senses("tank", "fish")
    assert [s.sense for s in workspace.drop_senses("tank", "armour")] == ["tank%container"]


def test_proposals_never_overwrite_the_users_senses(trained):
    assert sorted(sense.translations for sense in trained.propose_senses("crane")) == [["起重机"], ["鹤"]]
    assert [sense.sense for sense in trained.senses("crane")] == ["crane%bird", "crane%machine"]
    assert "keeps your own" in trained.progress.warnings[-1]


def test_without_wordnet_proposals_come_from_the_dictionary_and_say_so(workspace, corpus_file, tmp_path):
    (tmp_path / "cmn.tab").write_text(
        "00000011-n\tcmn:lemma\t鹤\n00000022-n\tcmn:lemma\t起重机\n00000033-n\tcmn:lemma\t鹤\n"
    )
    workspace.ingest(corpus_file)
    workspace.import_lexicon(tmp_path / "cmn.tab")
    assert {s.translations[0]: s.synset for s in workspace.propose_senses("crane")} == {
        "鹤": "",
        "起重机": "00000022-n",
    }
    assert "topicsig lexicon download" in workspace.progress.warnings[-1]


def test_ecdict_keeps_a_word_that_is_also_a_form_of_another(embedded, tmp_path):
    (path := tmp_path / "ecdict.csv").write_text(
        "word,phonetic,definition,translation,pos,collins,oxford,tag,bnc,frq,exchange\n"
        'bunting,,,"n. 彩旗布\\nv. 轻击球",,,,,0,0,0:bunt/1:i\n'
        'flags,,,"n. 彩旗布（flag的复数）",,,,,0,0,0:flag/1:s\n',
        "utf-8",
    )
    embedded.import_lexicon(path)
    assert [entry.glosses for word in ("彩旗布", "轻击球") for entry in embedded.lookup(word)] == [["bunting"]]
