"""Chinese, as a `Language`."""

from topicsig.language.chinese.reading import (
    analyse,
    clip,
    could_hold,
    finder,
    headword,
    parts_of_speech,
    read,
    vocabulary,
)
from topicsig.language.chinese.words import (
    content_lemmas,
    dictionary_words,
    has_chinese,
    is_content,
    is_in_name,
    normalise,
    segment,
    tag,
)

CODE, NAME = "zh", "Chinese"
HALF_DISTANCE = 1.2
__all__ = [
    "CODE",
    "HALF_DISTANCE",
    "NAME",
    "analyse",
    "clip",
    "content_lemmas",
    "could_hold",
    "dictionary_words",
    "finder",
    "has_chinese",
    "headword",
    "is_content",
    "is_in_name",
    "normalise",
    "parts_of_speech",
    "read",
    "segment",
    "tag",
    "vocabulary",
]
