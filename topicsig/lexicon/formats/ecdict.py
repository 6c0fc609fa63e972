"""ECDICT's CSV, which is English to Chinese, turned round."""

import re
from collections.abc import Iterator

from topicsig.files.tables import column_name, split_rows
from topicsig.files.text import TextFile
from topicsig.language.chinese.words import all_chinese
from topicsig.lexicon.entries import Entry

_NOTE = re.compile(r"^\s*[a-z]+\.|\[[^\[\]]*\]|[(（〔<][^()（）〔〕<>]*[)）〕>]")
_MOST_GLOSSES = 12


def recognise(file: TextFile) -> bool:
    return column_name(file.head[:100]).startswith("word phonetic definition translation")


def read(file: TextFile) -> Iterator[Entry]:
    ranked: dict[str, list[tuple[int, str]]] = {}
    for _, row in split_rows(file.rows(), ","):
        # Affixes and inflected forms ("0:lemma" under `exchange`) are not words of their own.
        if len(row) < 4 or not row[0][:1].isalpha() or any(re.search(r"(^|/)0:", cell) for cell in row[10:11]):
            continue
        for line in re.split(r"\\n|\n", row[3]):
            if "[网络]" in line or "人名" in line:  # mined from the web, or a name
                continue
            english = f"to {row[0]}" if re.match(r"\s*v[ti]?\.", line) else row[0]
            for rank, word in enumerate(re.split("[,;，；]", _NOTE.sub("", line))):
                if all_chinese(word := word.strip()):
                    ranked.setdefault(word, []).append((rank, english))
    for word, glosses in ranked.items():
        yield Entry(word, list(dict.fromkeys(english for _, english in sorted(glosses)))[:_MOST_GLOSSES])
