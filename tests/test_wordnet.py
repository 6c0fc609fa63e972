"""Getting WordNet into the store."""

import functools
import gzip
import http.server
import threading

import pytest
import wordnets
from conftest import run

from topicsig import InputError, NotFoundError, StackError
from topicsig.lexicon.wordnet import storage


def outline(workspace):
    wordnet = storage.load(workspace.resources.database)
    return [synset[:1] + synset[2:] for synset in wordnet.synsets], [sense[:6] for sense in wordnet.senses]


def test_a_zip_a_folder_and_lmf_give_one_inventory(workspace, wordnet_file, tmp_path):
    assert workspace.import_lexicon(wordnet_file) == ("Princeton WordNet 3.0", 24)
    expected = synsets, senses = outline(workspace)
    assert ("crane%1:04:00::", "crane", "noun", "00000021-n", 1, 2) in senses
    assert ("take_off%2:16:00::", "take off", "verb", "00000062-v", 1, 2) in senses
    assert synsets[1][2:] == (["a crane in the reeds"], ["hypernym"], ["00000010-n"])
    (tmp_path / "dict").mkdir()
    for name, text in wordnets.princeton_files().items():
        (tmp_path / "dict" / name).write_text(text, newline="\r\n")
    workspace.import_lexicon(tmp_path / "dict")
    workspace.import_lexicon(tmp_path / "dict/data.noun")
    assert outline(workspace) == expected and workspace.progress.warnings == []
    (tmp_path / "english.xml.gz").write_bytes(gzip.compress(wordnets.lmf().encode()))
    workspace.import_lexicon(tmp_path / "english.xml.gz")
    assert (
        outline(workspace) == expected and "takes the place of Princeton WordNet 3.0" in workspace.progress.warnings[0]
    )


def test_versions_are_never_joined_silently(workspace, wordnet_file, tmp_path):
    workspace.import_lexicon(wordnet_file)
    (tmp_path / "data.noun").write_text(wordnets.princeton_files("3.1")["data.noun"])
    with pytest.raises(InputError, match="cannot join the stored Princeton"):
        workspace.import_lexicon(tmp_path / "data.noun")
    (tmp_path / "data.verb").write_text(wordnets.princeton_files()["data.verb"])
    with pytest.raises(InputError, match="different versions"):
        workspace.import_lexicon(tmp_path)
    (tmp_path / "cmn.tab").write_text(wordnets.CHINESE)
    workspace.import_lexicon(tmp_path / "cmn.tab")
    workspace.import_lexicon(wordnets.write_zip(tmp_path / "new.zip", "3.1"))
    workspace.train_all()
    assert "3 words of the Chinese wordnet are left out" in workspace.progress.warnings[-1]


def test_a_damaged_wordnet_leaves_the_stored_one(embedded, wordnet_file, tmp_path):
    embedded.import_lexicon(wordnet_file)
    before = outline(embedded)
    for name, text in (
        ("data.noun", wordnets.princeton_files()["data.noun"] + "00000099 05 n 01"),
        ("a.xml", wordnets.lmf()[:-99]),
    ):
        (tmp_path / name).write_text(text)
        with pytest.raises(InputError, match="cut short"):
            embedded.import_lexicon(tmp_path / name)
    assert outline(embedded) == before


def test_download_from_a_mirror(workspace, tmp_path):
    with pytest.raises(NotFoundError, match="topicsig lexicon download"):
        workspace.disambiguate("A crane.", all=True)
    wordnets.write_zip(tmp_path / "wordnet.zip")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        mirror = f"http://127.0.0.1:{site.server_port}"
        with pytest.raises(StackError, match=r"wn-data-cmn.tab did not download.*404"):
            workspace.download_lexicon(mirror=mirror)
        (tmp_path / "wn-data-cmn.tab").write_text(wordnets.CHINESE)
        workspace.lookup("鹤")
        rows = run(workspace, "lexicon", "download", "--mirror", mirror, "--json").rows
        site.shutdown()
    assert [(row["dictionary"], row["entries"]) for row in rows] == [
        ("Princeton WordNet 3.0", 24),
        ("chinese-open-wordnet", 3),
    ]
