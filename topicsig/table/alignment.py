"""Which synset a dictionary means when it gives an English word for a Chinese one."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from topicsig.language import chinese, english
from topicsig.language.classes import ADJECTIVE, ADVERB, NOUN, VERB
from topicsig.lexicon.entries import Entry, meanings
from topicsig.lexicon.wordnet.records import PRINCETON_3_0, WordNet
from topicsig.support.arrays import Floats, Ints, Sparse, row_products, run_softmax, runs, sparse_cells, unit
from topicsig.table.inventory import Inventory, spelled

# In log odds, fitted so that CC-CEDICT's pairs come out as the Chinese Open Wordnet has them.
_PRIOR, _SYNONYM, _SAME_CLASS, _OTHER_CASE, _BY_GLOSSES, _BY_CORPUS, _LISTED = 0.33, 0.85, 0.15, -1.5, 2.9, 6.2, 3.0
_NOTE = 2.0  # the weight of a word in a meaning's parentheses, against one of the meaning beside it
_TRIMMINGS = re.compile(r"^(to be|to|an?|the) |( (sb|sth|oneself))+$")
_CLASSES = {"n": NOUN, "v": VERB, "a": ADJECTIVE, "d": ADVERB}
_ALL_OF_THEM = 0.99


class Pairs(NamedTuple):
    """Each is a Chinese word and one sense of an English word that translates it."""

    senses: Ints
    words: Ints  # Chinese
    chances: Floats  # that the dictionary means this sense
    shares: Floats  # of the Chinese word's use that the meaning has, by its place in the entry
    verbal: Ints  # whether the meaning was given as a verb


def listed_translations(
    entries: Sequence[Entry], wordnet: WordNet, warn: Callable[[str], None]
) -> list[tuple[str, str]]:
    """The synsets and words of a Chinese wordnet, for those parts of speech in which the synsets are this wordnet's."""
    pairs = [(entry.synset, entry.word) for entry in entries if entry.synset]
    ids = {s.id for s in wordnet.synsets}
    every = Counter(name[-1] for name, _ in pairs)
    found = Counter(name[-1] for name, _ in pairs if name in ids)
    fitting = {pos for pos in every if wordnet.version == PRINCETON_3_0 and found[pos] >= _ALL_OF_THEM * every[pos]}
    if left := sum(count for pos, count in every.items() if pos not in fitting):
        warn(
            f"{left:,} words of the Chinese wordnet are left out: it numbers synsets as Princeton's own 3.0 does, "
            f"and this copy of {wordnet.version} does not."
        )
    return [(name, word) for name, word in pairs if name[-1] in fitting and name in ids]


class _Meanings(NamedTuple):
    """Those of a dictionary's meanings that are lemmas of WordNet's."""

    # A row for each: its entry, Chinese word, headword, whether a verb, whether a name, and its tag's class.
    table: Ints
    shares: Floats
    others: Sparse  # the other English words that its entry has


def _meanings(
    entries: Iterable[Entry], inventory: Inventory, words: Mapping[str, int], lemmas: Mapping[str, int]
) -> _Meanings:
    rows: list[tuple[int, ...]] = []
    shares, cells = [], []
    for number, entry in enumerate(entries):
        found = list(meanings(entry))
        texts = (_TRIMMINGS.sub("", meaning.text.partition(",")[0].lower()) for meaning in found)
        headwords = map(inventory.numbers.get, map(spelled, texts))
        if not (known := [(rank, headword) for rank, headword in enumerate(headwords) if headword is not None]):
            continue
        bags = [english.content_lemmas(meaning.text) for meaning in found]
        tag = _CLASSES.get(chinese.tag(entry.word)[0], -1)
        for rank, headword in known:
            text, note = found[rank]
            others = {x: 1 / (1 + abs(rank - at)) for at, bag in enumerate(bags) for x in bag if x not in bags[rank]}
            others |= dict.fromkeys(english.content_lemmas(note), _NOTE)
            cells += [(weight, len(rows), lemmas[lemma]) for lemma, weight in others.items() if lemma in lemmas]
            verbal = text.startswith("to ") and not text.startswith("to be ")
            rows.append((number, words[entry.word], headword, verbal, entry.pinyin[:1].isupper(), tag))
            shares.append(1 / (1 + rank / 2) / len(found) ** 0.5)
    others = sparse_cells(cells, (len(rows), len(lemmas)))
    return _Meanings(np.array(rows, np.intp).reshape(-1, 6), np.array(shares, np.float32), others)


class Vectors(NamedTuple):
    """One space's vectors, for some words and for all synsets."""

    words: Floats
    synsets: Floats


def align(
    entries: Sequence[Entry],
    inventory: Inventory,
    chinese_words: Mapping[str, int],
    english_words: Mapping[str, int],
    listed: Sparse,
    by_glosses: Vectors,
    by_corpus: Vectors,
) -> Pairs:
    """`listed` is a Chinese wordnet, as synsets by words. `by_glosses` has English words, and `by_corpus` Chinese."""
    found = _meanings(entries, inventory, chinese_words, english_words)
    entry, word, headword, verbal, is_name, tag = found.table.T
    meaning = np.repeat(np.arange(len(entry)), inventory.sizes[headword].sum(axis=1))
    senses = runs(inventory.starts[headword, 0], inventory.sizes[headword].sum(axis=1))
    kept = (inventory.classes[senses] == VERB) == verbal[meaning]
    meaning, senses = meaning[kept], senses[kept]
    if not len(senses):
        return Pairs(senses, senses, np.zeros(0), np.zeros(0), senses)
    synsets = inventory.synsets[senses]

    # Where an entry gives several lemmas of one synset, it means that synset.
    with_synset = entry[meaning] * len(by_glosses.synsets) + synsets
    _, same, counts = np.unique(with_synset, return_inverse=True, return_counts=True)
    scores = _PRIOR * inventory.log_counts[senses] + _SYNONYM * np.minimum(counts[same] - 1, 2)
    scores += _SAME_CLASS * (inventory.classes[senses] == tag[meaning])
    scores += _OTHER_CASE * (inventory.capitals[senses] != is_name[meaning])
    scores += _BY_GLOSSES * row_products(unit(found.others @ by_glosses.words), meaning, by_glosses.synsets, synsets)
    scores += _BY_CORPUS * row_products(by_corpus.words, word[meaning], by_corpus.synsets, synsets)
    scores += _LISTED * listed[synsets, word[meaning]]
    chances = run_softmax(scores, np.unique(meaning, return_counts=True)[1])
    return Pairs(senses, word[meaning], chances, found.shares[meaning], verbal[meaning])
