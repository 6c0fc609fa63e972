"""Each corpus format, however it is saved, gives the passages of the clean text."""

import bz2
import gzip
import html
import io
import json
import lzma
import resource
import subprocess
import tarfile
import zipfile
from compression import zstd

import pyarrow
import pyarrow.parquet
import pytest
from conftest import command, environment, held
from hypothesis import given
from hypothesis import strategies as st

from topicsig import InputError, PartialError
from topicsig.corpus.documents import Document, ReadOptions
from topicsig.corpus.formats import FORMATS, read_documents
from topicsig.corpus.passages import analyse
from topicsig.files.streams import reading

A = "清晨，几只丹顶鹤在湿地的芦苇丛中觅食，游客在远处安静地观看。"
B = "工地上的起重机把钢材吊到楼顶，工人们正在抓紧时间施工。"


def texts(data, name="file", **options):
    data = data.encode() if isinstance(data, str) else data
    with reading(name):
        documents = [
            d for d in read_documents(name, io.BytesIO(data), ReadOptions(**options)) if isinstance(d, Document)
        ]
    return [passage.text for each in analyse([(0, d) for d in documents], "rjieba") for passage in each.passages]


def spaced(text, suffix=""):
    return " ".join(text[at : at + 2] + suffix for at in range(0, len(text), 2))


def conllu(text):
    return "".join(f"{n}\t{word}\t_\tX\t_\t_\t0\troot\t_\t_\n" for n, word in enumerate(spaced(text).split(), 1)) + "\n"


def page(text, namespace=0):
    return f"<page><title>题</title><ns>{namespace}</ns><revision><text>{text}</text></revision></page>"


SAMPLES = {
    "a.jsonl": "".join(json.dumps({"id": 1, "title": "题", "text": t}, ensure_ascii=False) + "\n\n" for t in (A, B)),
    "escaped": "".join(json.dumps({"Body": t + "\ud83d"}) + "\n" for t in (A, B, "")),
    "array.json": json.dumps([{"meta": {"a": 1}, "story": A}, {"story": B}], ensure_ascii=False, indent=1),
    "strings.json": json.dumps([A, B], ensure_ascii=False),
    "wrapped.json": json.dumps({"version": 1, "data": [{"text": A}, {"text": B}]}, ensure_ascii=False),
    "a.csv": f'id,text\n1,"{A[:12]}\n{A[12:]}"\n,\n2,{B}\n',
    "excel.csv": f"Export of May;\n\nID; Content \n1;{A}\n2;{B}\n",
    "headless.tsv": f"1\t{A}\n2\t{B}\n",
    "labels.txt": f"自然\t{A}\n建筑\t{B}\n",
    "wiki_00": "".join(f'<doc id="1" url="https://example.org/1" title="t">\n{t}\n</doc>\n' for t in (A, B)),
    "xin_cmn": "".join(
        f'<DOC id="X" type="story">\n<DATELINE>\n新华社\n</DATELINE>\n'
        f"<TEXT>\n<P>\n{t[:5]}\n{t[5:]}\n</P>\n</TEXT>\n</DOC>\n"
        for t in (A, B)
    ),
    "dump.xml": '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">'
    + page("{{信息|a=乙}}" + A.replace("丹顶鹤", "[[鹤|'''丹顶鹤''']]") + "&lt;ref&gt;注&lt;/ref&gt;[[Category:鸟]]")
    + page("讨论", 1)
    + page(B.replace("起重机", "-{zh-tw:吊車;zh-cn:起重机}-"))
    + "</mediawiki>",
    "nested.jsonl": "".join(
        json.dumps({"文件名": "见闻.txt", "段落": [{"行号": 1, "内容": t[:3]}, {"内容": t[3:]}]}) + "\n" for t in (A,)
    )
    + json.dumps({"文件名": "工地.txt", "段落": [{"内容": B}]}),
    "by-id.json": json.dumps({"a1": {"text": A}, "a2": {"text": B}}),
    "deep.json": json.dumps({"result": {"total": 2, "items": [{"doc": {"zh": t, "en": "Text."}} for t in (A, B)]}}),
    "sogou.dat": "".join(
        f"<doc>\n<url>http://example.org/a?b=1&c=2</url>\n<docno>a1</docno>\n<content>{t}</content>\n</doc>\n"
        for t in (A, B)
    ),
    "rows.xml": f'<?xml version="1.0"?>\n<!-- 注 --><rows><row id="1" Body="&lt;p&gt;{A}"/><row Body="{B}"/></rows>',
    "中文.xml": "<库>"
    + "".join(f"<篇><日期>2020年1月</日期><正文><![CDATA[<p>{t}</p>]]></正文></篇>" for t in (A, B))
    + "</库>",
    "memory.tmx": '<?xml version="1.0"?><!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx><header/><body>'
    + "".join(
        f'<tu><tuv xml:lang="en"><seg>Text.</seg></tuv><tuv xml:lang="ja"><seg>朝の鶴</seg></tuv>'
        f'<tuv xml:lang="zh-CN"><seg>{t[:5]}<bpt i="1">{{\\b </bpt>{t[5:]}<ept i="1">}}</ept></seg></tuv></tu>'
        for t in (A, B)
    )
    + "</body></tmx>",
    "words.xml": "<corpus>"
    + "".join(
        "<file><p><s>\n" + "".join(f'<w POS="n">{w}</w> ' for w in spaced(t).split()) + "</s></p></file>"
        for t in (A, B)
    )
    + "</corpus>",
    "tagged.txt": f"19980101-01-001-001/m {spaced(A, '/n')}\n\n{spaced(B, '/v')}\n",
    "a.conllu": f"# sent_id = 1\n{conllu(A)}# sent_id = 2\n# text = {B}\n{conllu(B)}",
}
ONE_DOCUMENT = {
    "plain.txt": f"　　{A}\n\n　　{B}\n",
    "wrapped.txt": "\n".join((A + B)[at : at + 17] for at in range(0, 70, 17)),
    "dirty.txt": f"{A[:9]}\0\0{A[9:]}&nbsp&nbsp;{B[:4]}&#x200b;{B[4:]}",
    "segmented.txt": f"{spaced(A)}\n{spaced(B)}\n",
    "tei.xml": f"<TEI><body><p><term>{A[:2]}</term>{A[2:5]}<name>{A[5:8]}</name>{A[8:]}</p><p>{B}</p></body></TEI>",
    "a.srt": f"1\n00:00:01,000 --> 00:00:02,500\n{{\\an8}}<i>{A}</i>\n\n2\n00:00:03,000 --> 00:00:04,000\n{B}\n",
    "a.vtt": f"WEBVTT\n\nNOTE 注释\n\n开场\n00:01.000 --> 00:02.000 line:0\n<v 甲>{A}\n\n00:03.000 --> 00:04.000\n{B}",
    "a.ass": "[Script Info]\nTitle: 题\n[V4+ Styles]\nStyle: 默认,黑体,20\n[Events]\n"
    f"Comment: 0,0:00:01.00,0:00:02.00,默认,,0,0,0,,注\n"
    f"Dialogue: 0,0:00:01.00,0:00:02.00,默认,,0,0,0,,{{\\fn黑体}}{A}\\N{B}\n",
    "a.lrc": f"[ti:题]\n[00:01.00]{A}\n[00:02.00][00:09.00]{B}\n",
    "page": f"<!DOCTYPE html><script>var a='脚本'</script><nav>首页</nav><p>{A[:4]}<b>{A[4:8]}</b>{A[8:]}<p>{B}",
}
SAVINGS = {
    "utf-8": str.encode,
    "bom and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "gbk": lambda text: text.encode("gbk"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "zstd": lambda text: zstd.compress(text.encode()),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", [*SAMPLES, *ONE_DOCUMENT])
def test_formats_are_recognised(name, saving):
    assert texts(SAVINGS[saving]((SAMPLES | ONE_DOCUMENT)[name]), name) == ([A, B] if name in SAMPLES else [A + B])


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_parquet(compress):
    pyarrow.parquet.write_table(pyarrow.table({"id": [1, 2, 3], "text": [A, None, B]}), file := io.BytesIO())
    assert texts(compress(file.getvalue())) == [A, B]


def test_big5_keeps_its_script():
    text = "許多社區開設有書法、插花課程，學員們對這些活動很有興趣。"
    assert texts(text.encode("big5")) == [text]


def test_many_whole_lines_are_documents_and_the_flag_overrides():
    assert texts(f"{A}\n{B}\n" * 15) == [A, B] * 15
    assert texts(f"{A}\n{B}\n", format="lines") == [A, B]


def test_a_json_array_longer_than_the_buffer():
    assert texts(json.dumps([{"text": A}] * 4000)) == [A] * 4000


def test_an_unclear_field_is_asked_for():
    record = json.dumps({"question": A, "reply": B})
    with pytest.raises(InputError, match="--field: question, reply"):
        texts(record)
    assert texts(record, field="Reply") == [B]


def test_bad_bytes_are_refused_or_skipped():
    data = f"{A}\n".encode("gbk") + b"\xff" + f"{B}\n".encode("gbk")
    with pytest.raises(InputError, match=r"--encoding.*--skip-bad-bytes"):
        texts(data)
    assert texts(data, format="lines", encoding="gbk", skip_bad_bytes=True) == [A]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress((A * 99).encode())[:-9], "cut short"),
        (zstd.compress((A * 99).encode())[:-9], "cut short"),
        (SAMPLES["array.json"][:-9], "not valid JSON"),
        (SAMPLES["wiki_00"][:-9], "cut short"),
        (SAMPLES["dump.xml"][:-9], "cut short"),
        (SAMPLES["sogou.dat"][:-19], "cut short"),
        ('<!DOCTYPE m [<!ENTITY e SYSTEM "file:secret">]><m>&e;</m>', "entities"),
        (f'id,text\n1,"{A}\n2,{B}\n', "quotation mark"),
        (b"%PDF-1.4 \x00\x01", "not plain text"),
        ('[{"a":' + "[" * 100_000, "nested"),
        ("<mediawiki>" + "<a>" * 200, "nested"),
        ("<html>" + "<div>" * 50_000, "elements open"),
        ('<!DOCTYPE m [<!ENTITY e SYSTEM "file:secret">]><mediawiki>' + page("&e;") + "</mediawiki>", "entities"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_damage_is_named(data, cause):
    with pytest.raises(InputError, match=cause):
        texts(data)


@given(
    st.sampled_from(list(SAMPLES | ONE_DOCUMENT)),
    st.sampled_from([None, *FORMATS]),
    st.integers(0, 200),
    st.binary(max_size=6),
)
def test_any_damage_gives_passages_or_a_clear_error(name, format, at, junk):
    data = (SAMPLES | ONE_DOCUMENT)[name].encode()
    try:
        found = texts(data[:at] + junk + data[at + 3 :], name, format=format)
    except InputError as error:
        assert str(error).startswith(f"{name}: ")
    else:
        assert not any("\0" in text or "\ufffd" in text or "\n" in text for text in found)


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def test_archives_and_clutter(embedded, tmp_path):
    (folder := tmp_path / "texts").mkdir()
    (folder / ".DS_Store").write_bytes(b"\0\0\0\1Bud1")
    (folder / "photo.jpg").write_bytes(b"\xff\xd8\xff")
    (folder / "empty.txt").write_bytes(b"")
    (folder / "loop").symlink_to(folder)
    inner = zipped({"../a.txt.gz": gzip.compress(A.encode("gbk")), "__MACOSX/._a": b"\0\5", "b.txt": B})
    with tarfile.open(folder / "all.tar.xz", "w:xz") as archive:
        (entry := tarfile.TarInfo("inner.zip")).size = len(inner)
        archive.addfile(entry, io.BytesIO(inner))
    assert embedded.ingest(folder)[:3] == (2, 2, 4)
    assert sorted(held(embedded)) == [
        (B, f"{folder}/all.tar.xz/inner.zip/b.txt"),
        (A, f"{folder}/all.tar.xz/inner.zip/../a.txt.gz"),
    ]


@pytest.mark.parametrize(
    ("markup", "prose"),
    [
        (
            "港口有{{link-en|起重机|Crane}}（英语：{{lang|en|crane}}），收[[wikt:利息|利息]]。__NOTOC__",
            "港口有起重机（英语：crane），收利息。",
        ),
        ("装-{zh-cn:[[软件|软体程序]];zh-tw:[[軟體|軟體程式]]}-。-{H|zh-cn:甲;zh-tw:乙}-", "装软体程序。"),
        ("{{nowrap|''[[鹤|{{tsl|en|Crane|-{丹顶鹤}-}}]]''}}{{a}}-{{b|乙}}飞。", "丹顶鹤-飞。"),
        ("[[File:a.jpg|thumb|[[鹤]]的照片]]鹤（{{IPA-zh|he}}）飞。[[en:Crane]][[分类:鸟]]", "鹤飞。"),
        (
            "{{信息框|图={{a|b=[[乙]]}}\n|名=丙\n}}\n== 习性 ==\n* 鹤飞。\n{|\n|表\n{|\n|内\n|}\n|}\n完。",
            "习性 鹤飞。完。",
        ),
        ("鹤<ref name=a/>飞<ref>{{cite|注}}</ref>。<!-- 注 -->见[https://example.org 网站]。", "鹤飞。见网站。"),
        ("写作<nowiki>[[鹤]]</nowiki>。未完的[[鹤和{{nowrap|鹭]]。", "写作[[鹤]]。未完的鹤和nowrap 鹭。"),
    ],
)
def test_wiki_text_gives_what_a_reader_sees_in_every_wiki_format(markup, prose):
    assert texts(f"<mediawiki>{page(html.escape(markup))}</mediawiki>") == [prose]
    assert texts(f'<doc id="1" url="u" title="t">\n{markup}\n</doc>') == [prose]
    if "\n" not in markup and "<" not in markup:
        assert texts(json.dumps({"id": 1, "title": "题", "text": markup})) == [prose]


@pytest.mark.parametrize("junk", ["{{a|[[b|", "[[a", "<ref>", "<!--", "\n{|", "-{", "[http://", "=", "<a b ", "**a"])
def test_unclosed_markup_loses_no_later_page_and_takes_linear_time(junk):
    assert texts(f"<mediawiki>{page(html.escape(junk * 100_000))}{page(A)}</mediawiki>") == [A]
    assert texts(json.dumps([junk * 100_000, A])) == [A]


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ('港口的<b class="x">起重机</b>停了。<br/>完。<script>var 甲</script>', "港口的起重机停了。完。"),
        ("港口的&lt;font color=&quot;red&quot;&gt;起重机&lt;/font&gt;", "港口的起重机"),
        ("[b]港口[/b]的[url=http://a]起重机[/url][img]http://a/b.png[/img]", "港口的起重机"),
        ("## 港口\n**起重机**见[这里](https://example.org/a)![图](a.png)", "港口 起重机见这里"),
        *((text, text) for text in ["读<红楼梦>，若a<b and c>d", "王**和李**，138****0000", '矩阵[[1,2]]和{{"甲":1}}']),
    ],
)
def test_markup_inside_text(text, prose):
    assert texts(json.dumps({"text": text})) == [prose]


def test_a_field_may_be_a_path():
    record = json.dumps({"问": {"句": [A]}, "答": [{"句": B}]})
    assert texts(record, field="问.句") == [A]
    assert texts(record, field="答[].句") == texts(record, field="答") == [B]
    assert texts(f"<d><q>{A}</q><r>{B}</r></d>", field="r") == [B]


def test_no_text_in_xml_is_lost_however_large_it_is():
    record = f"<doc><url>u</url><contenttitle>{A[:2]}</contenttitle><content>{A[3:]}</content></doc>\n"
    found = texts(f"<all><about>{B}</about>{record * 8000}{B}</all>")
    assert found == [B, *[f"{A[:2]} {A[3:]}"] * 8000, B]


def test_only_the_needed_parquet_columns_are_read():
    rows = [{"段落": [{"内容": t}], "embedding": [0.5] * 99, "picture": b"x" * 99, "year": 2020} for t in (A, B)]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), file := io.BytesIO())
    data, group = bytearray(file.getvalue()), pyarrow.parquet.ParquetFile(file).metadata.row_group(0)
    for column in map(group.column, (1, 2)):  # damaged, so that reading them would fail
        start = column.dictionary_page_offset
        data[start : start + column.total_compressed_size] = b"\xff" * column.total_compressed_size
    assert texts(bytes(data)) == [A, B]


def test_archives_nested_too_deep(embedded, tmp_path):
    data = A.encode()
    for _ in range(4):
        data = zipped({"a": data})
    (tmp_path / "deep.zip").write_bytes(data)
    with pytest.raises(PartialError, match="nested more than 3 deep"):
        embedded.ingest(tmp_path / "deep.zip")


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("line.gz", lambda: gzip.compress(b"a" * 10_000_000, 1) * 200, "a line of over 16,000,000"),
        (
            "array.gz",
            lambda: gzip.compress(b'[{"text": "') + gzip.compress(b"a" * 10_000_000, 1) * 200,
            "document of over",
        ),
        (
            "doc.gz",
            lambda: gzip.compress(b'<doc id="1">') + gzip.compress((b"a" * 999 + b"\n") * 9999) * 200,
            "document of over",
        ),
        ("bomb.zip", lambda: zipped({"a": b"a" * 300_000_000}), "more than 200 times"),
    ],
)
def test_limits_hold_under_a_cap_on_memory_and_time(embedded, tmp_path, name, make, cause):
    (tmp_path / name).write_bytes(make())

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    env = environment(embedded.settings) | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command("ingest", tmp_path / name), env=env, preexec_fn=cap, capture_output=True, text=True)
    assert done.returncode == 1 and cause in done.stderr
