"""ECDICT's CSV, which is English to Chinese, turned round."""

import re
from collections.abc import Iterator

from topicsig.files.tables import column_name, split_rows
from topicsig.files.text import TextFile
from topicsig.language.chinese.words import all_chinese
from topicsig.lexicon.entries import Entry

_NOTE = re.compile(r"^\s*[a-z]+\.|\[[^\[\]]*\]|[(（〔<][^()（）〔〕<>]*[)）〕>]")
_FORM_OF = re.compile("复数|过去式|分词|单数|比较级|最高级|ing形式")
_MOST_GLOSSES = 12


def recognise(file: TextFile) -> bool:
    return column_name(file.head[:100]).startswith("word phonetic definition translation")


def read(file: TextFile) -> Iterator[Entry]:
    ranked: dict[str, list[tuple[int, str]]] = {}
    for _, row in split_rows(file.rows(), ","):
        if len(row) < 4 or not row[0][:1].isalpha():  # an affix
            continue
        inflection = re.search(r"(?:^|/)0:([^/]+)", row[10]) if len(row) > 10 else None
        lemma = inflection[1] if inflection and inflection[1] != row[0] else None
        for line in re.split(r"\\n|\n", row[3]):
            if "[网络]" in line or "人名" in line:  # mined from the web, or a name
                continue
            is_verb = re.match(r"\s*v(?:[ti]|bl)?\.", line)
            # A form of another word may be a word too, as "bunting" is. Those meanings have lines of their own.
            if lemma and (is_verb or _FORM_OF.search(line) or not re.match(r"\s*[a-z]+\.", line)):
                continue
            english = f"to {row[0]}" if is_verb else row[0]
            for rank, word in enumerate(re.split("[,;，；]", _NOTE.sub("", line))):
                if all_chinese(word := word.strip()):
                    ranked.setdefault(word, []).append((rank, english))
    for word, glosses in ranked.items():
        yield Entry(word, list(dict.fromkeys(english for _, english in sorted(glosses)))[:_MOST_GLOSSES])
