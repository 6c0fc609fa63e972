"""Senses, and the file that lists them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import orjson
from xxhash import xxh3_64_hexdigest

from topicsig.corpus.terms import LONGEST_TERM
from topicsig.errors import InputError, SenseError, UsageError
from topicsig.files.tables import read_table
from topicsig.files.text import CHINESE, Location, open_text
from topicsig.language import chinese, english, language_of
from topicsig.language.classes import named, split_item
from topicsig.language.cleaning import visible
from topicsig.lexicon.entries import split_list
from topicsig.support.grouping import by_word

MOST_SENSES = 200
MOST_TRANSLATIONS = 200
MOST_HINTS = 1000
LONGEST_GLOSS = 10_000
_COLUMNS = {
    "word": ("english", "lemma", "headword", "english word", "单词"),
    "sense": ("sense id", "senseid", "sense name", "label", "义项"),
    "translations": ("translation", "chinese", "chinese translations", "翻译", "中文"),
    "gloss": ("definition",),
    "hints": ("hint", "hint words"),
    "prior": (),
    "synset": (),
    "pos": ("part of speech", "word class", "词性"),
}


class Sense(NamedTuple):
    word: str
    sense: str
    translations: Sequence[str]
    gloss: str = ""
    hints: Sequence[str] = ()  # English words that point to this sense
    prior: float | None = None  # its share of the word's occurrences
    synset: str = ""  # or several, with spaces between them
    proposed: bool = False
    pos: str = ""  # its parts of speech, with spaces between them; with none, its translations tell

    def row(self) -> dict[str, Any]:
        """As in a sense file."""
        row = {column: getattr(self, column) for column in _COLUMNS}
        return row | {"translations": "; ".join(self.translations)} if language_of(self.word) is chinese else row


def headword(word: str) -> str:
    """A word or phrase as it is stored, without any `.n` or `.v` after it."""
    lemma, _ = split_item(word.strip())
    return language_of(lemma).headword(lemma)


def _translations(word: str, name: str, sense: Sense) -> list[str]:
    """Spaces part Chinese translations, and not English ones."""
    text = visible(sense.translations if isinstance(sense.translations, str) else ";".join(sense.translations))
    if language_of(word) is chinese:
        translations = list(
            dict.fromkeys(filter(None, map(str.strip, re.split("[,;/|，、；／]", text.replace("_", " ")))))
        )
        sound, wanted = bool(english.tokens(text)) and not chinese.has_chinese(text), "in English."
    else:
        translations = split_list(text)
        sound, wanted = bool(chinese.has_chinese(text)), "in Chinese characters."
    described = not translations and (sense.gloss.strip() or sense.synset.strip())
    if not (sound or described) or len(translations) > MOST_TRANSLATIONS:
        message = f"The sense {name!r} needs 1 to {MOST_TRANSLATIONS} translations {wanted}"
        excel = " (Excel's plain CSV turns them into '?': save as CSV UTF-8.)" * ("?" in text)
        raise SenseError(message + excel, name, "translations", message)
    if max(map(len, translations), default=0) > LONGEST_TERM:
        message = f"A translation of {name!r} has over {LONGEST_TERM} characters. Give words, with spaces between them."
        raise SenseError(message, name, "translations")
    return translations


def checked(sense: Sense) -> Sense:
    word, name = headword(sense.word), visible(sense.sense)
    if not 0 < len(name) <= 200:
        raise SenseError(f"Each sense of {word!r} needs a name of 1 to 200 characters.", name, "sense")
    translations = _translations(word, name, sense)
    hints = split_list(visible(sense.hints if isinstance(sense.hints, str) else " ".join(sense.hints)))
    if len(hints) > MOST_HINTS:
        raise SenseError(f"The sense {name!r} may have {MOST_HINTS:,} hints.", name, "hints")
    if len(sense.gloss) + len(sense.synset) > LONGEST_GLOSS:
        raise SenseError(f"The sense {name!r} may have a gloss of {LONGEST_GLOSS:,} characters.", name, "gloss")
    if sense.prior is not None and not 0 < sense.prior < math.inf:
        raise SenseError(f"The prior of {name!r} must be a share above 0, such as 0.8 or 80%.", name, "prior")
    try:
        pos = named(sense.pos) or split_item(sense.word.strip())[1]
    except UsageError as error:
        raise SenseError(str(error), name, "pos") from error
    return Sense(
        word, name, translations, visible(sense.gloss), hints, sense.prior, visible(sense.synset), sense.proposed, pos
    )


def merged(first: Sense, second: Sense) -> Sense:
    return first._replace(
        translations=[*first.translations, *second.translations],
        gloss="; ".join(dict.fromkeys(filter(None, [*first.gloss.split("; "), *second.gloss.split("; ")]))),
        hints=[*first.hints, *second.hints],
        prior=(first.prior or 0) + (second.prior or 0) or None,
        synset=" ".join(dict.fromkeys(f"{first.synset} {second.synset}".split())),
        pos=first.pos and second.pos and named(f"{first.pos} {second.pos}"),
    )


def checked_together(senses: Iterable[Sense]) -> dict[str, list[Sense]]:
    """Each word's senses, if they make an inventory."""
    grouped = by_word(map(checked, senses))
    for word, group in grouped.items():
        if len(group) > MOST_SENSES:
            raise UsageError(f"{word!r} may have up to {MOST_SENSES} senses.")
        [(name, count)] = Counter(sense.sense for sense in group).most_common(1)
        if count > 1:
            raise SenseError(f"Two senses of {word!r} are called {name!r}. Give each a name of its own.", name, "sense")
        given_priors(group)
    return grouped


def given_priors(senses: Sequence[Sense]) -> list[float] | None:
    """The senses' shares, where any has a prior. Those with none divide what is left of 1."""
    given = [sense.prior for sense in senses if sense.prior]
    if not given:
        return None
    if len(given) < len(senses) and sum(given) > 1 - 1e-9:
        raise SenseError(
            f"The priors of {senses[0].word!r} add up to {sum(given):g}, which leaves nothing for the senses that "
            "have none. Write a share as 0.9 or 90%, or give every sense a prior.",
            next(sense.sense for sense in senses if sense.prior),
            "prior",
        )
    priors = [sense.prior or (1 - sum(given)) / (len(senses) - len(given)) for sense in senses]
    return [prior / sum(priors) for prior in priors]


def fingerprint(senses: Iterable[Sense], glosses: bool = True) -> str:
    """Changes with anything that a model learns from or answers with."""
    parts = (
        [
            s.sense,
            sorted(s.translations),
            sorted(s.hints),
            str(s.prior),
            s.synset,
            *s.pos.split(),
            *filter(None, [s.gloss * glosses]),
        ]
        for s in senses
    )
    return xxh3_64_hexdigest(orjson.dumps(sorted(parts)))


def is_fingerprint_of(inventory: str, senses: Sequence[Sense]) -> bool:
    """The models in a store of format 2 did not learn from glosses."""
    return inventory in (fingerprint(senses), fingerprint(senses, glosses=False))


def _prior(cell: str) -> float | None:
    try:
        return float(cell.removesuffix("%").replace(",", ".")) / (100 if cell.endswith("%") else 1) if cell else None
    except ValueError:
        raise UsageError(f"The prior {cell!r} is not a number such as 0.8 or 80%.") from None


def read_senses(path: Location, encoding: str | None = None) -> list[Sense]:
    """Rows of one sense add up. An empty word is the word above, as under merged cells."""
    senses: dict[tuple[str, str], Sense] = {}
    word = ""
    with open_text(path, encoding, CHINESE) as file:
        for line, cells in read_table(file, _COLUMNS, ("word", "sense", "translations"), spill="translations"):
            try:
                word = cells["word"] or word
                details = cells["gloss"], cells["hints"], _prior(cells["prior"]), cells["synset"]
                sense = checked(Sense(word, cells["sense"], cells["translations"], *details, pos=cells["pos"]))
                if (first := senses.get((sense.word, sense.sense))) and first.pos and sense.pos not in ("", first.pos):
                    sense = sense._replace(sense=f"{sense.sense} ({sense.pos})")  # senses 1 of bank.n and of bank.v
                if first := senses.get((sense.word, sense.sense)):
                    sense = checked(
                        merged(first, sense)._replace(prior=first.prior or sense.prior, pos=first.pos or sense.pos)
                    )
            except UsageError as error:
                raise InputError(f"line {line}: {error}") from error
            senses[sense.word, sense.sense] = sense
        if not senses:
            raise InputError("has no senses. It needs the columns word, sense and translations.")
        try:
            checked_together(senses.values())
        except UsageError as error:
            raise InputError(str(error)) from error
    return list(senses.values())
