"""What the lexicon says of an English word: its translations, and the set phrases that hold it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from topicsig.language import chinese, english
from topicsig.language.classes import ADJECTIVE, ADVERB, CLASSES, NAME, NOUN, OTHER, VERB, named
from topicsig.language.english.morphology import is_form, listed
from topicsig.language.english.words import split_compound
from topicsig.lexicon.concepts import Concept
from topicsig.lexicon.entries import Entry, Meaning, meanings
from topicsig.lexicon.senses import Sense

_LONGEST_PHRASE = 4  # content words


class Usage(NamedTuple):
    """A meaning of a Chinese word that holds the English word."""

    word: str  # Chinese
    target: str  # English
    meaning: Meaning
    lemmas: list[str]  # all of the meaning's, in order
    others: list[str]  # its other content words
    rank: int  # among the entry's meanings
    is_name: bool
    concept: Concept | None  # the Chinese word's

    @property
    def is_verb(self) -> bool:
        return self.lemmas[0] == "to"


def terms_of(sense: Sense) -> list[str]:
    return list(dict.fromkeys(map(chinese.normalise, sense.translations)))


def _lemmas(text: str, word: str) -> list[str]:
    """With the word or phrase, in any form, as one."""
    size = len(english.tokens(word))
    tokens = [part for token in english.tokens(text) for part in split_compound(token, word)]
    lemmas, place = [], 0
    while place < len(tokens):
        found = is_form(" ".join(tokens[place : place + size]), word)
        lemmas.append(word if found else english.lemma(tokens[place]))
        place += size if found else 1
    return lemmas


def usages(word: str, entries: Iterable[Entry], concepts: Mapping[str, Concept]) -> list[Usage]:
    found = []
    for entry in entries:
        for rank, meaning in enumerate(meanings(entry)):
            lemmas = _lemmas(meaning.text, word)
            others = [lemma for lemma in lemmas if lemma != word and english.is_content(lemma)]
            if word in lemmas and len(others) < _LONGEST_PHRASE:
                is_name = entry.pinyin[:1].isupper() or not meaning.text.islower()
                found.append(Usage(entry.word, word, meaning, lemmas, others, rank, is_name, concepts.get(entry.word)))
    return found


def parts_of_speech(sense: Sense, usages: Sequence[Usage], entries: Sequence[Entry]) -> str:
    """Those that an English sense states, or else that the lexicon's `entries` for its translations allow.

    The lexicon marks verbs and names. Anything else may be whatever else the word can be.
    """
    if sense.pos or chinese.has_chinese(sense.word):
        return sense.pos
    if ends := {name[-1] for name in sense.synset.split() if re.fullmatch(r"\d+-[nvasr]", name)}:
        return named(" ".join(ends))
    terms = {chinese.normalise(translation) for translation in sense.translations}
    own = [usage for usage in usages if usage.word in terms]
    listed_as = {pos for base, pos in listed(sense.word) if base == sense.word}
    unmarked = listed_as - {VERB, OTHER} or listed_as or {NOUN, ADJECTIVE, ADVERB}
    if sense.word in english.STOP_WORDS:
        unmarked = unmarked | {OTHER}
    classes: set[int] = set()
    for usage in own:
        capitalised = not re.search(rf"\b{re.escape(sense.word[:3])}", usage.meaning.text)
        classes |= {NAME} if usage.is_name and capitalised else {VERB} if usage.is_verb else unmarked
    for term in terms - {usage.word for usage in own}:
        held = [entry for entry in entries if entry.word == term]
        if any(entry.pinyin[:1].isupper() for entry in held) or (not held and not own):
            classes.add(NAME)
        if not own:
            texts = [meaning.text for entry in held for meaning in meanings(entry)]
            verbal = any(text.startswith("to ") for text in texts) or (not texts and chinese.tag(term)[0] == "v")
            classes |= unmarked | ({VERB} if verbal else set())
    return "" if OTHER in classes or not terms else " ".join(CLASSES[pos] for pos in sorted(classes))
