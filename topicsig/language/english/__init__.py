"""English, as a `Language`."""

from topicsig.language.english.finding import finder, phrase_starts
from topicsig.language.english.reading import analyse, clip, could_hold, headword, read, vocabulary
from topicsig.language.english.word_classes import parts_of_speech
from topicsig.language.english.words import NUMBER, STOP_WORDS, content_lemmas, is_content, lemma, tokens

CODE, NAME = "en", "English"
HALF_DISTANCE = 5.0
__all__ = [
    "CODE",
    "HALF_DISTANCE",
    "NAME",
    "NUMBER",
    "STOP_WORDS",
    "analyse",
    "clip",
    "content_lemmas",
    "could_hold",
    "finder",
    "headword",
    "is_content",
    "lemma",
    "parts_of_speech",
    "phrase_starts",
    "read",
    "tokens",
    "vocabulary",
]
