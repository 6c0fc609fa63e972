"""Coarse senses: those of a word's synsets that Chinese translates alike, and that are used alike, are one."""

from collections.abc import Collection, Mapping

import numpy as np

from topicsig.language import english
from topicsig.lexicon.wordnet.records import Synset, WordNet, WordSense
from topicsig.support.arrays import Floats, Ints, Sparse, row_products, unit
from topicsig.table.glosses import unit_rows
from topicsig.table.inventory import Inventory

# What makes two senses alike, added to the cosine of their vectors.
_TRANSLATIONS, _RELATIVES, _SAME_FILE, _ONE_IS_A_NAME = 0.4, 0.2, 0.15, -0.2
_LEAST_LIKENESS = 0.6  # the mean between two groups at which they are one: it about halves a noun's senses
_TYPICAL = 0.4  # the share of a word's uses that a sense must have for the word to name it
_NAMING_RELATIONS = "hypernym", "instance_hypernym", "similar", "pertainym"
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


def _name(sense: WordSense, synsets: Mapping[str, Synset], common: Mapping[str, float], taken: Collection[str]) -> str:
    """A synonym that is mostly used in this sense; or else what the sense is a kind of, or is like."""
    synset = synsets[sense.synset]
    related = [
        lemma
        for kind in _NAMING_RELATIONS
        for relation, target in zip(synset.relations, synset.targets, strict=True)
        if relation == kind and target in synsets
        for lemma in synsets[target].lemmas[:2]
    ]
    synonyms = sorted(synset.lemmas, key=lambda lemma: -common.get(f"{lemma} {synset.id}", 0))
    known = [lemma for lemma in synonyms if common.get(f"{lemma} {synset.id}", 0) > 0]
    options = (
        name.lower().replace(" ", "_") for name in (*known, *related, *synonyms, *english.content_lemmas(synset.gloss))
    )
    return next((name for name in options if name not in taken and len(name) > 2), str(len(taken)))


def labels(wordnet: WordNet, inventory: Inventory, groups: Ints) -> list[str]:
    """For the first sense of each group, a short name that no other group of its word has; for the others, none."""
    synsets = {synset.id: synset for synset in wordnet.synsets}
    totals = np.bincount(inventory.entries, inventory.counts)[inventory.entries]
    typical = np.flatnonzero(inventory.counts > _TYPICAL * totals).tolist()
    common = {f"{inventory.senses[n].lemma} {inventory.senses[n].synset}": float(inventory.counts[n]) for n in typical}
    firsts = np.flatnonzero(groups == np.arange(len(groups)))
    firsts = firsts[np.bincount(inventory.owners[firsts])[inventory.owners[firsts]] > 1]
    names, taken, word = [""] * len(groups), set[str](), -1
    for number, owner in zip(firsts.tolist(), inventory.owners[firsts].tolist(), strict=True):
        sense = inventory.senses[number]
        if owner != word:
            word, taken = owner, {sense.lemma.replace(" ", "_")}
        names[number] = _name(sense, synsets, common, taken)
        taken.add(names[number])
    return names
