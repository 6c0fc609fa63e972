"""Parts of speech."""

import re

from topicsig.errors import UsageError

PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb", "name")
CLASSES = (*PARTS_OF_SPEECH, "function word")
NOUN, VERB, ADJECTIVE, ADVERB, NAME, OTHER = range(len(CLASSES))
# As WordNet, Senseval, Universal Dependencies and dictionaries write them.
_SPELLINGS = {"n": NOUN, "v": VERB, "a": ADJECTIVE, "s": ADJECTIVE, "j": ADJECTIVE, "adj": ADJECTIVE, "r": ADVERB}
_SPELLINGS |= {"adv": ADVERB, "propn": NAME, "名词": NOUN, "动词": VERB, "形容词": ADJECTIVE, "副词": ADVERB}
_SPELLINGS |= {name: number for number, name in enumerate(PARTS_OF_SPEECH)}


def class_of(tag: str) -> int:
    return _SPELLINGS.get(tag.lower(), OTHER)


def named(tags: str) -> str:
    """One part of speech or several as they are stored: `N, adj.` is `noun adjective`."""
    classes = set(map(class_of, re.findall(r"\w+", re.sub(r"(?i)proper.(noun|name)", "name", tags))))
    if OTHER in classes:
        raise UsageError(f"{tags[:40]!r} is not a part of speech. Choose from: {', '.join(PARTS_OF_SPEECH)}.")
    return " ".join(CLASSES[number] for number in sorted(classes))


def split_item(item: str) -> tuple[str, str]:
    """The lemma and part of speech of `art.n` or `serve-v`. Other words have none."""
    found = re.fullmatch(r"(.{2,}|[^ -~])[.]([nvajr])|(.{2,})-([nv])", item)
    return (found[1] or found[3], named(found[2] or found[4])) if found else (item, "")
