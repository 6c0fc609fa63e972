import numpy as np
import psycopg
import pytest
from conftest import run

from topicsig import StackError, Workspace
from topicsig.store import open_store


def test_lists_vectors_and_odd_text_round_trip(workspace):
    database = workspace.resources.database
    english, weights = ["a,b", '"{}"', "100% ?", "NULL", ""], np.array([0.1, -2, 3e-9], np.float32)
    with database.transaction(write=True):
        database.insert("concepts", [("鹤'; --", "n", "", english, weights), ("空", "n", "", [], weights[:0])])
    [found] = database.query("SELECT english, weights FROM concepts WHERE word IN (?*)", ["鹤'; --", "x"])
    assert found[0] == english and np.array_equal(found[1], weights)
    assert [len(cell) for cell in database.query("SELECT english, weights FROM concepts WHERE word = ?", "空")[0]] == [
        0,
        0,
    ]


def test_a_failed_transaction_leaves_nothing(workspace):
    database = workspace.resources.database
    with pytest.raises(KeyboardInterrupt), database.transaction(write=True):
        database.take_ids("models")
        raise KeyboardInterrupt
    assert database.counter("models") == 0


def test_a_newer_store_is_refused_and_untouched(workspace):
    database = workspace.resources.database
    [(latest,)] = database.query("SELECT max(version) FROM migrations")
    with database.transaction(write=True):
        database.insert("migrations", [(999,)])
    with pytest.raises(StackError, match="newer topicsig"):
        open_store(workspace.settings)
    assert "Upgrade" in run(workspace, "status", status=1).err
    assert database.query("SELECT version FROM migrations ORDER BY 1") == [(n,) for n in [*range(1, latest + 1), 999]]


def test_a_schema_of_another_program_is_refused(server):
    with psycopg.connect(server.settings.postgres_url) as connection:
        connection.execute(f"CREATE SCHEMA {server.settings.workspace} CREATE TABLE migrations (version integer)")
    with pytest.raises(StackError, match="another program"):
        server.corpora()


def test_views_unnest_the_arrays(trained):
    trained.train("crane", method="context-group")
    query = trained.resources.database.query
    assert ("crane",) in query("SELECT gloss FROM lexicon WHERE word = '鹤'")
    passages = [c.left + c.right for c in trained.contexts("鹤", limit=None)]
    neighbours = dict(query("SELECT neighbour, count FROM cooccurrences WHERE word = '鹤'"))
    assert neighbours["湿地"] == sum("湿地" in text.split("。")[0] for text in passages)
    rows = query(
        "SELECT concept, count FROM signatures WHERE sense = ? AND method = 'context-group' ORDER BY rank", "crane%bird"
    )
    assert rows[:5] == [(entry.concept, entry.count) for entry in trained.signature("crane", sense="bird", top=5)]
    cells = query(
        "SELECT count FROM model_cooccurrences WHERE concept = 'feather, plumage, plume' AND neighbour = concept"
    )
    assert cells == [(sum("羽毛" in text for text in passages),)]


def test_workspaces_do_not_meet(workspace):
    workspace.ingest_texts(["湿地里有鹤。"])
    with Workspace(workspace.settings, workspace=workspace.settings.workspace + "_demo") as other:
        other.ingest_texts(["工地上有吊车。"])
        other.remove_corpus("main")
        assert other.status().passages == 0
    assert (workspace.status().passages, workspace.status().healthy) == (1, True)
