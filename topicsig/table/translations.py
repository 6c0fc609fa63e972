"""The Chinese words that may translate each sense, and the one that fits a context."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from topicsig.language import english
from topicsig.language.classes import NOUN, VERB
from topicsig.support.arrays import Floats, Ints, Sparse, row_products, run_argmax, runs, sparse_rows, unit
from topicsig.table.alignment import Pairs
from topicsig.table.inventory import Inventory

_BY_WEIGHT, _BY_FIT = 5, 3  # how many of the best are kept for each sense
SURE_FIT = 0.12  # of a translation that is a sense's own
BY_CONTEXT = 7.5
# In log odds, fitted on news sentences and their translations. `features` says what each is.
WEIGHTS = {
    "frequency": 0.87,
    "one character": -4.0,  # it is more often part of a word
    "this group": 0.1,
    "another meaning": -8.0,  # more than the fit asks for, so that a translation never contradicts its gloss
    "this word": 0.55,
    "leading meaning": 0.75,
    "meanings": -0.25,
    "listed": 0.5,
    "characters": 1.8,
    "near the sense": 1.6,
    "generic": -3.4,
}
_LEAST_GROUP_FIT, _LEAST_LEAD = 0.03, 0.05  # added before two of those take a logarithm
_ELSEWHERE = 0.25  # a word that fits a sense so much less than another is that other's
_RELATED = 0.45  # the cosine from which two senses may share their translations
_HOPELESS = 5.0  # behind the best: no context makes up for it
_LEAST_WEIGHT = 0.1  # of a lemma in a concept, for the concept's word to be a translation
_SYNONYMS = 0.3  # what a translation of another lemma of the synset counts for
_LISTED = 0.4  # and a word of the Chinese wordnet


class ChineseWords(NamedTuple):
    words: Sequence[str]
    frequencies: Floats  # in ten million words
    vectors: Floats
    concepts: Sparse  # by English lemmas
    lemmas: Mapping[str, int]


class Translations(NamedTuple):
    """Sparse rows, one for each sense, best first."""

    rows: Ints
    words: Ints
    weights: Floats  # before any context is seen
    fits: Floats  # how surely each translates this very sense


def _grouped(members: Ints) -> Sparse:
    """Adds up rows: those with one number in `members` go to the row of that number."""
    return sparse_rows(1, members, np.arange(len(members)), (members.max() + 1, len(members)))


def by_synset(inventory: Inventory, pairs: Pairs, listed: Sparse) -> Sparse:
    """Each synset's translations, by how surely they are its own."""
    aligned = sparse_rows(pairs.chances**2 * pairs.shares, inventory.synsets[pairs.senses], pairs.words, listed.shape)
    return aligned + _LISTED * listed


def _shared_characters(votes: Sparse, senses: Ints, words: Ints, spellings: Sequence[str]) -> Floats:
    """For each pair of a sense and a word, the share of the sense's `votes` that go to words with its characters."""
    lengths = np.array(list(map(len, spellings)))
    codes = np.unique(np.frombuffer("".join(spellings).encode("utf-32-le"), np.int32), return_inverse=True)[1]
    shape = len(spellings), int(codes.max()) + 1
    by_character = (votes @ sparse_rows(1, np.repeat(np.arange(shape[0]), lengths), codes, shape)).tocsr()
    starts, lengths = (np.cumsum(lengths) - lengths)[words], lengths[words]
    each = by_character[np.repeat(senses, lengths), codes[runs(starts, lengths)]]
    mean = np.add.reduceat(each, np.cumsum(lengths) - lengths) / lengths
    return np.asarray(mean / np.maximum(votes.sum(axis=1), 1e-6)[senses])


def _other_meaning(
    inventory: Inventory, senses: Ints, words: Ints, fits: Floats, groups: Ints, directions: Floats
) -> Floats:
    """For each pair, from 0 to 1: how unlike its sense is another, of the same lemma, that its word fits far better."""
    entries = inventory.entries[senses]
    order = np.lexsort((-fits, words, entries))
    is_first = (np.diff(words[order], prepend=-1) != 0) | (np.diff(entries[order], prepend=-1) != 0)
    best = np.empty(len(order), np.intp)  # the pair in which the same word fits best
    best[order] = order[is_first][np.cumsum(is_first) - 1]
    outdone = np.flatnonzero((fits[best] >= SURE_FIT) & (fits < _ELSEWHERE * fits[best]))
    own, other = senses[outdone], senses[best[outdone]]
    likeness = row_products(directions, inventory.synsets[own], directions, inventory.synsets[other])
    unlike = np.zeros(len(fits), np.float32)
    unlike[outdone] = np.maximum(1 - likeness / _RELATED, 0) * (groups[own] != groups[other])
    return unlike


def features(
    inventory: Inventory, pairs: Pairs, listed: Sparse, groups: Ints, chinese: ChineseWords, vectors: Floats
) -> tuple[Ints, Ints, Floats, dict[str, Floats]]:
    """Every sense and word that may translate it, in order of sense; their fits; and the values of `WEIGHTS`."""
    shape, entries = (len(inventory.senses), len(chinese.words)), inventory.entries
    aligned = sparse_rows(pairs.chances * pairs.shares, pairs.senses, pairs.words, shape)
    own_listed, of_synset = listed[inventory.synsets], by_synset(inventory, pairs, listed)[inventory.synsets]
    fits = (1 - _SYNONYMS) * aligned + _SYNONYMS * of_synset + (1 - _SYNONYMS) * _LISTED * own_listed
    of_entry = _grouped(entries) @ aligned
    # English lemmas by Chinese words. A last, empty row is for the headwords that are no such lemma.
    leading = (chinese.concepts.T * (1 / np.maximum(chinese.concepts.max(axis=1).toarray(), 1e-6))).tocsr()
    leading.resize(leading.shape[0] + 1, leading.shape[1])
    sure = (chinese.concepts.T > _LEAST_WEIGHT).tocsr()
    sure.resize(leading.shape)
    lemmas = np.array([chinese.lemmas.get(english.lemma(w), -1) if w.isalpha() else -1 for w in inventory.headwords])
    # A name is translated only by a word that the dictionary gives for that name.
    common = (inventory.capitals == 0)[:, None]
    candidates = (fits + (of_entry[entries] + sure[lemmas[inventory.owners]]) * common).tocsr()
    candidates.eliminate_zeros()
    senses, words = np.repeat(np.arange(shape[0]), np.diff(candidates.indptr)), candidates.indices

    fit, directions, votes = fits[senses, words], unit(vectors), (of_entry[entries] + fits).tocsr()
    values = {
        "frequency": np.log1p(chinese.frequencies)[words],
        "one character": np.array([len(word) == 1 for word in chinese.words])[words],
        "this group": np.log((_grouped(groups) @ fits)[groups[senses], words] + _LEAST_GROUP_FIT),
        "another meaning": _other_meaning(inventory, senses, words, fit, groups, directions),
        "this word": of_entry[entries[senses], words] > 0,  # in this part of speech
        "leading meaning": np.log(leading[lemmas[inventory.owners[senses]], words] + _LEAST_LEAD),
        "meanings": np.log1p(np.diff(chinese.concepts.indptr))[words],
        "listed": (_grouped(groups) @ own_listed)[groups[senses], words] > 0,
        "characters": np.sqrt(_shared_characters(votes, senses, words, chinese.words)),
        "near the sense": row_products(directions, inventory.synsets[senses], chinese.vectors, words),
        "generic": np.linalg.norm(chinese.vectors, axis=1)[words],
    }
    return senses, words, fit, values


def sense_translations(
    inventory: Inventory, pairs: Pairs, listed: Sparse, groups: Ints, chinese: ChineseWords, vectors: Floats
) -> Translations:
    """`vectors` has the synsets'."""
    if not len(pairs.senses):
        return Translations(
            np.zeros(len(inventory.senses) + 1, np.int32), np.zeros(0, np.int32), np.zeros(0), np.zeros(0)
        )
    senses, words, fits, values = features(inventory, pairs, listed, groups, chinese, vectors)
    weights = sum((np.float32(WEIGHTS[name]) * values.pop(name) for name in WEIGHTS), np.zeros(len(senses), np.float32))
    starts = senses.searchsorted(senses)
    by_weight, by_fit = (np.lexsort((-key, senses)) for key in (weights, fits))
    kept = np.zeros(len(senses), bool)
    hopeful = weights[by_weight] > weights[by_weight[starts]] - _HOPELESS
    kept[by_weight[(np.arange(len(senses)) - starts < _BY_WEIGHT) & hopeful]] = True
    kept[by_fit[(np.arange(len(senses)) - starts < _BY_FIT) & (fits[by_fit] >= SURE_FIT)]] = True
    order = by_weight[kept[by_weight]]
    return Translations(
        senses[order].searchsorted(np.arange(len(inventory.senses) + 1)), words[order], weights[order], fits[order]
    )


def stand_ins(inventory: Inventory, translations: Translations, vectors: Floats) -> Ints:
    """Each sense itself; or, for a phrase with no translation, the nearest sense of its head word."""
    chosen, directions = np.arange(len(inventory.senses), dtype=np.int32), unit(vectors)
    lacking = np.flatnonzero(np.diff(translations.rows) == 0)
    lacking = lacking[inventory.capitals[lacking] == 0]
    classes, heads = inventory.classes[lacking], []
    for owner, pos in zip(inventory.owners[lacking].tolist(), classes.tolist(), strict=True):
        words = inventory.headwords[owner].split(" of ")[0].split()
        heads.append(inventory.numbers.get(words[0 if pos == VERB else -1], -1) if pos in (NOUN, VERB) else -1)
    sizes = inventory.sizes[heads, classes] * (np.array(heads, int) >= 0) * (inventory.owners[lacking] != heads)
    senses = runs(inventory.starts[heads, classes], sizes)
    if len(senses):
        likeness = row_products(
            directions, np.repeat(inventory.synsets[lacking], sizes), directions, inventory.synsets[senses]
        )
        chosen[lacking[sizes > 0]] = senses[run_argmax(likeness, sizes[sizes > 0])]
    return chosen
