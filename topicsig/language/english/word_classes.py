"""Parts of speech, from a small network that sees three tokens on each side. scripts/train_word_classes.py trains it.

Its weights are small whole numbers, so its sums are exact, and the same whatever else is in the batch.
"""

import re
from functools import cache
from importlib.resources import files
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from topicsig.language.classes import CLASSES, NAME, NOUN
from topicsig.language.english.morphology import listed
from topicsig.language.english.words import lemma
from topicsig.language.tokens import PerType, Tokens, Trait, enclosing
from topicsig.support.arrays import Floats, Ints, softmax

REACH = 3
# How a sentence uses capitals.
ORDINARY, NO_CAPITALS, MANY_CAPITALS = CASINGS = range(3)
_TITLE_SHARE = 0.75  # of the words, with a capital
_NEARLY, _OPENING_NOUN = np.float32(0.9), np.float32(0.3)
_STEP = 128  # the hidden layer is rounded to multiples of this, which keeps the next sums exact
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


def features(token: str) -> list[str]:
    """What the network knows of a token. The empty one stands beyond the ends of the sentence."""
    from simplemma import is_known, lemmatize

    word = token.lower()
    shape = re.sub(r"(.)\1+", r"\1\1", re.sub("[A-Z]", "X", re.sub("[0-9]", "9", re.sub("[a-z]", "x", token))))
    found = ["any", f"word {word}", f"shape {shape[:5]}"]
    if word.isalpha():
        uses = sorted({f"{CLASSES[pos]}{'+' * (base != word)}" for base, pos in listed(word)})
        named = f"{bool(listed(word.title()))} {lemmatize(word.title(), 'en')[0].isupper()}"
        found += [f"uses {' '.join(uses)}", f"named {named} {bool(uses)} {shape[:2]}", f"lemma {lemma(word)}"]
        found += [f"use {use}" for use in uses]
        stem = lemma(word).removesuffix("e")
        found += [f"takes {end}" for end in ("ed", "ing") if is_known(stem + end, "en")]
        found += [f"takes {end}" for end in ("", "s", "ly", "ness") if is_known(word + end, "en")]
        found += [f"end {word[-size:]}" for size in range(1, min(5, len(word)))] + [f"start {word[:3]}"]
    return found


def _embed(spellings: list[str]) -> Floats:
    known = _network().features
    rows = [[known[name] for name in features(token) if name in known] for token in spellings]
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
