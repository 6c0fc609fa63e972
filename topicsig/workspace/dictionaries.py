"""The lexicon."""

from topicsig.files.text import Location
from topicsig.lexicon.entries import Entry
from topicsig.lexicon.storage import Imported
from topicsig.workspace.resources import Resources


def import_lexicon(
    resources: Resources, path: Location, *, encoding: str | None = None, name: str | None = None
) -> Imported:
    """Add CC-CEDICT, ECDICT, a wordnet or a two-column list. It replaces any dictionary of the same name."""
    return resources.lexicon.add(path, encoding, name)


def lookup(resources: Resources, term: str) -> list[Entry]:
    """The entries of a Chinese word, or those that give an English one."""
    return resources.lexicon.lookup(term)
