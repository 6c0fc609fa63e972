"""Write topicsig/language/chinese/variants.txt from the CC-CEDICT that is installed."""

from pathlib import Path

from topicsig.language.chinese import normalise
from topicsig.lexicon.entries import meanings
from topicsig.lexicon.storage import built_in_entries

PATH = Path(__file__).parent.parent / "topicsig/language/chinese/variants.txt"
HEAD = """\
# A word, its traditional form normalised, and ? if that is also another word. scripts/variants.py writes this.
# From CC-CEDICT, published by MDBG under CC BY-SA 4.0.
"""


def lines():
    entries = built_in_entries()
    pairs = {(entry.word, normalise(entry.traditional)) for entry in entries if entry.traditional}
    words = {entry.word for entry in entries if any(meanings(entry))}
    return sorted(f"{word} {variant}{' ?' * (variant in words)}\n" for word, variant in pairs if variant != word)


if __name__ == "__main__":
    PATH.write_text(HEAD + "".join(lines()), "utf-8")
