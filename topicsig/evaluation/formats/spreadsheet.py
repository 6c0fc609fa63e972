"""A spreadsheet of sentences and senses, with the target marked or named."""

import re
from collections.abc import Iterator, Sequence

from topicsig.errors import InputError
from topicsig.files.tables import HEADER_ROWS, column_name, read_table
from topicsig.files.text import TextFile
from topicsig.language import chinese, english
from topicsig.language.classes import split_item
from topicsig.language.cleaning import visible
from topicsig.language.english.morphology import is_form
from topicsig.text.occurrences import Instance

_COLUMNS = {
    "sentence": ("text", "context", "example", "句子", "例句"),
    "sense": ("label", "sense id", "senseid", "answer", "义项"),
    "word": ("lemma", "target", "item", "词", "单词"),
    "id": (),
    "pos": ("part of speech", "词性"),
}
# The less ambiguous marks first: a sentence may have brackets of its own.
_MARKS = [
    re.compile(f"{re.escape(opening)}([^{re.escape(opening[0] + closing[0])}]{{1,100}}){re.escape(closing)}")
    for opening, closing in map(str.split, ("<head> </head>", "[[ ]]", "** **", "{ }", "【 】", "[ ]", "* *"))
]


def recognise(file: TextFile) -> bool:
    return True


def has_header(file: TextFile, columns: Sequence[str] = ("sentence", "sense")) -> bool:
    """Whether a file in a folder is such a spreadsheet, rather than a key, a sense file or a note."""
    if file.is_workbook:
        return True
    lines = [set(map(column_name, re.split("[\t,;|]", line[:500]))) for line in file.first_lines[:HEADER_ROWS]]
    return any(all(cells & {column, *_COLUMNS[column]} for column in columns) for cells in lines)


def _is_form(text: str, word: str) -> bool:
    return chinese.normalise(text) == chinese.normalise(word) or is_form(text, word.lower())


def _target(sentence: str, word: str) -> tuple[str, int, int] | None:
    for mark in _MARKS:
        marked = [found for found in mark.finditer(sentence) if not word or _is_form(found[1].strip(), word)]
        if len(marked) > 1:
            return None
        for found in marked:
            head = found[1].strip()
            return (
                sentence[: found.start()] + head + sentence[found.end() :],
                found.start(),
                found.start() + len(head),
            )
    pattern = (
        re.escape(chinese.normalise(word))
        if chinese.has_chinese(word)
        else r"\b" + "[ -]".join([r"[^\W_]+"] * len(re.split("[ -]", word)))
    )
    spans = [
        found.span(1)
        for found in re.finditer(f"(?=({pattern}))", chinese.normalise(sentence))
        if word and _is_form(found[1], word)
    ]
    return (sentence, *spans[0]) if len(spans) == 1 else None


def read(file: TextFile) -> Iterator[Instance]:
    for line, cells in read_table(file, _COLUMNS, ("sentence", "sense")):
        word, pos = split_item(visible(cells["word"]))
        if not (target := _target(visible(cells["sentence"]), word)):
            raise InputError(
                f"line {line} needs exactly one target. Mark it like [[this]], under the columns sentence and sense."
            )
        text, start, end = target
        word = word or " ".join(map(english.lemma, text[start:end].lower().split()))
        senses = [sense for sense in map(str.strip, cells["sense"].split("|")) if sense]
        yield Instance(word, text, start, end, senses, cells["id"] or f"{word}.{line}", word, pos=cells["pos"] or pos)
