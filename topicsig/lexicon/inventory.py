"""The sense inventory in the store."""

from collections.abc import Mapping, Sequence

from topicsig.errors import NotFoundError
from topicsig.lexicon.senses import Sense, headword
from topicsig.store import Database
from topicsig.support.grouping import by_word

_SELECT = "SELECT word, sense, translations, gloss, hints, prior, synset, proposed, pos FROM {} {} ORDER BY position"


def short_name(sense: str) -> str:
    return sense.rpartition("%")[2].casefold()


def choose(senses: Sequence[str], name: str, word: str) -> int:
    """The position of a sense. `bird` will do for `crane%bird`, where it fits only that one."""
    fits = [n for n, sense in enumerate(senses) if sense == name] or [
        n for n, sense in enumerate(senses) if name.casefold() == short_name(sense)
    ]
    if len(fits) != 1:
        raise NotFoundError(f"{word!r} has no sense {name!r}. Choose from: {', '.join(senses)}.")
    return fits[0]


class StoredSenses:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self, words: Sequence[str] | None = None, table: str = "senses") -> dict[str, list[Sense]]:
        if words is None:
            rows = self._database.query(_SELECT.format(table, ""))
        else:
            rows = self._database.query(_SELECT.format(table, "WHERE word IN (?*)"), list(words))
        return dict(sorted(by_word(Sense._make([*row[:7], bool(row[7]), *row[8:]]) for row in rows).items()))

    def of(self, word: str) -> list[Sense]:
        word = headword(word)
        if senses := self.all([word]).get(word):
            return senses
        raise NotFoundError(
            f"{word!r} has no senses yet. Run `topicsig senses propose {word}`, or `senses import FILE`."
        )

    def previous(self, word: str) -> list[Sense]:
        """The word's senses before their last change."""
        word = headword(word)
        if senses := self.all([word], "previous_senses").get(word):
            return senses
        raise NotFoundError(f"{word!r} has no earlier senses.")

    def put(self, senses: Mapping[str, Sequence[Sense]]) -> None:
        """Give words these checked senses. Those that they had are kept as the previous ones."""
        database = self._database
        with database.transaction(write=True):
            replaced = [word for word, held in self.all(list(senses)).items() if held != list(senses[word])]
            database.query("DELETE FROM previous_senses WHERE word IN (?*)", replaced)
            database.query("INSERT INTO previous_senses SELECT * FROM senses WHERE word IN (?*)", replaced)
            database.query("DELETE FROM senses WHERE word IN (?*)", list(senses))
            rows = (
                (s.word, s.sense, position, s.translations, s.gloss, s.hints, s.prior, s.synset, int(s.proposed), s.pos)
                for group in senses.values()
                for position, s in enumerate(group)
            )
            database.insert("senses", rows)
            database.take_ids("models")  # a loaded model may have gone out of date
