"""A user's own list: Chinese in one column and English in the other, in either order."""

import re
from collections.abc import Iterator

from topicsig.errors import InputError
from topicsig.files.tables import read_table
from topicsig.files.text import TextFile
from topicsig.language.chinese.words import has_chinese
from topicsig.lexicon.entries import Entry, split_list

_COLUMNS = {
    "chinese": ("zh", "word", "simplified", "term", "中文", "汉语", "词", "词语"),
    "english": ("en", "gloss", "glosses", "translation", "translations", "definition", "英文", "英语", "释义"),
}


def recognise(file: TextFile) -> bool:
    return True


def read(file: TextFile) -> Iterator[Entry]:
    for line, cells in read_table(file, _COLUMNS, ("chinese", "english"), spill="english"):
        chinese, english = cells["chinese"], cells["english"]
        if not has_chinese(chinese):
            chinese, english = english, chinese
        if not has_chinese(chinese) or not re.search("[A-Za-z]", english):
            raise InputError(f"line {line} needs a Chinese word and its English, in two columns.")
        for word in split_list(chinese):
            yield Entry(word, re.split(r"[/;,|，；、](?![^(]{0,200}\))", english))
