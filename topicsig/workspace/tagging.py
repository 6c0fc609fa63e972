"""Using the stored models."""

from collections.abc import Iterable, Iterator

from topicsig.errors import NotFoundError
from topicsig.files.text import Location
from topicsig.language.chinese import has_chinese
from topicsig.lexicon.senses import fingerprint, headword
from topicsig.models import methods
from topicsig.models.answers import Answer
from topicsig.models.model import Model
from topicsig.models.storage import Listing, list_models, load_model, remove_models
from topicsig.models.tagger import Tagger
from topicsig.workspace.base import Base, as_list


def no_model(word: str, method: str | None) -> NotFoundError:
    labelled = has_chinese(word) or method not in (None, *methods.UNLABELLED)
    command = ("learn GOLD" if labelled else f"train {word}") + (f" --method {method}" if method else "")
    return NotFoundError(f"{word!r} has no {method or 'trained'} model. Run: topicsig {command}")


class Tagging(Base):
    def _newest(self, method: str | None, words: str | Iterable[str] = ()) -> dict[str, Listing]:
        methods.check(method)
        wanted = list(map(headword, as_list(words)))
        newest = {
            each.word: each for each in list_models(self._database, wanted or None) if method in (None, each.method)
        }
        if missing := [word for word in wanted if word not in newest]:
            raise no_model(missing[0], method)
        if not newest:
            raise NotFoundError(f"No word has a {method or 'trained'} model yet. Run: topicsig train WORD")
        return newest

    def _is_current(self, listing: Listing) -> bool:
        return listing.labelled or listing.inventory == fingerprint(
            self._inventory.all([listing.word]).get(listing.word, [])
        )

    def _load(self, listing: Listing, signatures: bool = True) -> Model:
        with self._database.transaction():
            model = load_model(self._database, listing, signatures)
            if not self._is_current(listing._replace(inventory=model.inventory)):
                raise NotFoundError(
                    f"The senses of {listing.word!r} have changed since it was trained. "
                    f"Run: topicsig train {listing.word} --method {listing.method}"
                )
        return model

    def models(self) -> list[dict[str, object]]:
        """Each stored model, oldest first, and whether its senses are still the word's."""
        return [
            {"word": each.word, "method": each.method, "labelled": each.labelled, "current": self._is_current(each)}
            for each in list_models(self._database)
        ]

    def remove_models(self, word: str, method: str | None = None) -> None:
        """Delete a word's models, or those of one method."""
        [word] = self._newest(method, word)
        remove_models(self._database, word, method)

    def tagger(self, method: str | None = None, words: str | Iterable[str] = ()) -> Tagger:
        """A tagger with the newest model of each word, or of these words. It needs no index."""
        words = as_list(words)

        def make() -> Tagger:
            newest = self._newest(method, words)
            return Tagger(newest, lambda word, signatures: self._load(newest[word], signatures))

        return self._kept("tagger", (self._database.counter("models"), method, words), make)

    def disambiguate(
        self, texts: str | Iterable[str], *, method: str | None = None, explain: bool = False, min_confidence: float = 0
    ) -> Iterator[Answer]:
        """Every occurrence of a trained word in one text, or in each of many."""
        return self.tagger(method).tag(texts, explain=explain, min_confidence=min_confidence)

    def export(self, path: Location, words: str | Iterable[str] = (), *, method: str | None = None) -> list[str]:
        """Write the newest model of each word, or of these words, to one file for `topicsig.load`."""
        from topicsig.models.portable import write_models

        return write_models(map(self._load, self._newest(method, words).values()), path)
