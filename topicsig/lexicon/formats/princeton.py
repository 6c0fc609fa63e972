"""Princeton WordNet 3.0's `data.noun` and its kin, alone or in an archive: the synsets of English words."""

import re
from collections.abc import Iterator

from topicsig.files.archives import members
from topicsig.files.text import TextFile
from topicsig.lexicon.entries import Entry

_LINE = re.compile(r"(\d{8}) \d\d ([nvasr]) ([0-9a-f]{2}) ([^|]*)\|(.*)")


def recognise(file: TextFile) -> bool:
    archived = (file.is_workbook and b"wordnet" in file.sample[:200].lower()) or file.sample[257:262] == b"ustar"
    return archived or any(_LINE.match(line) for line in file.first_lines)


def read(file: TextFile) -> Iterator[Entry]:
    with file.seekable() as binary:
        for name, content in members(file.name, binary):
            if name == file.name or re.search(r"/data\.(noun|verb|adj|adv)$", name):
                for found in filter(None, map(_LINE.match, TextFile(name, content, "latin-1").lines())):
                    synset, definition = (f"{found[1]}-{found[2].replace('s', 'a')}", found[5].partition('; "')[0])
                    lemmas = found[4].split()[: 2 * int(found[3], 16) : 2]
                    # A capital marks a name, and an underscore a phrase.
                    for lemma in (lemma.partition("(")[0] for lemma in lemmas):
                        if lemma.isalpha() and lemma.islower():
                            yield Entry(lemma, [definition], synset=synset)
