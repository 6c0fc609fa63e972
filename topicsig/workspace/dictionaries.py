"""The lexicon."""

import tempfile
from pathlib import Path

from topicsig.files.streams import reading
from topicsig.files.text import Location
from topicsig.lexicon.entries import Entry
from topicsig.lexicon.formats import read_dictionary
from topicsig.lexicon.storage import Imported
from topicsig.lexicon.wordnet import storage as wordnet_storage
from topicsig.lexicon.wordnet.records import WordNet
from topicsig.support.processes import no_garbage_collection
from topicsig.workspace.resources import Resources


def import_lexicon(
    resources: Resources, path: Location, *, encoding: str | None = None, name: str | None = None
) -> Imported:
    """Add CC-CEDICT, ECDICT, a wordnet or a two-column list. It replaces any dictionary of the same name.

    A workspace has one English wordnet: a zip, a folder, or WN-LMF.
    """
    with no_garbage_collection():
        found = read_dictionary(path, encoding)
        if not isinstance(found, WordNet):
            return resources.lexicon.add(*found, path, name)
        with reading(str(path)):
            wordnet_storage.save(resources.database, found, resources.progress.warn)
    return Imported(found.version, len(found.senses))


def download_lexicon(resources: Resources, *, mirror: str | None = None) -> list[Imported]:
    """Fetch and import WordNet 3.0 and the Chinese Open Wordnet. `mirror` is an address that has both files."""
    from topicsig.lexicon import download

    with tempfile.TemporaryDirectory() as folder:
        paths = [download.fetch(name, mirror, Path(folder), resources.progress) for name in download.SOURCES]
        return [import_lexicon(resources, path, name="chinese-open-wordnet") for path in paths]


def lookup(resources: Resources, term: str) -> list[Entry]:
    """The entries of a Chinese word, or those that give an English one."""
    return resources.lexicon.lookup(term)
