"""Coarse senses: those of a word's synsets that Chinese translates alike, and that are used alike, are one."""

from functools import reduce
from itertools import chain, count
from statistics import fmean

import numpy as np

from topicsig.language import english
from topicsig.language.classes import CLASSES
from topicsig.support.arrays import Floats, Ints, Sparse, row_products, unit
from topicsig.table.glosses import Glosses, unit_rows
from topicsig.table.inventory import Inventory

# What makes two senses alike, added to the cosine of their vectors.
_TRANSLATIONS, _RELATIVES, _SAME_FILE, _ONE_IS_A_NAME = 0.3, 0.25, 0.2, -0.2
_OTHER_TRANSLATIONS = -0.3  # both have translations, and share none
# The mean between two groups at which they are one. Together these halve a noun's senses.
_LEAST_LIKENESS, _LEAST_LIKENESS_IF_RARE = 0.57, 0.12
_LISTED_FIT, _SURE_COUNT = 0.39, 2  # a sense is rare unless it has either, or parts of both that add up
_BY_TRANSLATION = 2.0  # against the log of its count, in choosing the sense that stands for a group
# What makes a word a good name for a sense: where it comes from, and that it is in more synsets than _RARE.
_SYNONYM, _HYPERNYM, _IN_GLOSS, _NEAR_ENOUGH, _RARE = 1.25, 1.15, 0.8, 0.15, 6
_OTHER_CLASS = 0.4  # what a word is worth as a name if it is seldom of the sense's part of speech
_FAR = 3.0  # more than any likeness


def _best_fits(translations: Sparse) -> Floats:
    """How surely each synset has a translation of its own, from 0 to 1."""
    return np.asarray(np.minimum(translations.max(axis=1).toarray().ravel(), 1))


def _likeness(
    inventory: Inventory, first: Ints, second: Ints, vectors: Floats, translations: Sparse, links: Sparse
) -> Floats:
    from scipy import sparse

    one, other = inventory.synsets[first], inventory.synsets[second]
    directions, translated = unit(vectors), unit_rows(translations)
    related = unit_rows(links.sign() + sparse.eye_array(links.shape[0]))
    files = np.array([sense.key.partition("%")[2][2:4] for sense in inventory.senses])  # such as noun.animal's
    likeness: Floats = row_products(directions, one, directions, other).astype(np.float64)
    shared, sure = (translated[one] * translated[other]).sum(axis=1), _best_fits(translations)
    likeness += _TRANSLATIONS * shared
    likeness += _OTHER_TRANSLATIONS * np.minimum(sure[one], sure[other]) * (1 - np.sqrt(np.minimum(shared, 1)))
    likeness += _RELATIVES * np.sqrt((related[one] * related[other]).sum(axis=1))
    likeness += _SAME_FILE * (files[first] == files[second])
    likeness += _ONE_IS_A_NAME * (inventory.capitals[first] != inventory.capitals[second])
    return likeness


def _clusters(distances: Floats, attested: Ints) -> list[list[int]]:
    """Of one word's senses, by their positions. `distances` has every pair's, and `attested` is some of them."""
    from scipy.cluster.hierarchy import linkage

    clusters = {number: [place] for number, place in enumerate(attested.tolist())}
    if len(attested) > 1:
        pairs = distances[np.ix_(attested, attested)][np.triu_indices(len(attested), 1)]
        for number, (one, other, distance, _) in enumerate(linkage(pairs, "average").tolist(), len(attested)):
            if distance <= _FAR - _LEAST_LIKENESS:
                clusters[number] = clusters.pop(int(one)) + clusters.pop(int(other))
    # A rare sense joins a cluster more readily. That comes last, so that it never draws two others together.
    found, rows = list(clusters.values()), distances.tolist()
    hosts = [list(own) for own in found]
    for place in sorted(set(range(len(rows))) - set(attested.tolist())):
        distance, nearest = min((fmean(rows[place][n] for n in own), number) for number, own in enumerate(hosts))
        if distance <= _FAR - _LEAST_LIKENESS_IF_RARE:
            found[nearest].append(place)
        else:
            found.append([place])
            hosts.append([place])
    return found


def group_senses(inventory: Inventory, vectors: Floats, translations: Sparse, links: Sparse) -> Ints:
    """For each sense, the first sense of its group, by average-link clustering. The other arguments are by synset."""
    from scipy.spatial.distance import squareform

    groups, sizes = np.arange(len(inventory.senses), dtype=np.int32), inventory.sizes.ravel()
    entries = list(zip(inventory.starts.ravel()[sizes > 1].tolist(), sizes[sizes > 1].tolist(), strict=True))
    if not entries:
        return groups
    triangles = {size: np.array(np.triu_indices(size, 1)) for size in {size for _, size in entries}}
    first, second = np.hstack([start + triangles[size] for start, size in entries])
    distances, done = _FAR - _likeness(inventory, first, second, vectors, translations, links), 0
    attested = _best_fits(translations)[inventory.synsets] / _LISTED_FIT + inventory.counts / _SURE_COUNT >= 1
    attested[inventory.starts.ravel()[sizes > 0]] = True
    for start, size in entries:
        own = squareform(distances[done : (done := done + size * (size - 1) // 2)])
        for cluster in _clusters(own, np.flatnonzero(attested[start : start + size])):
            groups[start + np.array(cluster)] = start + min(cluster)
    return groups


def exemplars(inventory: Inventory, groups: Ints, translations: Sparse) -> Ints:
    """For each sense, the one that stands for its group: the commonest, unless another is better translated."""
    fits = _best_fits(translations)[inventory.synsets]
    order = np.lexsort((-inventory.log_counts - _BY_TRANSLATION * fits, groups))
    return np.asarray(order[groups[order].searchsorted(groups)])


def labels(inventory: Inventory, exemplar: Ints, glosses: Glosses, word_vectors: Floats, vectors: Floats) -> list[str]:
    """For each sense that has rivals, a short name that none of them has. Those that stand for groups choose first.

    It is the common word, among its synonyms, its hypernyms' and its gloss, that lies nearest to it.
    """
    named = np.lexsort((exemplar != np.arange(len(exemplar)), inventory.owners))
    named = named[inventory.sizes.sum(axis=1)[inventory.owners[named]] > 1]
    sources = (
        _SYNONYM * glosses.named,
        _HYPERNYM * (glosses.hypernyms @ glosses.named).sign(),
        _IN_GLOSS * glosses.defined,
    )
    options = reduce(lambda one, other: one.maximum(other), sources)[inventory.synsets[named]]
    rows, words = np.repeat(np.arange(len(named)), np.diff(options.indptr)), options.indices
    nearness = row_products(unit(vectors), inventory.synsets[named][rows], unit(word_vectors), words)
    usage = np.vstack([inventory.usage(), np.zeros(len(CLASSES))])[
        [inventory.numbers.get(w, -1) for w in glosses.words]
    ]
    same_class = (usage / np.maximum(usage.max(axis=1, keepdims=True), 1e-6))[words, inventory.classes[named][rows]]
    worth = options.data * (nearness + _NEAR_ENOUGH) * glosses.holders[words] / (glosses.holders[words] + _RARE)
    worth *= _OTHER_CLASS + (1 - _OTHER_CLASS) * np.sqrt(same_class)
    ranked, bounds = words[np.lexsort((-worth, rows))].tolist(), options.indptr.tolist()
    names, taken, word = [""] * len(exemplar), set[str](), -1
    for number, low, high in zip(named.tolist(), bounds, bounds[1:], strict=False):
        if (owner := inventory.owners[number]) != word:
            word, taken = owner, set()
            itself = {*inventory.headwords[owner].split(), english.lemma(inventory.headwords[owner])}
        found = [
            name for name in map(glosses.words.__getitem__, ranked[low:high]) if name not in itself and len(name) > 2
        ]
        numbered = (f"{found[0] if found else CLASSES[inventory.classes[number]]}{n}" for n in count(2))
        names[number] = next(name for name in chain(found, numbered) if name not in taken)
        taken.add(names[number])
    return names
