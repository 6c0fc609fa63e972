"""Clues: what stands right beside a word, set against each sense's examples, gloss, verb frames and capitals."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from topicsig.language import english
from topicsig.language.english.morphology import lemmas
from topicsig.language.tokens import PerType, Tokens, Trait
from topicsig.lexicon.wordnet.records import Synset
from topicsig.support.arrays import Floats, Ints, Sparse, scaled_rows, sparse_cells, sparse_rows
from topicsig.table import settings
from topicsig.table.glosses import Glosses
from topicsig.table.inventory import Inventory
from topicsig.text.windows import Extents, extents_of

_STARTS_AN_OBJECT = set(
    """a an the this these those his her its their my your our some any no each every
    it him them me us you himself herself themselves myself itself""".split()
)
_STARTS_A_CLAUSE = {"that", "he", "she", "they", "we", "i"}
# Princeton's verb frames, by what follows the verb in them.
_FRAMES = {
    "clause": {26, 34},
    "infinitive": {28, 32},
    "object": {5, 8, 9, 10, 11, 14, 15, 16, 17, 18, 19, 20, 21, 24, 25, 30, 31},
    "nothing": {1, 2, 3, 23},
    "preposition": {1, 2, 4, 12, 13, 22, 27},
}
_KINDS = "next", "last", "after", "before", "form", "complement", "case", "near"
NEXT, LAST, AFTER, BEFORE, FORM, COMPLEMENT, CASE, NEAR = range(len(_KINDS))


@lru_cache(maxsize=1 << 17)
def _clues_of(token: str) -> list[str]:
    """What a token is as each kind of clue."""
    form = token.lower()
    lemma = english.lemma(form) if form.isalnum() else form
    if form in _STARTS_AN_OBJECT:
        role, complement = "OBJECT", "object"
    elif not form[-1:].isalnum():
        role, complement = "END", "nothing"
    elif form in english.STOP_WORDS:
        role = form
        complement = {"to": "infinitive", "and": "nothing"}.get(
            form, "clause" if form in _STARTS_A_CLAUSE else "preposition"
        )
    else:
        role, complement = ("ADVERB", "nothing") if form.endswith("ly") else ("WORD", "object")
    inflected = any(base != form for base, _ in lemmas(form)[:1]) if form.isalpha() else False
    ending = next((end for end in ("ing", "s") if form.endswith(end)), "ed") if inflected else "none"
    case = "capital" if token[:1].isupper() else "small"
    values = role, role, lemma, lemma, ending, complement, case, lemma
    return [f"{kind} {value}" for kind, value in zip(_KINDS, values, strict=True)]


class ClueReader:
    """The clues at occurrences, by their numbers. One that has no number is -1."""

    def __init__(self, numbers: dict[str, int]) -> None:
        self.numbers = numbers

    def _rows(self, spellings: list[str]) -> Ints:
        return np.array([list(map(self._number, _clues_of(token))) for token in spellings], np.int32)

    def _number(self, clue: str) -> int:
        return self.numbers.get(clue, -1)

    def __call__(self, tokens: Tokens, extents: Extents) -> Ints:
        """A row for each occurrence: a column for each kind, and more for the near words."""
        remembered = tokens.vocabulary.remembered
        by_type: PerType = remembered.get("clues") or remembered.setdefault(
            "clues", PerType(tokens.vocabulary, self._rows)
        )
        table, (low, high) = by_type.covering(tokens.types), extents.sentence

        def at(numbers: Ints) -> Ints:
            return np.asarray(tokens.types.take(numbers, mode="clip") * ((numbers >= low) & (numbers < high)))

        own, last, following = at(extents.first), at(extents.first - 1), at(extents.last)
        sources = following, last, following, last, own, following, own
        clues = np.column_stack([table[types, kind] for kind, types in enumerate(sources)])
        # The subject of a passive is the verb's object, and "to" before a noun phrase is a preposition.
        be, participle, infinitive = map(self._number, ("before be", "form ed", "complement infinitive"))
        passive = (clues[:, FORM] == participle) & (
            (clues[:, BEFORE] == be) | (table[at(extents.first - 2), BEFORE] == be)
        )
        second = at(extents.last + 1)
        nominal = (table[second, NEXT] == self._number("next OBJECT")) | (
            tokens.vocabulary.traits(second) & np.uint8(Trait.SMALL) == 0
        )
        clues[(clues[:, COMPLEMENT] == infinitive) & nominal, COMPLEMENT] = self._number("complement preposition")
        clues[passive, COMPLEMENT] = self._number("complement object")
        clues[(last == 0) & (clues[:, CASE] == self._number("case capital")), CASE] = -1

        first, end, sentence_start, sentence_end = extents.in_content_words.T[:4, :, None]
        steps = np.arange(settings.GLOSS_REACH)
        slots = np.hstack([first - 1 - steps, end + steps])
        near = np.append(table[tokens.types[tokens.content], NEAR], np.int32(-1)).take(slots, mode="clip")
        near[(slots < sentence_start) | (slots >= sentence_end) | (near == table[own, NEAR][:, None])] = -1
        return np.hstack([clues, near.astype(np.int32)])


class _NumberingReader(ClueReader):
    def _number(self, clue: str) -> int:
        return self.numbers.setdefault(clue, len(self.numbers))


def _example_clues(synsets: Sequence[Synset], numbers: dict[str, int]) -> tuple[Ints, Ints]:
    """For each example in which one of its synset's lemmas is found: that synset, and the clues there."""
    owners = np.repeat(np.arange(len(synsets)), [len(synset.examples) for synset in synsets])
    tokens = english.read([example for synset in synsets for example in synset.examples], english.vocabulary())
    bases = [{base for base, _ in lemmas(token.lower())} for token in tokens.vocabulary.spellings]
    types, bounds, found = tokens.types.tolist(), tokens.texts.tolist(), []
    for owner, low, high in zip(owners.tolist(), bounds, bounds[1:], strict=False):
        sizes = {words[0]: len(words) for lemma in synsets[owner].lemmas if (words := lemma.lower().split())}
        for place in range(low, high):
            if fitting := bases[types[place]] & sizes.keys():
                found.append((owner, place, min(place + sizes[min(fitting)], high) - 1))
                break
    owners, firsts, lasts = np.array(found, np.intp).reshape(-1, 3).T
    if not found:
        return owners, np.zeros((0, COMPLEMENT), np.int32)
    extents = extents_of(tokens, tokens.starts[firsts], tokens.ends[lasts])
    return owners, _NumberingReader(numbers)(tokens, extents)[:, :COMPLEMENT]


def _example_weights(
    synsets: Sequence[Synset], classes: Ints, numbers: dict[str, int]
) -> tuple[Ints, Ints, Floats, Floats]:
    """Naive Bayes on a synset's examples, smoothed towards all those of its part of speech.

    Returns the synsets, clues and weights of the cells, and for each synset what an unseen clue of each kind costs.
    """
    owners, clues = _example_clues(synsets, numbers)
    shape, smoothing = (len(synsets), len(numbers)), settings.EXAMPLE_SMOOTHING
    counts = sparse_rows(1, np.repeat(owners, clues.shape[1]), clues.ravel(), shape).tocoo()
    in_class = np.zeros((classes.max() + 1, len(numbers)))
    np.add.at(in_class, (classes[counts.row], counts.col), counts.data)
    expected = (
        smoothing
        * (in_class[classes[counts.row], counts.col] + 0.5)
        / np.bincount(classes[owners])[classes[counts.row]]
    )
    by_kind = np.array([settings.EXAMPLE_CLUES.get(clue.partition(" ")[0], 0) for clue in numbers])
    unseen = np.log(smoothing / (smoothing + np.bincount(owners, minlength=len(synsets))))
    weights = by_kind[counts.col] * np.log1p(counts.data / expected)
    return counts.row, counts.col, weights, unseen * sum(settings.EXAMPLE_CLUES.values())


def clue_weights(synsets: Sequence[Synset], glosses: Glosses, inventory: Inventory) -> tuple[list[str], Sparse, Floats]:
    """The clues, a matrix of their weights for each sense that has rivals, and what to add to each sense's prior."""
    senses = inventory.senses
    synset_of = inventory.synsets
    capitals = inventory.capitals
    classes = np.zeros(len(synsets), int)
    classes[synset_of] = inventory.classes
    ambiguous = inventory.sizes[inventory.owners, inventory.classes] > 1
    fixed = [*(f"complement {name}" for name in _FRAMES), *(f"case {name}" for name in settings.CAPITAL)]
    fixed += ["before be", "form ed", "next OBJECT"]
    numbers = {clue: number for number, clue in enumerate(chain(fixed, (f"near {word}" for word in glosses.words)))}
    rows, columns, weights, unseen = _example_weights(synsets, classes, numbers)
    words = (glosses.weighted * glosses.idf).tocoo()
    shape = len(synsets), len(numbers)
    by_synset = sparse_rows(weights, rows, columns, shape)
    by_synset += sparse_rows(words.data * settings.GLOSS_WORD, words.row, words.col + len(fixed), shape)
    cells = [
        (settings.COMPLEMENTS[name], row, numbers[f"complement {name}"])
        for row, sense in enumerate(senses)
        for name, frames in (_FRAMES.items() if sense.frames else ())
        if not frames.isdisjoint(sense.frames)
    ]
    for name, weight in settings.CAPITAL.items():
        cells += [(weight, row, numbers[f"case {name}"]) for row in np.flatnonzero(capitals).tolist()]
    matrix = by_synset[synset_of] + sparse_cells(cells, (len(senses), len(numbers)))
    matrix = scaled_rows(matrix, ambiguous)
    matrix.eliminate_zeros()
    used = np.union1d(matrix.indices, np.arange(len(fixed)))
    names, matrix = list(numbers), matrix[:, used]
    matrix.sort_indices()
    return [names[number] for number in used.tolist()], matrix, unseen[synset_of]
