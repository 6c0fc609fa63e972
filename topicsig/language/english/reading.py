"""English text to tokens and sentences. This is the hot path of tagging, so no step visits a token in Python."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from topicsig.errors import UsageError
from topicsig.language.english.plain import ADDRESS, FOREIGN, PARAGRAPH, plain
from topicsig.language.english.words import NUMBER, STOP_WORDS, is_content, lemma
from topicsig.language.tokens import (
    Analysed,
    Snippet,
    Tokens,
    Trait,
    Vocabulary,
    after_closers,
    origins_of,
    with_line_breaks,
)
from topicsig.support.arrays import Ints

LONGEST_HEADWORD = 100
MOST_WORDS = 9  # in a headword
_SPACE, _MARK, _LETTER = range(3)
_KINDS = bytes(
    _LETTER if bytes([code]).isalnum() or code == FOREIGN else _MARK if code > 32 or code == ADDRESS else _SPACE
    for code in range(256)
)
# Before a name or a number, their full stop ends no sentence.
_ABBREVIATIONS = set(
    """mr mrs ms messrs dr prof st mt ft gen gov sen rep col capt lt sgt maj rev hon pres jr sr inc ltd co corp bros
    dept univ vs etc cf al ca approx fig figs vol pp ave blvd rd jan feb apr jun jul aug sep sept oct nov dec""".split()
)
_HEADWORD = re.compile(r"[a-z0-9]+(?:(?:[ '/-]|\. ?)[a-z0-9]+)*\.?")
_LONGEST_TOKEN = 100
_CACHE_BITS = 18
_KEPT_BYTES = np.array([(1 << 8 * min(count, 8)) - 1 for count in range(17)], np.uint64)
_SPREAD = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
_ROUGH_TOKEN = re.compile(r"\w+|[^\w\s]")
_ENDING = re.compile(r"(?<=...)(ing|ed|ly|s|er|est|tion|al|ive)$")


def could_hold(text: str) -> bool:
    return True


def headword(word: str) -> str:
    """In lower case, with no accents, and with one space between its words."""
    spelled = " ".join(plain([word[:1000].replace("_", " ")]).data[1:-1].decode("latin-1").lower().split())
    spelled = spelled.replace(" 's", "'s")  # as WordNet's headwords are given
    if not _HEADWORD.fullmatch(spelled) or len(spelled) > LONGEST_HEADWORD or spelled.count(" ") >= MOST_WORDS:
        raise UsageError(f"{word[:40]!r} is not a word, or a phrase of up to {MOST_WORDS} words.")
    return spelled


def _analyse_token(token: str) -> tuple[str, str, int]:
    form = token.lower().lstrip("'")
    if not form[:1].isalnum():
        return "", "", Trait.FULL_STOP if token in ".!?" else Trait.CLOSER if token in "\"')]" else 0
    base, traits = lemma(form), Trait.WORD.value
    if is_content(base):
        traits |= Trait.CONTENT.value
    if form in _ABBREVIATIONS or (len(token) == 1 and token.isalpha()):
        traits |= Trait.ABBREVIATION.value
    if token[0].isupper():
        traits |= Trait.CAPITAL.value | Trait.OPENER.value * (form in STOP_WORDS and len(form) > 1)
    elif token[0].islower():
        traits |= Trait.SMALL.value
    return base, NUMBER if form.isdigit() else form, traits


def vocabulary() -> Vocabulary:
    return Vocabulary(_analyse_token)


def _edges(data: bytes) -> tuple[Ints, Ints]:
    """A token is a run of letters and digits, or one mark. An apostrophe in a word starts a token: don, 't."""
    kinds = np.frombuffer(data.translate(_KINDS), np.uint8)
    letters = kinds == _LETTER
    joined = np.zeros(len(data) + 1, bool)  # whether a byte is of the same token as the one before
    np.logical_and(letters[:-1], letters[1:], out=joined[1:-1])
    apostrophes = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("'"))
    joined[apostrophes[letters[apostrophes - 1] & letters[apostrophes + 1]] + 1] = True
    inside = kinds != _SPACE
    return np.flatnonzero(inside > joined[:-1]), np.flatnonzero(np.append(False, inside > joined[1:]))


def _types(data: bytes, starts: Ints, ends: Ints, known: Vocabulary) -> Ints:
    """A token of up to 16 bytes is two 64-bit numbers, which a cache turns into its type far faster than a dict."""
    if "cache" not in known.remembered:
        known.remembered["cache"] = [np.zeros(1 << _CACHE_BITS, kind) for kind in (np.uint64, np.uint64, np.intp)]
    cached_heads, cached_tails, cached_types = known.remembered["cache"]
    eights: Ints = np.ndarray(len(data), "<u8", data + bytes(8), strides=[1])
    lengths = ends - starts
    heads, tails = eights[starts], np.zeros(len(starts), np.uint64)
    heads &= _KEPT_BYTES.take(lengths, mode="clip")
    long = np.flatnonzero(lengths > 8)
    tails[long] = eights[starts[long] + 8] & _KEPT_BYTES.take(lengths[long] - 8, mode="clip")
    longer = long[lengths[long] > 16]
    tails[longer] = starts[longer]  # so that each is looked up by itself
    hashes = heads * _SPREAD
    hashes[long] = (hashes[long] + tails[long]) * _SPREAD
    slots = (hashes >> np.uint64(64 - _CACHE_BITS)).view(np.int64)
    types: Ints = cached_types.take(slots)
    missed = np.flatnonzero((cached_heads.take(slots) != heads) | (cached_tails.take(slots) != tails))
    _, firsts, same = np.unique(hashes[missed], return_index=True, return_inverse=True)
    new = missed[firsts]
    spans = zip(starts[new].tolist(), np.minimum(ends[new], starts[new] + _LONGEST_TOKEN).tolist(), strict=True)
    types[missed] = np.array([known[data[start:end].decode("latin-1")] for start, end in spans], np.int32)[same]
    new = new[lengths[new] <= 16]
    cached_heads[slots[new]], cached_tails[slots[new]], cached_types[slots[new]] = heads[new], tails[new], types[new]
    types[longer] = [known[data[starts[n] : ends[n]][:_LONGEST_TOKEN].decode("latin-1")] for n in longer.tolist()]
    return types


def _sentences(starts: Ints, ends: Ints, traits: Ints) -> Ints:
    """The token after each sentence's last."""

    def has(tokens: Ints, trait: Trait) -> NDArray[np.bool]:
        return (traits.take(tokens, mode="clip") & np.uint8(trait)).astype(bool)

    def glued(tokens: Ints) -> NDArray[np.bool]:
        touching: NDArray[np.bool] = starts.take(tokens, mode="clip") == ends.take(tokens - 1, mode="clip")
        return touching

    stops = np.flatnonzero(traits == np.uint8(Trait.FULL_STOP))
    following = after_closers(stops, traits, glued)
    abbreviated = has(stops - 1, Trait.ABBREVIATION) & glued(stops) & ~has(following, Trait.OPENER)
    # Text from a PDF may lack the space: "the loan.Then she".
    return following[~abbreviated & (~glued(following) | has(following, Trait.OPENER))]


def read(texts: Sequence[str], vocabulary: Vocabulary, lines: bool = False) -> Tokens:
    spelled = plain(texts)
    starts, ends = _edges(spelled.data)
    types = _types(spelled.data, starts, ends, vocabulary)
    traits, codes = vocabulary.traits(types), np.frombuffer(spelled.data, np.uint8)
    controls = np.flatnonzero(codes <= ord("\n"))
    kinds, following = codes[controls], starts.searchsorted(controls)
    sentences, contexts = with_line_breaks(
        _sentences(starts, ends, traits), following[kinds == ord("\n")], following[kinds <= PARAGRAPH], lines
    )
    starts, ends = spelled.span(starts, ends)
    return Tokens(" ".join(texts), origins_of(texts), vocabulary, starts, ends, types, traits, sentences, contexts)


def _rough_tag(word: str) -> str:
    """A function word or a mark is its own tag, and other words go by their ending."""
    if word.isdigit():
        return "number"
    if word in STOP_WORDS or not word.isalnum():
        return word
    return f"-{ending[0]}" if (ending := _ENDING.search(word)) else "word"


def _seen(text: str) -> str:
    return " ".join(
        plain([text]).data.decode("ascii", "ignore").translate({0: "", PARAGRAPH: " ", ADDRESS: ""}).split()
    )


def analyse(snippet: Snippet, reach: int) -> Analysed:
    left, target, right = (_seen(part).lower() for part in snippet)
    before, after = _ROUGH_TOKEN.findall(left)[-reach:], _ROUGH_TOKEN.findall(right)[:reach]
    words = [*before, target, *after]
    return Analysed(words, list(map(_rough_tag, words)), len(before))


def clip(snippet: Snippet, words: int) -> Snippet:
    left, target, right = snippet
    before, after = " ".join(_seen(left).split()[-words:]), " ".join(_seen(right).split()[:words])
    return before + " " * left[-1:].isspace(), _seen(target), " " * right[:1].isspace() + after
