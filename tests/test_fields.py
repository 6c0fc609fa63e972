"""Documents keep their fields, and searches filter and count by them."""

import datetime
import gzip
import json

import pyarrow
import pyarrow.parquet
import pytest
from conftest import fresh, run, stored
from hypothesis import given
from hypothesis import strategies as st

from topicsig import Filters, NotFoundError, UsageError
from topicsig.index import facets

RECORDS = [
    {"text": "甲付利息。", "date": "2019-12-31", "genre": "News", "stars": 9, "meta": {"tags": ["a", "b"]}},
    {"text": "乙付利息，又收利息。", "date": "2020/1/5 08:30", "genre": "news", "stars": 10, "meta": {"tags": ["b"]}},
    {"text": "丙付利息。", "date": "2020年6月30日", "genre": "小说", "stars": "-2.5", "title": "等..等"},
    {"text": "丁付利息。", "date": 20210101, "stars": 100},
    {"text": "戊付利息。"},
    {"text": "今天下雨。", "genre": "news"},
]


def write(path, records):
    path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), "utf-8")
    return path


@pytest.fixture(scope="module")
def dated(urls, tmp_path_factory):
    with fresh(home := tmp_path_factory.mktemp("dated"), **urls) as workspace:
        workspace.ingest(write(home / "a.jsonl", RECORDS))
        workspace.ingest_texts("没有字段的存款。", "bare")
        yield workspace


def who(workspace, *where):
    found = {context.left[0] for context in workspace.contexts("利息", filters=Filters(where=where))}
    assert workspace.count_contexts("利息", filters=Filters(where=where))[0].count == len(found)
    return "".join(sorted(found, key="甲乙丙丁戊".index))


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("genre=NEWS", "甲乙"),
        ("genre=new", ""),
        ("genre=news&genre=小说", "甲乙丙"),
        ("genre=news&stars>9", "乙"),
        ("stars=9..10", "甲乙"),
        ("stars<0", "丙"),
        ("stars>=10&stars<=99", "乙"),
        ("stars=10.0", "乙"),
        ("date=2020", "乙丙"),
        ("date=2020-01-05", "乙"),
        ("date=2019-12..2020-06", "甲乙丙"),
        ("date=2020-06-30..", "丙丁"),
        ("date=..2019", "甲"),
        ("date>2020", "丁"),
        ("date<20200105", "甲"),
        ("tags=b", "甲乙"),
        ("meta.tags=a", "甲"),
        ("title=等..等", "丙"),
    ],
)
def test_where(dated, where, expected):
    assert who(dated, *where.split("&")) == expected


def test_a_filter_that_could_match_nothing_is_an_error(dated):
    with pytest.raises(NotFoundError, match="They have: date, genre"):
        who(dated, "author=x")
    for where in "genre=1..5", "date>May", "date=03/05/2020", "genre":
        with pytest.raises(UsageError):
            who(dated, where)


def test_counts_by_a_field_have_the_rates_of_their_own_documents(dated):
    def by(field, **more):
        return [(c.value, c.count, c.hits, c.per_million) for c in dated.count_contexts("利息", by=field, **more)]

    news = round(3e6 / (4 + 8 + 3), 2)
    assert by("genre")[:2] == [("News", 2, 3, news), ("小说", 1, 1, 250_000)] and by("genre")[2][:3] == (None, 2, 2)
    assert [row[:3] for row in by("date:year")] == [("2019", 1, 1), ("2020", 2, 3), ("2021", 1, 1), (None, 1, 1)]
    assert [row[0] for row in by("stars")] == ["-2.5", "9", "10", "100", None]
    assert by("tags", filters=Filters(where="genre=news")) == [("a", 1, 1, 250_000), ("b", 2, 3, 250_000)]
    assert dated.count_contexts("利息", filters=Filters(where="genre=news"))[0].per_million == news


def test_the_commands(dated):
    [line] = run(dated, "contexts", "利息", "--where", "stars=9", "--width", 1, "--json").rows
    assert line["left"] == "付" and line["fields"] == {
        "date": "2019-12-31",
        "genre": "News",
        "stars": 9,
        "meta.tags": ["a", "b"],
    }
    assert "genre=News" in run(dated, "contexts", "利息", "--where", "stars=9", "--around", 0).out
    assert '""genre"": ""小说""' in run(dated, "contexts", "利息", "--csv").out
    [first, *_] = run(dated, "collocations", "利息", "--where", "genre=news", "--json").rows
    assert (first["word"], first["count"], first["score"]) == ("付", 2, 14)


def test_corrected_fields_replace_the_old_and_a_copy_counts_once(workspace, tmp_path):
    workspace.ingest(path := write(tmp_path / "a.jsonl", RECORDS))
    (tmp_path / "copy.gz").write_bytes(gzip.compress(path.read_bytes()))
    assert workspace.ingest(tmp_path / "copy.gz").unchanged == 1
    workspace.ingest(write(path, [record | {"genre": "诗"} for record in RECORDS]))
    assert (who(workspace, "genre=诗"), stored(workspace), workspace.status().healthy) == ("甲乙丙丁戊", 6, True)


def test_the_fields_of_other_formats(embedded, tmp_path):
    (tmp_path / "a.csv").write_text("Date,text\n2020-01-02,甲付利息。\n", "utf-8")
    (tmp_path / "b.xml").write_text('<r><d date="2020-02-02"><c>乙付利息。</c></d><d><x>1</x></d></r>', "utf-8")
    table = pyarrow.table({"text": ["丙付利息。"], "date": [datetime.datetime(2020, 3, 2, 5)], "score": [float("nan")]})
    pyarrow.parquet.write_table(table, tmp_path / "c.parquet")
    embedded.ingest([tmp_path / name for name in ("a.csv", "b.xml", "c.parquet")])
    assert [who(embedded, f"date=2020-0{month}") for month in "123"] == list("甲乙丙")


@given(st.lists(st.floats(-1e14, 1e14).map(lambda x: round(x, 3)), min_size=2, max_size=5))
def test_numbers_keep_their_order(numbers):
    assert sorted(numbers, key=lambda number: facets.number(str(number))) == sorted(numbers)
