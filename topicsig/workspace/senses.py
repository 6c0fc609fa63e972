"""The lexicon and the sense inventory."""

from collections.abc import Iterable, Sequence
from typing import Any

from topicsig.errors import NotFoundError, TrainingError, UsageError
from topicsig.files.text import Location
from topicsig.grouping import by_word
from topicsig.language.chinese import has_chinese
from topicsig.lexicon.entries import Entry
from topicsig.lexicon.senses import Sense, headword, read_senses
from topicsig.lexicon.storage import Imported
from topicsig.workspace.base import as_list
from topicsig.workspace.material import StoredMaterial
from topicsig.workspace.tagging import Tagging

SOURCES = ("lexicon", "wordnet")


def english_headword(word: str) -> str:
    if has_chinese(word := headword(word)):
        raise UsageError(f"{word!r} is Chinese. Its senses come from labelled examples: run `topicsig learn GOLD`.")
    return word


class SenseManagement(Tagging):
    def import_lexicon(self, path: Location, *, encoding: str | None = None, name: str | None = None) -> Imported:
        """Add CC-CEDICT, ECDICT, a wordnet or a two-column list. It replaces any dictionary of the same name."""
        return self._lexicon.add(path, encoding, name)

    def lookup(self, term: str) -> list[Entry]:
        """The entries of a Chinese word, or those that give an English one."""
        return self._lexicon.lookup(term)

    def senses(self, words: str | Iterable[str] = ()) -> list[Sense]:
        """The senses of these words, or of all."""
        groups = [self._inventory.of(word) for word in as_list(words)] or self._inventory.all().values()
        return [sense for group in groups for sense in group]

    def count_senses(self, senses: Iterable[Sense]) -> list[dict[str, Any]]:
        """Each sense as a row, with its number of contexts and each translation's."""
        search = self._search() if self._corpora.select() else None
        return [
            sense._asdict()
            | {"contexts": search.count(sense.translations) if search else 0}
            | {"counts": {term: search.count([term]) if search else 0 for term in sense.translations}}
            for sense in senses
        ]

    def set_senses(self, senses: Iterable[Sense]) -> list[Sense]:
        """Replace the senses of these senses' words."""
        return self._inventory.put(sense._replace(proposed=False) for sense in senses)

    def import_senses(self, path: Location, *, encoding: str | None = None) -> list[Sense]:
        """Replace the senses of the words in a sense file."""
        return self.set_senses(read_senses(path, encoding))

    def merge_senses(self, word: str, names: Sequence[str], into: str = "") -> list[Sense]:
        """Make several senses one, named `into` or else like the first."""
        if len(as_list(names)) < 2:
            raise UsageError("Name at least two senses to merge.")
        return self._inventory.edit(word, names, into)

    def rename_sense(self, word: str, name: str, new_name: str) -> list[Sense]:
        """Give a sense another name."""
        return self._inventory.edit(word, [name], new_name)

    def drop_senses(self, word: str, names: str | Iterable[str]) -> list[Sense]:
        """Remove these senses of a word, and return the others."""
        return self._inventory.edit(word, as_list(names), None)

    def propose_senses(self, word: str, *, source: str = "lexicon") -> list[Sense]:
        """Group a word's translations into senses. They are stored, unless the word has senses of your own."""
        senses = self._propose(english_headword(word), StoredMaterial(self), source)
        if not self._inventory.put_proposal(senses):
            self.progress.warn(
                f"{senses[0].word!r} keeps your own senses. To take these, drop yours and propose again."
            )
        return senses

    def _propose(self, word: str, material: StoredMaterial, source: str = "lexicon") -> list[Sense]:
        from topicsig.signatures.proposal import propose
        from topicsig.signatures.synsets import from_synsets, with_synsets

        if source not in SOURCES:
            raise UsageError(f"Unknown source {source!r}. Choose from: {', '.join(SOURCES)}.")
        self._search()
        synsets = [entry for entry in self._lexicon.entries([word]) if entry.synset]
        if source == "wordnet":
            if not synsets:
                raise NotFoundError(
                    f"No synset of {word!r} is known. Import Princeton WordNet 3.0 with `topicsig lexicon import`."
                )
            members = self._lexicon.synset_members(entry.synset for entry in synsets)
            senses = from_synsets(word, synsets, members, material.bridge())
        else:
            usages = material.usages(word)
            entries = self._lexicon.entries({usage.word for usage in usages})
            senses = (
                with_synsets(propose(usages, material.bridge(), by_word(entries)), synsets, entries) if usages else []
            )
        if not senses:
            raise TrainingError(
                f"The {source} has no translation of {word!r} that is in the corpora. Check the spelling, "
                "ingest more text, or give its senses with: topicsig senses import FILE"
            )
        return senses

    def _senses_or_proposal(self, word: str, material: StoredMaterial) -> list[Sense]:
        """One proposed sense is no inventory, so the word is looked at again: the corpora may have grown."""
        held = self._inventory.all([word]).get(word, [])
        if len(held) < 2 and all(sense.proposed for sense in held):
            self._inventory.put_proposal(self._propose(word, material))
        return self._inventory.of(word)
