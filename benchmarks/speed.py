"""Every figure in docs/speed.md: each feature on both stacks, with its peer in the same run.

    python benchmarks/speed.py DATA [SECTION...]

It starts its own servers, and keeps its work in a temporary folder.
"""

import html
import io
import json
import random
import re
import statistics
import subprocess
import sys
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from itertools import cycle, takewhile
from pathlib import Path

import httpx
import peers
import spacy
from common import Stacks, add_wordnets, corpus_texts, markdown, median_ms, timed
from cores import on_every_core
from uv import find_uv_bin

from topicsig import Filters, Workspace
from topicsig.evaluation import all_words as all_words_data
from topicsig.evaluation import gold
from topicsig.language import chinese
from topicsig.methods import naive_bayes
from topicsig.methods.labels import folds_of, labels_of
from topicsig.support.grouping import by_word
from topicsig.text.occurrences import Occurrences

DATA = Path(sys.argv[1])
SENTENCE = "The crane lifted a steel beam onto the roof."


@cache
def texts():
    return list(corpus_texts(DATA))


@cache
def english_lines():
    names = "twa", "senseval2-en/eng-lex-samp.evaluation.xml", "coarsewsd"
    return [instance.text for name in names for instance in gold.read_gold(DATA / "gold" / name, "test")]


def megabytes(strings):
    return sum(len(text.encode("utf-8", "replace")) for text in strings) / 1e6


def row(work, cells, peer=""):
    return {"work": work, **cells, "beside": peer}


def ask_gensim(task, given=None):
    command = [find_uv_bin(), "run", "--quiet", "--script", Path(__file__).with_name("gensim_peer.py"), task]
    return json.loads(subprocess.check_output(command, input=json.dumps(given).encode()))


def ingest(stacks):
    url, few = stacks["server"].settings.elasticsearch_url, texts()[::300]
    posseg = megabytes(few) / timed(lambda: peers.posseg_into_elasticsearch(url, "peer", few))
    one_file = DATA / "corpus/sina.jsonl.zst"
    for path, own, name in (DATA / "corpus", texts(), None), (one_file, list(corpus_texts(DATA, one_file.name)), "one"):
        size = megabytes(own)
        alone = size / on_every_core(peers.tag_all, own)

        def whole(workspace, path=path, name=name, size=size, alone=alone):
            run = stacks.run(workspace, "ingest", path, name=name)
            return f"{size / run.seconds:.1f} MB/s ({size / run.seconds / alone:.0%}), {run.gigabytes:.2f} GB"

        by_hand = f"; jieba's tagger and Elasticsearch's bulk helper: {posseg:.2f}" * (not name)
        yield row(f"`ingest`, {size:.0f} MB", stacks.each(whole), f"segmenting alone: {alone:.1f} MB/s{by_hand}")


def wiki(stacks):
    """gensim's English pages keep their markup, and get Chinese in the place of each run of plain words."""
    english = ask_gensim("pages")
    source = io.StringIO(re.sub("[^一-鿿，。]", "", "".join(texts()[-30_000:])) * 2)
    pages = [re.sub("(?: [A-Za-z,.]+){3,}", lambda run: source.read(len(run[0]) // 3), page) for page in english * 16]
    records = (f"<page><title>{n}</title><ns>0</ns><text>{html.escape(p)}</text></page>" for n, p in enumerate(pages))
    (path := stacks.folder / "dump.xml").write_text(f"<mediawiki>{''.join(records)}</mediawiki>")
    size = path.stat().st_size / 1e6
    peer = size / ask_gensim("strip", pages)

    def whole(workspace):
        rate = size / stacks.run(workspace, "ingest", path, name="wiki").seconds
        return f"{rate:.1f} MB/s ({rate / peer:.1f}×)"

    yield row(
        f"`ingest`, a MediaWiki dump of {size:.0f} MB", stacks.each(whole), f"gensim's stripping: {peer:.1f} MB/s"
    )


def concordance(stacks):
    """On a copy of the corpus whose documents have a date and one of 20 genres."""
    with (path := stacks.folder / "dated.jsonl").open("w") as file:
        for n, text in enumerate(texts()):
            file.write(
                json.dumps({"text": text, "date": f"{2000 + n % 23}-{1 + n % 12}-1", "genre": f"g{n % 20}"}) + "\n"
            )
    size = megabytes(texts())
    yield row(
        f"`ingest`, {size:.0f} MB with two fields",
        stacks.each(lambda workspace: f"{size / stacks.run(workspace, 'ingest', path, name='dated').seconds:.1f} MB/s"),
    )
    path.unlink()
    narrow, wide = Filters(where=["genre=g3", "date=2005..2006"]), Filters(where="date>=2010")

    def collocations(workspace, filters=None):
        workspace.resources._cache.pop("frequencies", None)  # as at a first request
        return workspace.collocations("发展", filters=filters)

    with ExitStack() as stack:
        dated = {name: stack.enter_context(Workspace(w.settings, workspace="dated")) for name, w in stacks.items()}
        for label, call in {
            "20 lines of a common word, filtered to 0.4% of the documents": lambda w: w.contexts(
                "发展", filters=narrow
            ),
            "the same, sorted": lambda w: w.contexts("发展", sort="left"),
            "the same, filtered to half and sorted": lambda w: w.contexts("发展", sort="left", filters=wide),
            "its collocations": collocations,
            "its collocations, filtered to half": lambda w: collocations(w, wide),
            "its hits by year": lambda w: w.count_contexts("发展", by="date:year"),
        }.items():
            cells = {name: f"{median_ms(lambda w=w, call=call: list(call(w)), 3):,.0f} ms" for name, w in dated.items()}
            yield row(f"{label}, library", cells)


def small_files(stacks):
    (folder := stacks.folder / "small").mkdir()
    chosen = [text.encode("utf-8", "replace").decode() for text in random.Random(0).sample(texts(), 20_000)]
    for number, text in enumerate(chosen):
        (folder / f"{number}.txt").write_text(text)
    (one := stacks.folder / "one.txt").write_text("\n\n".join(chosen))

    def both(workspace):
        many, single = (
            stacks.run(workspace, "ingest", path, name=f"only_{path.stem}").seconds for path in (folder, one)
        )
        return f"{many:.1f} s ({many / single:.1f}×)"

    yield row("`ingest`, 20,000 files", stacks.each(both), "the same text in one file")


def contexts(stacks):
    for kind, term in ("rare", "鲈鱼"), ("common", "发展"):

        def compare(workspace, term=term):
            [name] = workspace.resources.index.names()
            if workspace.settings.stack == "server":
                body = {"query": {"term": {"words": term}}, "size": 20}
                bare = median_ms(
                    lambda: workspace.resources.index._client.request(
                        "POST", f"/{workspace.settings.workspace}.{name}/_search", body
                    ),
                    200,
                )
            else:
                connection = workspace.resources.index._connect(name)
                query = "SELECT p.* FROM postings(?) JOIN passages p ON p.id = postings.rowid LIMIT 20"
                bare = median_ms(lambda: connection.execute(query, [term]).fetchall())
            return f"{median_ms(lambda: list(workspace.contexts(term)), 200):.1f} ms (bare: {bare:.1f})"

        yield row(f"20 contexts of a {kind} word, library", stacks.each(compare), "a bare request, in no order")


def train(stacks):
    for workspace in stacks.values():
        workspace.import_senses(DATA / "gold/twa/senses.tsv")
        workspace.train("bass")
    yield row(
        "`train`, one word", stacks.each(lambda workspace: f"{stacks.run(workspace, 'train', 'crane').seconds:.1f} s")
    )
    yield row(
        "`train`, one word, library",
        stacks.each(lambda workspace: f"{median_ms(lambda: workspace.train('tank'), 5):.0f} ms"),
    )


def tagging(stacks):
    instances = gold.read_gold(DATA / "gold/twa", "test")
    batch, lesk = instances * 30, peers.lesk(DATA)
    peer = len(batch) / median_ms(lambda: lesk(batch), 3) * 1000

    def rate(workspace):
        workspace.train(sorted({sense.word for sense in workspace.import_senses(DATA / "gold/twa/senses.tsv")}))
        ours = len(batch) / median_ms(lambda: list(workspace.disambiguate(i.text for i in batch)), 5) * 1000
        return f"{ours:,.0f} a second ({ours / peer:.1f}×)"

    yield row("tagging TWA's raw contexts, library", stacks.each(rate), f"NLTK's Lesk: {peer:,.0f} a second")


def commands(stacks):
    twa, models = DATA / "gold/twa", stacks.folder / "models.topicsig"
    (small := stacks.folder / "small.txt").write_text(texts()[0])
    (english := stacks.folder / "short.txt").write_text(running_text(1_000_000))
    for label, *arguments in (
        ["--help"],
        ["status"],
        ["ingest", small, "--corpus", "small"],
        ["corpora remove", "small", "--yes"],
        ["disambiguate", SENTENCE],
        ["disambiguate --explain", SENTENCE],
        ["export", models],
        ["disambiguate --model", models, SENTENCE],
        ["contexts", "起重机"],
        ["contexts --count", "发展"],
        ["contexts --compounds --gloss", "起重机"],
        ["contexts --limit 100000", "发展"],
        ["contexts --sense", "bird", "crane"],
        ["collocations", "发展"],
        ["signature", "crane"],
        ["lexicon lookup", "crane"],
        ["senses propose", "seal"],
        ["senses import", twa / "senses.tsv"],
        ["senses show", "crane"],
        ["contexts --file", english, "crane"],
        ["evaluate", twa],
        ["train --method context-group", "motion"],
        ["train --adapt", twa, "motion"],
    ):

        def whole(workspace, label=label, arguments=arguments):
            repeats = 1 if label in ("ingest", "corpora remove") else 3
            runs = [stacks.run(workspace, *label.split(), *arguments, watch=False) for _ in range(repeats)]
            return f"{min(runs).seconds:.2f} s"

        yield row(f"`{label}`, whole process", stacks.each(whole))


def http(stacks):
    sentence = "POST", "/api/disambiguate", {"text": SENTENCE}
    concordance = "GET", "/api/contexts?term=crane", None
    nouns = stacks["embedded"].ambiguous_nouns(1000)[::10]

    def each_noun(path):
        return [("GET", f"/api/{path}?term={noun}", None) for noun in nouns]

    requests = {
        "a sentence": [sentence],
        "100 kB of English": [("POST", "/api/disambiguate", {"text": "\n\n".join(english_lines())[:100_000]})],
        "all words of 10 kB": [("POST", "/api/disambiguate", {"text": running_text(10_000), "all": True})],
        "looking up a common noun": each_noun("lookup"),
        "its first 20 contexts a sense": each_noun("contexts"),
        "the same again": [concordance],
        "its collocations, sense by sense": each_noun("collocations"),
    }

    def client(url, seconds, *asked):
        times, end = [], time.monotonic() + seconds
        with httpx.Client(base_url=url, timeout=30) as session:
            for method, path, body in takewhile(lambda _: time.monotonic() < end, cycle(asked)):
                start = time.perf_counter()
                session.request(method, path, json=body).raise_for_status()
                times.append(time.perf_counter() - start)
        return times

    def measure(workspace):
        with stacks.serving(workspace) as url, ThreadPoolExecutor(16) as threads:
            for asked in requests.values():
                client(url, 0.1, asked[-1])  # the first loads what it needs
                times = statistics.quantiles(
                    client(url, 3 if len(asked) == 1 else 10, *asked), n=20, method="inclusive"
                )
                yield f"{1000 * times[9]:,.1f} ms; {1000 * times[-1]:,.1f}"
            done = threads.map(lambda _: len(client(url, 20, sentence, concordance)), range(16))
            yield f"{sum(done):,} requests, no error"

    cells = stacks.each(lambda workspace: list(measure(workspace)))
    labels = [
        *(f"{name}, median and 95th percentile" for name in requests),
        "16 clients tagging and searching for 20 s",
    ]
    for number, label in enumerate(labels):
        yield row(f"HTTP: {label}", {stack: found[number] for stack, found in cells.items()})


def vocabulary(stacks):
    yield row(
        "`train --top 1000`, with proposing their senses",
        stacks.each(lambda workspace: stacks.run(workspace, "train", "--top", 1000)),
    )
    file = stacks.folder / "words.topicsig"

    def export(workspace):
        return f"{stacks.run(workspace, 'export', file).seconds:.1f} s, {file.stat().st_size / 1e6:.0f} MB"

    yield row("`export` of those", stacks.each(export))
    for size, *flags in (10, "--json"), (100, "--json"), (100, "--csv"), (1000, "--json"):
        with (path := stacks.folder / "english.txt").open("w") as english:
            english.writelines([running_text(10_000_000)] * (size // 10))

        def rate(workspace, path=path, flags=flags):
            run = stacks.run(workspace, "disambiguate", *flags, "--file", path)
            return f"{path.stat().st_size / 1e6 / run.seconds:.1f} MB/s, {run.gigabytes:.2f} GB"

        cells = stacks.each(rate) if size < 1000 else {"embedded": rate(stacks["embedded"])}
        yield row(f"`{' '.join(['disambiguate', *flags])} --file`, {size:,} MB, 1,000 words", cells)
    text = running_text(10_000_000)

    def warm(workspace):
        seconds = median_ms(lambda: deque(workspace.disambiguate(text), 0), 1) / 1000
        return f"{megabytes([text]) / seconds:.1f} MB/s"

    yield row("10 MB, 1,000 words, library, at the second call", stacks.each(warm))
    for workspace in stacks.values():
        for word in {model["word"] for model in workspace.models()}:
            workspace.remove_models(word)


def learn(stacks):
    path = DATA / "gold/semeval2007-zh/train.xml"
    groups = by_word(gold.read_gold(path, "train")).values()
    words = [
        (naive_bayes.analyses(Occurrences.of(g, chinese))[""], [i.senses[0] for i in g], folds_of(labels_of(g), 5, 0))
        for g in groups
    ]
    peer = timed(lambda: peers.naive_bayes_search(words))

    def search(workspace):
        seconds = timed(lambda: workspace.compare_feature_sets(path))
        return f"{seconds:.1f} s ({peer / seconds:.0f}×)"

    yield row(
        "`naive-bayes`: 40 words, 4 sets, 10 windows, 5 folds, library",
        stacks.each(search),
        f"scikit-learn: {peer:.0f} s",
    )
    yield row(
        "`learn`, 40 Chinese words",
        stacks.each(lambda workspace: f"{stacks.run(workspace, 'learn', path).seconds:.1f} s"),
    )
    sentences = [instance.text for group in groups for instance in group]

    def tag(workspace):
        return f"{len(sentences) / median_ms(lambda: list(workspace.disambiguate(sentences)), 3) * 1000:,.0f} a second"

    yield row("tagging Chinese sentences for those words, library", stacks.each(tag))


def lexicon(stacks):
    path = DATA / "lexicons/nltk_data/corpora/wordnet.zip"
    yield row(
        "`lexicon import`, Princeton WordNet",
        stacks.each(lambda workspace: stacks.run(workspace, "lexicon", "import", path)),
    )
    for workspace in stacks.values():
        workspace.import_lexicon(DATA / "lexicons/wn-data-cmn.tab")


def running_text(size):
    """So many characters of the gold data's English, repeated if need be."""
    more = [instance.text for instance in gold.read_gold(DATA / "gold/coarsewsd", "train")]
    more += [json.loads(line)["en"] for path in (DATA / "gold/ntrex").iterdir() for line in path.open()]
    for path in sorted((DATA / "gold/allwords").glob("*.data.xml*")):
        more += dict.fromkeys(instance.text for instance in all_words_data.read(path))
    text = "\n\n".join(dict.fromkeys([*more, *english_lines()]))
    return (text * (1 + size // len(text)))[:size]


def all_words(stacks):
    yield row(
        "`train --all`: the concept space and the shared table",
        stacks.each(lambda workspace: stacks.run(workspace, "train", "--all")),
    )
    text, lesk = running_text(10_000_000), peers.lesk_for_all_words(DATA)
    peer, digests = lesk.count / median_ms(lesk, 3) * 1000, set()

    def rate(workspace):
        first, again = (timed(lambda: deque(workspace.disambiguate(text, all=True), 0)) for _ in range(2))
        answers = [(*answer[:5], answer.translation) for answer in workspace.disambiguate(text, all=True)]
        digests.add(hash(tuple(answers)))
        ours = len(answers) / again
        return f"{ours:,.0f} words a second ({ours / peer:.1f}×); {len(answers) / first:,.0f} at the first call"

    yield row("all words of 10 MB, library", stacks.each(rate), f"NLTK's Lesk, given lemmas and tags: {peer:,.0f}")
    assert len(digests) == 1, "The stacks' answers differ."
    (path := stacks.folder / "running.txt").write_text(text)
    file = stacks.folder / "all.topicsig"

    def export(workspace):
        return f"{stacks.run(workspace, 'export', file, '--all').seconds:.1f} s, {file.stat().st_size / 1e6:.0f} MB"

    yield row("`export --all`", stacks.each(export))
    paragraphs, pipeline = text[:2_000_000].split("\n\n"), spacy.blank("en")
    component = pipeline.add_pipe("topicsig", config={"path": str(file), "all": True})
    docs = list(map(pipeline.make_doc, paragraphs))
    seconds = median_ms(lambda: deque(component.pipe(docs), 0), 1) / 1000
    yield row(
        "all words of 2 MB, spaCy component", {"embedded": f"{sum(map(len, docs)) / seconds:,.0f} tokens a second"}
    )
    for label, *arguments in ["--all", SENTENCE], ["--all --model", file, SENTENCE], ["--all --json --file", path]:

        def whole(workspace, label=label, arguments=arguments):
            repeats = 1 if path in arguments else 3
            runs = [
                stacks.run(workspace, "disambiguate", *label.split(), *arguments, watch=False) for _ in range(repeats)
            ]
            return f"{min(runs).seconds:.2f} s"

        size = "10 MB" if path in arguments else "a sentence"
        yield row(f"`disambiguate {label}`, {size}, whole process", stacks.each(whole))


def encoder(stacks):
    instances, peer = gold.read_gold(DATA / "gold/twa", "test"), peers.TAGGERS["MPNet and WordNet"](DATA)
    peer(instances[:32])
    peer = len(instances) / timed(lambda: peer(instances))

    def tag(workspace):
        workspace.train(
            sorted({s.word for s in workspace.import_senses(DATA / "gold/twa/senses.tsv")}), method="encoder"
        )
        ours = len(instances) / timed(lambda: workspace.tagger("encoder").answer(instances))
        return f"{ours:.0f} a second ({ours / peer:.1f}×)"

    yield row("tagging TWA with `encoder`, library", stacks.each(tag), f"MPNet and WordNet: {peer:.0f} a second")
    text, workspace = running_text(30_000), stacks["embedded"]
    for _ in range(2):  # the first records the encoders in the store
        list(workspace.disambiguate(SENTENCE, all=True, method="encoder"))
    for name in "senses not yet encoded", "senses encoded":
        answers = []
        seconds = timed(lambda own=answers: own.extend(workspace.disambiguate(text, all=True, method="encoder")))
        ours = len(answers) / seconds
        yield row(f"all words with `encoder`, {name}", {"embedded": f"{ours:.0f} words a second ({ours / peer:.1f}×)"})


SECTIONS = {
    each.__name__: each
    for each in (
        *(ingest, wiki, small_files, contexts, concordance, lexicon, all_words, train, tagging),
        *(commands, http, vocabulary, learn, encoder),
    )
}

if __name__ == "__main__":
    rows = []
    with Stacks() as opened:
        for section in sys.argv[2:] or SECTIONS:
            for workspace in opened.values() if section != "ingest" else ():
                workspace.ingest(DATA / "corpus")
                if section not in ("wiki", "small_files", "contexts", "concordance", "lexicon"):
                    add_wordnets(workspace, DATA)
            for found in SECTIONS[section](opened):
                print(*found.values(), sep=" | ", file=sys.stderr, flush=True)
                rows.append(found)
    print(markdown(rows))
