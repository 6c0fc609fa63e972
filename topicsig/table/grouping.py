"""Coarse senses: those of a word's synsets that Chinese translates alike, and that are used alike, are one."""

from functools import reduce

import numpy as np

from topicsig.language import english
from topicsig.support.arrays import Floats, Ints, Sparse, row_products, unit
from topicsig.table.glosses import Glosses, unit_rows
from topicsig.table.inventory import Inventory

# What makes two senses alike, added to the cosine of their vectors.
_TRANSLATIONS, _RELATIVES, _SAME_FILE, _ONE_IS_A_NAME = 0.3, 0.25, 0.2, -0.2
_LEAST_LIKENESS = 0.58  # the mean between two groups at which they are one: it about halves a noun's senses
# What makes a word a good name for a sense: where it comes from, and that it is in more synsets than _RARE.
_SYNONYM, _HYPERNYM, _IN_GLOSS, _NEAR_ENOUGH, _RARE = 1.25, 1.15, 0.8, 0.15, 6
_FAR = 3.0  # more than any likeness


def _likeness(
    inventory: Inventory, first: Ints, second: Ints, vectors: Floats, translations: Sparse, links: Sparse
) -> Floats:
    from scipy import sparse

    one, other = inventory.synsets[first], inventory.synsets[second]
    directions, translated = unit(vectors), unit_rows(translations)
    related = unit_rows(links.sign() + sparse.eye_array(links.shape[0]))
    files = np.array([sense.key.partition("%")[2][2:4] for sense in inventory.senses])  # such as noun.animal's
    likeness: Floats = row_products(directions, one, directions, other).astype(np.float64)
    likeness += _TRANSLATIONS * (translated[one] * translated[other]).sum(axis=1)
    likeness += _RELATIVES * np.sqrt((related[one] * related[other]).sum(axis=1))
    likeness += _SAME_FILE * (files[first] == files[second])
    likeness += _ONE_IS_A_NAME * (inventory.capitals[first] != inventory.capitals[second])
    return likeness


def group_senses(inventory: Inventory, vectors: Floats, translations: Sparse, links: Sparse) -> Ints:
    """For each sense, the first sense of its group, by average-link clustering. The other arguments are by synset."""
    from scipy.cluster.hierarchy import linkage

    groups, sizes = np.arange(len(inventory.senses), dtype=np.int32), inventory.sizes.ravel()
    entries = list(zip(inventory.starts.ravel()[sizes > 1].tolist(), sizes[sizes > 1].tolist(), strict=True))
    if not entries:
        return groups
    triangles = {size: np.array(np.triu_indices(size, 1)) for size in {size for _, size in entries}}
    first, second = np.hstack([start + triangles[size] for start, size in entries])
    distances, done = _FAR - _likeness(inventory, first, second, vectors, translations, links), 0
    for start, size in entries:
        own = distances[done : (done := done + size * (size - 1) // 2)]
        members = [[start + place] for place in range(size)]
        for one, other, distance, _ in linkage(own, "average").tolist() if size > 2 else [(0, 1, own[0], 2)]:
            if distance > _FAR - _LEAST_LIKENESS:
                break
            members.append(members[int(one)] + members[int(other)])
            groups[members[-1]] = min(members[-1])
    return groups


def labels(inventory: Inventory, groups: Ints, glosses: Glosses, word_vectors: Floats, vectors: Floats) -> list[str]:
    """For the first sense of each group, a short name that no other group of its word has; for the others, none.

    It is the common word, among its synonyms, its hypernyms' and its gloss, that lies nearest to it.
    """
    firsts = np.flatnonzero(groups == np.arange(len(groups)))
    firsts = firsts[inventory.sizes.sum(axis=1)[inventory.owners[firsts]] > 1]
    sources = (
        _SYNONYM * glosses.named,
        _HYPERNYM * (glosses.hypernyms @ glosses.named).sign(),
        _IN_GLOSS * glosses.defined,
    )
    options = reduce(lambda one, other: one.maximum(other), sources)[inventory.synsets[firsts]]
    rows = np.repeat(np.arange(len(firsts)), np.diff(options.indptr))
    nearness = row_products(unit(vectors), inventory.synsets[firsts][rows], unit(word_vectors), options.indices)
    holders = glosses.holders[options.indices]
    ranked = options.indices[
        np.lexsort((-options.data * (nearness + _NEAR_ENOUGH) * holders / (holders + _RARE), rows))
    ].tolist()
    names, taken, word = [""] * len(groups), set[str](), -1
    bounds = options.indptr.tolist()
    for number, owner, low, high in zip(
        firsts.tolist(), inventory.owners[firsts].tolist(), bounds, bounds[1:], strict=False
    ):
        if owner != word:
            word, taken = owner, {*inventory.headwords[owner].split(), english.lemma(inventory.headwords[owner])}
        found = (
            name for name in map(glosses.words.__getitem__, ranked[low:high]) if name not in taken and len(name) > 2
        )
        names[number] = next(found, str(len(taken)))
        taken.add(names[number])
    return names
