"""Mutate sample files and read them, for longer than the test suite can.

    PYTHONPATH=scripts python tests/fuzz.py SECONDS [PARSER...]

A parser may give records or a `TopicsigError`. Anything else, or ten seconds on one input, ends the run.
"""

import gzip
import io
import random
import signal
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import test_evaluation
import test_formats
import test_lexicon

import topicsig
from topicsig.corpus.documents import ReadOptions
from topicsig.corpus.formats import FORMATS
from topicsig.corpus.inputs import Input, find_inputs
from topicsig.corpus.passages import analyse
from topicsig.evaluation import gold, keys
from topicsig.files.text import TextFile
from topicsig.lexicon.concepts import make_concept
from topicsig.lexicon.formats import read_dictionary
from topicsig.lexicon.senses import read_senses
from topicsig.models.model import Model
from topicsig.tagging.model_file import write_models


def corpus(format, path):
    for found in find_inputs([path], ReadOptions(format)):
        for item in found.read() if isinstance(found, Input) else ():
            if hasattr(item, "text"):
                analyse([(0, item)], "rjieba")


def coarsewsd(path):
    (path.parent / "classes_map.txt").write_text('{"0": "a"}')
    (path.parent / "test.gold.txt").write_text("0\n0")
    gold.read_gold(path.replace(path.with_name("test.data.txt")), "test")


def dictionary(path):
    return [make_concept(entry.word, [entry]) for entry in read_dictionary(path)[1]]


def parsers(folder):
    """Each parser's function and its samples."""
    import pyarrow.parquet

    write_models(
        [Model("crane", "topical", ["a", "b"], {"features": "window"}, ["sea"], np.ones(2), np.ones(2))], folder / "m"
    )
    pyarrow.parquet.write_table(pyarrow.table({"text": [test_formats.A]}), folder / "p")
    texts = [*test_formats.SAMPLES.values(), *test_formats.ONE_DOCUMENT.values()]
    packed = [
        test_formats.zipped({"a.txt": texts[0], "b": gzip.compress(texts[1].encode())}),
        gzip.compress(texts[0].encode()),
    ]
    tagged = '<lexelt item="中医"><instance id="1"><context>学<head><wf pos="n">中医</wf></head></context>'
    tagged += '<word pos="v"><token>学</token></word></instance>'
    found = {}
    for name in FORMATS:
        own = [
            text
            for file, text in (test_formats.SAMPLES | test_formats.ONE_DOCUMENT).items()
            if FORMATS[name].recognise(TextFile(file, io.BytesIO(text.encode())))
        ]
        found[name] = partial(corpus, name), own or [(folder / "p").read_bytes()]
    return found | {
        "recognition": (partial(corpus, None), texts),
        "archives": (partial(corpus, None), packed),
        "senses": (read_senses, list(test_lexicon.SENSE_FILES.values())),
        "cedict": (dictionary, ["# CC-CEDICT\n鶴 鹤 [he4] /crane (bird); a/CL:隻|只[zhi1]/\n"]),
        "two-columns": (dictionary, ["塔吊\ttower crane\n鹤\tcrane\n"]),
        "ecdict": (dictionary, ['word,phonetic,definition,translation\ncrane,,,"n. [机] 塔吊, 鹤\\nv. 吊"\n']),
        "wordnets": (dictionary, ["00000011-n\tcmn:lemma\t鹤\n", "00000011 05 n 01 crane 0 000 | a bird\n"]),
        "senseval": (partial(gold.read_gold, split="test"), [test_evaluation.LOOSE, tagged]),
        "spreadsheet": (
            partial(gold.read_gold, split="test"),
            ['word,sentence,sense\ncrane,"A [[crane]], there",bird\n'],
        ),
        "coarsewsd": (coarsewsd, ["1\ta crane flew\n0\tcrane .\n"]),
        "key": (keys.read_key, ["art art.01 a/0.5 b/2 !! note\n"]),
        "sense-map": (keys.read_sense_map, ["a 2 top\nb\n"]),
        "model": (lambda path: list(topicsig.load(path).tag("a sea crane")), [(folder / "m").read_bytes()]),
    }


JUNK = [
    *(c.encode() for c in "\0\n\r\t\"'<>&/\\[]{}(),;|%0²𠀀\ufeff\u2028"),
    b"\xff",
    b"\\ud800",
    b"\\u0000",
    b"&#0;",
    b"&#xD800;",
    b"9" * 30,
    b"null",
]


def mutate(data, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 1, 1, 3, 20])
        piece = rng.choice(
            [
                b"",
                rng.choice(JUNK),
                rng.choice(JUNK),
                rng.randbytes(end - start),
                data[rng.randrange(len(data) + 1) :][:30],
            ]
        )
        data = data[:start] + piece * (3000 if rng.random() < 0.02 else 1) + data[end:]
    return data


def too_slow(*_):
    raise SystemExit("too slow")


if __name__ == "__main__":
    signal.signal(signal.SIGPROF, too_slow)
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name, "crane")).mkdir()
        table = parsers(folder)
        for parser in sys.argv[2:] or table:
            (read, samples), rng, count, end = (
                table[parser],
                random.Random(parser),
                0,
                time.monotonic() + float(sys.argv[1]),
            )
            while time.monotonic() < end:
                sample = rng.choice(samples)
                (folder / "input").write_bytes(
                    data := mutate(sample if isinstance(sample, bytes) else sample.encode(), rng)
                )
                signal.setitimer(signal.ITIMER_PROF, 10)
                try:
                    read(folder / "input")
                except topicsig.TopicsigError:
                    pass
                except BaseException:
                    print(f"{parser} failed on {data[:600]!r}")
                    raise
                count += 1
            print(f"{parser}: {count:,} inputs", flush=True)
