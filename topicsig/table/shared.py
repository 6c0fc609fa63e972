"""One revision of the shared table. Each part is loaded when it is first used."""

import threading
from collections.abc import Callable, Mapping
from typing import Any

from topicsig.language import chinese, english
from topicsig.support.arrays import Floats
from topicsig.support.packed import Arrays
from topicsig.table.lemmas import LemmaTable
from topicsig.table.senses import SenseTable

SENSES, SPACE = "senses", "space"


class SharedTable:
    def __init__(
        self,
        revision: int,
        card: Mapping[str, Any],
        load: Callable[[str], Arrays],
        shifts: Callable[[], Mapping[str, float]] = dict,
    ) -> None:
        """`card` says what it was made from. `load` gives the arrays of a language, of `SENSES` or of `SPACE`."""
        self.revision, self.card, self._load, self._shifts = revision, card, load, shifts
        self._loaded: dict[str, Any] = {}
        self._lock = threading.RLock()

    def _part(self, name: str, make: Callable[[Arrays], Any]) -> Any:
        with self._lock:
            if name not in self._loaded:
                self._loaded[name] = make(self._load(name))
            return self._loaded[name]

    def lemmas(self, language: str) -> LemmaTable:
        table: LemmaTable = self._part(language, lambda arrays: LemmaTable(arrays, f"{language} {self.revision}"))
        return table

    @property
    def has_senses(self) -> bool:
        return bool(self.card.get("wordnet"))

    @property
    def senses(self) -> SenseTable:
        table: SenseTable = self._part(
            SENSES,
            lambda arrays: SenseTable(arrays, self.lemmas(english.CODE), self.lemmas(chinese.CODE), self._shifts()),
        )
        return table

    @property
    def axes(self) -> Floats:
        """Times this, a vector of the concept space is one of the table."""
        axes: Floats = self._part(SPACE, lambda arrays: arrays["axes"])
        return axes
