"""The sense inventory in the store."""

from collections.abc import Iterable, Sequence
from functools import reduce

from topicsig.errors import NotFoundError, UsageError
from topicsig.grouping import by_word
from topicsig.lexicon.senses import MOST_SENSES, Sense, checked, headword, merged
from topicsig.store import Database

_SELECT = "SELECT word, sense, translations, gloss, hints, prior, synset, proposed FROM senses"


def choose(senses: Sequence[str], name: str, word: str) -> int:
    """The position of a sense. `bird` will do for `crane%bird`, where it fits only that one."""
    fits = [n for n, sense in enumerate(senses) if sense == name] or [
        n for n, sense in enumerate(senses) if name.casefold() == sense.rpartition("%")[2].casefold()
    ]
    if len(fits) != 1:
        raise NotFoundError(f"{word!r} has no sense {name!r}. Choose from: {', '.join(senses)}.")
    return fits[0]


class Inventory:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self, words: Sequence[str] | None = None) -> dict[str, list[Sense]]:
        if words is None:
            rows = self._database.query(f"{_SELECT} ORDER BY position")
        else:
            rows = self._database.query(f"{_SELECT} WHERE word IN (?*) ORDER BY position", list(words))
        return dict(sorted(by_word(Sense._make([*row[:-1], bool(row[-1])]) for row in rows).items()))

    def of(self, word: str) -> list[Sense]:
        word = headword(word)
        if senses := self.all([word]).get(word):
            return senses
        raise NotFoundError(
            f"{word!r} has no senses yet. Run `topicsig senses propose {word}`, or `senses import FILE`."
        )

    def put(self, senses: Iterable[Sense]) -> list[Sense]:
        """Replace the senses of these senses' words."""
        grouped = by_word(map(checked, senses))
        for word, group in grouped.items():
            if len({sense.sense for sense in group}) < len(group) or len(group) > MOST_SENSES:
                raise UsageError(f"{word!r} may have up to {MOST_SENSES} senses, each with a name of its own.")
        with self._database.transaction(write=True):
            self._database.query("DELETE FROM senses WHERE word IN (?*)", list(grouped))
            rows = (
                (s.word, s.sense, position, s.translations, s.gloss, s.hints, s.prior, s.synset, int(s.proposed))
                for group in grouped.values()
                for position, s in enumerate(group)
            )
            self._database.insert("senses", rows)
            self._database.take_ids("models")  # a loaded model may have gone out of date
        return [sense for group in grouped.values() for sense in group]

    def put_proposal(self, senses: Sequence[Sense]) -> bool:
        """Store proposed senses, unless the word has senses of the user's own."""
        with self._database.transaction(write=True):
            held = self.all([senses[0].word]).get(senses[0].word, [])
            if free := all(sense.proposed for sense in held):
                self.put(senses)
        return free

    def edit(self, word: str, names: Sequence[str], into: str | None) -> list[Sense]:
        """Make the named senses one, called `into`; or, with None, drop them. The senses become the user's own."""
        with self._database.transaction(write=True):
            senses = self.of(word)
            places = list(dict.fromkeys(choose([s.sense for s in senses], name, word) for name in names))
            kept = [sense for place, sense in enumerate(senses) if place not in places]
            if into is not None:
                one = reduce(merged, [senses[place] for place in places])
                kept.insert(min(places), one._replace(sense=into or one.sense))
            self._database.query("DELETE FROM senses WHERE word = ?", senses[0].word)
            return self.put(sense._replace(proposed=False) for sense in kept)
