"""Parts of speech, from a small network that sees three tokens on each side. scripts/train_word_classes.py trains it.

Its weights are small whole numbers, so its sums are exact, and the same whatever else is in the batch.
"""

import re
import string
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from topicsig.language.classes import CLASSES, NAME, NOUN
from topicsig.language.english.morphology import listed
from topicsig.language.english.words import is_known, lemma, raw_lemma, word_list
from topicsig.language.tokens import PerType, Tokens, Trait, enclosing
from topicsig.support.arrays import Floats, Ints, softmax

REACH = 3
# How a sentence uses capitals.
ORDINARY, NO_CAPITALS, MANY_CAPITALS = CASINGS = range(3)
_TITLE_SHARE = 0.75  # of the words, with a capital
_NEARLY, _OPENING_NOUN = np.float32(0.9), np.float32(0.3)
_STEP = 128  # the hidden layer is rounded to multiples of this, which keeps the next sums exact
_SHAPES = str.maketrans(string.ascii_letters + string.digits, "x" * 26 + "X" * 26 + "9" * 10)
_BLOCK = 1024  # tokens at a time, which stay in the processor's cache


class Network(NamedTuple):
    features: dict[str, int]
    embeddings: Floats  # a row for each feature
    hidden: Floats
    casing: Floats  # the hidden layer's bias, for each of CASINGS
    output: Floats
    bias: Floats
    scale: float  # of the output


@cache
def _network() -> Network:
    with files(__package__).joinpath("word_classes.npz").open("rb") as file, np.load(file) as arrays:
        names = arrays["features"].tobytes().decode("latin-1").split("\n")
        embeddings, hidden, casing = (arrays[name].astype(np.float32) for name in ("embeddings", "hidden", "casing"))
        hidden, casing = hidden / _STEP, casing / _STEP
        output = arrays["output"].astype(np.float32), arrays["bias"], float(arrays["scale"]) * _STEP
    return Network({name: number for number, name in enumerate(names)}, embeddings, hidden, casing, *output)


@lru_cache(maxsize=1 << 16)
def _word_features(word: str) -> tuple[list[str], str]:
    """Those of a word in lower case, and the start of one that ends with its shape."""
    uses, stem = sorted({f"{CLASSES[pos]}{'+' * (base != word)}" for base, pos in listed(word)}), lemma(word)
    found = [f"uses {' '.join(uses)}", f"lemma {stem}", f"start {word[:3]}", *(f"use {use}" for use in uses)]
    found += [f"takes {end}" for end in ("ed", "ing") if is_known(stem.removesuffix("e") + end)]
    found += [f"takes {end}" for end in ("", "s", "ly", "ness") if is_known(word + end)]
    found += [f"end {word[-size:]}" for size in range(1, min(5, len(word)))]
    as_name = word_list().get(word.title()) or word_list().get(word) or raw_lemma(word.title())
    return found, f"named {bool(listed(word.title()))} {as_name[0].isupper()} {bool(uses)}"


def features(token: str) -> list[str]:
    """What the network knows of a token. The empty one stands beyond the ends of the sentence."""
    word, shape = token.lower(), _shape(token.translate(_SHAPES))
    found = ["any", f"word {word}", f"shape {shape[:5]}"]
    if word.isalpha():
        more, named = _word_features(word)
        found += [*more, f"{named} {shape[:2]}"]
    return found


@lru_cache(maxsize=1 << 12)
def _shape(kinds: str) -> str:
    """With no more than two of a kind in a row."""
    return re.sub(r"(.)\1+", r"\1\1", kinds)


@lru_cache(maxsize=1 << 17)
def _feature_rows(token: str) -> list[int]:
    """Remembered for all threads, each of which has a vocabulary of its own."""
    return [row for row in map(_network().features.get, features(token)) if row is not None]


def _embed(spellings: list[str]) -> Floats:
    rows = list(map(_feature_rows, spellings))
    starts = np.cumsum([0, *map(len, rows[:-1])])
    return np.add.reduceat(_network().embeddings[list(chain.from_iterable(rows))], starts)


def surroundings(tokens: Tokens, numbers: Ints) -> tuple[Ints, Ints]:
    """For each of these tokens, the types around it within its sentence, and that sentence's casing."""
    low, high = enclosing(tokens.sentences, numbers)
    around = numbers[:, None] + np.arange(-REACH, REACH + 1)
    types = tokens.types.take(around, mode="clip") * ((around >= low[:, None]) & (around < high[:, None]))
    capitals, small = (
        np.add.reduceat(tokens.traits & np.uint8(trait), tokens.sentences[:-1], dtype=np.uint32) // np.uint32(trait)
        for trait in (Trait.CAPITAL, Trait.SMALL)
    )
    many = (capitals >= _TITLE_SHARE * (capitals + small)) & (capitals > 1)
    casings = np.select([capitals == 0, many], [NO_CAPITALS, MANY_CAPITALS], ORDINARY)
    return types, casings[tokens.sentences.searchsorted(numbers, "right") - 1]


def parts_of_speech(tokens: Tokens, numbers: Ints) -> Floats:
    chances: Floats = np.zeros((len(numbers), len(CLASSES)), np.float32)
    if not len(numbers):
        return chances
    network, remembered = _network(), tokens.vocabulary.remembered
    types, casings = surroundings(tokens, numbers)
    embedded: Any = remembered.get("embedded") or remembered.setdefault("embedded", PerType(tokens.vocabulary, _embed))
    embeddings = embedded.covering(types)
    for start in range(0, len(numbers), _BLOCK):
        block = slice(start, start + _BLOCK)
        hidden = embeddings.take(types[block], axis=0).reshape(-1, len(network.hidden)) @ network.hidden
        hidden += network.casing[casings[block]]
        np.rint(np.maximum(hidden, 0, out=hidden), out=hidden)
        np.matmul(hidden, network.output, out=chances[block])
    chances = softmax(chances * np.float32(network.scale) + network.bias)
    # Where capitals tell nothing, whatever may be a noun may be a name, and the other way round.
    unsure = np.flatnonzero(casings != ORDINARY)[:, None]
    either = chances[unsure, [NOUN, NAME]]
    chances[unsure, [NOUN, NAME]] = np.maximum(either, _NEARLY * either[:, ::-1])
    # Nor does the capital that starts a sentence make a name for sure.
    opening = types[:, REACH - 1] == 0
    chances[opening, NOUN] = np.maximum(chances[opening, NOUN], _OPENING_NOUN * chances[opening, NAME])
    if tokens.stated is not None:
        stated = tokens.stated[numbers]
        chances[stated >= 0] = np.eye(len(CLASSES))[stated[stated >= 0]]
    return chances
