# /// script
# requires-python = "==3.13.*"
# dependencies = ["gensim>=4.4"]
# ///
"""gensim has no build for Python 3.14, so `uv run` gives it an environment of its own. Input and output are JSON.

pages   the English wiki pages in its test data
strip   the seconds that it takes to strip the pages on standard input
"""

import bz2
import json
import sys

from cores import on_every_core
from gensim.corpora.wikicorpus import extract_pages, filter_wiki
from gensim.test.utils import datapath


def pages():
    with bz2.open(datapath("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2")) as file:
        return [text for _, text, _ in extract_pages(file)]


def strip(texts):
    return sum(len(filter_wiki(text)) for text in texts)


if __name__ == "__main__":
    json.dump(pages() if sys.argv[1] == "pages" else on_every_core(strip, json.load(sys.stdin)), sys.stdout)
