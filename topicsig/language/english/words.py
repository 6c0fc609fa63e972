"""English words as features: one lemma for each token, whatever its context. Stored models depend on these."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache

NUMBER = "0"  # the lemma of every number

# Function words alone. Longer lists, such as scikit-learn's, hold words like "interest" and "bill".
STOP_WORDS = frozenset(
    """
    a an the this that these those some any each every either neither no all both such other another much many
    more most few less least several own same i me my mine myself we us our ours ourselves you your yours yourself
    yourselves he him his himself she her hers herself it its itself they them their theirs themselves one oneself
    who whom whose which what whatever whichever whoever when whenever where wherever why how someone somebody
    something anyone anybody anything everyone everybody everything nobody nothing none be am is are was were been
    being have has had having do does did doing done will would shall should can cannot could may might must ought
    of in on at by for with without within from to into onto upon about above below over under between among
    through throughout during before after since until till against across along around behind beside besides
    beyond near toward towards off out up down per via than as and or but nor so yet if unless because although
    though while whereas whether not also too very just only even still then there here now again ever never
    already however therefore thus hence else rather quite perhaps get ll re ve don doesn didn isn aren wasn
    weren hasn haven hadn wouldn couldn shouldn sb sth etc esp lit fig eg ie
    """.split()
)


def _fold(code: int) -> int:
    letter = unicodedata.normalize("NFD", chr(code).lower())[0]
    if letter.isascii():
        return ord(letter) if letter.isalnum() else 32
    return ord(letter) if letter.isalpha() and code >= 0xC0 else 32


_FOLDED = bytes(map(_fold, range(256)))
_BRITISH = re.compile(r"(?<=..)(tre|fence)$|(?<=...)(our|isation)$|(?<=....)(ise|mme)$")
_AMERICAN = {"our": "or", "isation": "ization", "tre": "ter", "fence": "fense", "ise": "ize", "mme": "m"}
_BRITISH_ENDINGS = tuple(_AMERICAN)


def fold(text: str) -> bytes:
    """One byte for each character: lower-case letters without accents, digits, and spaces for all else."""
    return text.encode("latin-1", "replace").translate(_FOLDED)


def tokens(text: str) -> list[str]:
    return fold(text).decode("latin-1").split()


@cache
def word_list() -> Mapping[str, str]:
    """simplemma's forms and their lemmas."""
    from simplemma.strategies.dictionaries.dictionary_factory import DEFAULT_DICTIONARY_FACTORY

    return DEFAULT_DICTIONARY_FACTORY.get_dictionary("en")


@lru_cache(maxsize=1 << 18)
def is_known(word: str) -> bool:
    """As simplemma's own says of a word in lower case, without its checks, which take most of its time."""
    find = word_list().get
    return bool(find(word) or find(word.capitalize()))


def raw_lemma(token: str) -> str:
    """simplemma's, with its capital if it has one."""
    if found := word_list().get(token):
        return found
    from simplemma import lemmatize

    return lemmatize(token, "en")


@lru_cache(maxsize=1 << 18)
def lemma(token: str) -> str:
    if token.isdigit():
        return NUMBER
    if token in STOP_WORDS or len(token) < 3:
        return token
    found = raw_lemma(token).lower()
    return american(found if found.isascii() and found.isalpha() else token)


def american(word: str) -> str:
    """With a regular British ending spelled the American way, as CC-CEDICT does."""
    if not word.endswith(_BRITISH_ENDINGS):
        return word
    spelled = _BRITISH.sub(lambda ending: _AMERICAN[ending[0]], word)
    return spelled if spelled != word and is_known(spelled) else word


def split_compound(token: str, head: str) -> list[str]:
    """["finger", "nail"] for "fingernail" and its head. Any other token stays whole."""
    modifier = token.removesuffix(head)
    closed = modifier != token and len(modifier) > 3 and is_content(modifier) and is_known(modifier)
    return [modifier, head] if closed else [token]


def is_content(word: str) -> bool:
    return len(word) > 1 and word not in STOP_WORDS


def content_lemmas(text: str) -> list[str]:
    return list(filter(is_content, map(lemma, tokens(text))))
