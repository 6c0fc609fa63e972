"""Text with spaces between its words. It is joined and cut again, so that all corpora share one vocabulary."""

import re
from collections.abc import Iterable, Iterator

from topicsig.corpus.documents import Item, one_document
from topicsig.files.text import TextFile

_NEEDLESS_SPACE = re.compile(" (?:(?![A-Za-z0-9])|(?<![A-Za-z0-9] ))")


def join_words(words: Iterable[str]) -> str:
    return _NEEDLESS_SPACE.sub("", " ".join(words))


def recognise(file: TextFile) -> bool:
    words = [word for line in file.first_lines[:10] for word in line[:300].split()[:-1] if not word.isascii()]
    return (
        len(words) >= 3
        and sum(len(word) <= 4 for word in words) >= 0.85 * len(words)
        and (len(words) * 8 >= sum(len(line[:300]) for line in file.first_lines[:10]))
    )


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    return one_document(join_words(line.split()) + "\n\n" for line in file.lines())
