"""Building the shared table from a concept space, a lexicon and a wordnet. It needs only one of the first and last."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topicsig.language import chinese, english
from topicsig.language.chinese.words import dictionary_shares
from topicsig.language.classes import class_of
from topicsig.lexicon.concepts import Concept
from topicsig.lexicon.entries import Entry
from topicsig.lexicon.wordnet.records import WordNet
from topicsig.progress import Progress
from topicsig.signatures.translation import BilingualSpace
from topicsig.support.arrays import Floats, Sparse, scaled_rows, sparse_cells, sparse_rows, unit
from topicsig.support.packed import lines
from topicsig.support.processes import no_garbage_collection
from topicsig.table import settings
from topicsig.table.alignment import Pairs, Vectors, align, listed_translations
from topicsig.table.clues import clue_weights
from topicsig.table.glosses import Glosses
from topicsig.table.grouping import exemplars, group_senses, labels
from topicsig.table.inventory import Inventory
from topicsig.table.lemmas import LemmaTable, quantised
from topicsig.table.translations import ChineseWords, by_synset, sense_translations, stand_ins

TASK, STEPS = "Shared table", 6
_MOST_TRUST, _MANY_SENTENCES = 0.95, 100_000  # in the corpus's word frequencies
_FEW_SENTENCES = 20_000  # a corpus of so many has half its say in the synsets' vectors
_UNCOUNTED, _BY_COUNT = 0.01, 0.25  # added to a lemma's count; and its power, in the lemma's say in the axes
_LISTED = 0.3  # the weight of a Chinese wordnet's word in a synset's vector
_FEW_TRANSLATIONS = 2.0  # a synset whose translations weigh this much gets half of their vector


class Sources(NamedTuple):
    bilingual: BilingualSpace
    concepts: Mapping[str, Concept]
    entries: Callable[[], Sequence[Entry]]
    wordnet: WordNet | None
    context_vectors: Floats  # for each word of the space, the mean of its contexts; only a wordnet needs them


def _centred(vectors: Floats, counts: Floats, rarity: Floats) -> Floats:
    """Less their mean, longer for rare words, and of length 1 on average. A word with no vector keeps none."""
    weights = (counts + _UNCOUNTED) * vectors.any(axis=1)
    if not weights.any():
        return vectors[:, :0]
    centred = (vectors - np.average(vectors, 0, weights).astype(np.float32)) * (rarity * (weights > 0))[:, None]
    return (centred / max(np.average(np.linalg.norm(centred, axis=1), weights=weights), 1e-6)).astype(np.float32)


def _principal_axes(vectors: Floats, counts: Floats) -> Floats:
    weighted = vectors * (counts[:, None] + _UNCOUNTED) ** _BY_COUNT
    return np.linalg.eigh(weighted.T @ weighted)[1][:, ::-1][:, : settings.DIMENSIONS].astype(np.float32)


def _concept_matrix(words: Sequence[str], concepts: Mapping[str, Concept], lemmas: Mapping[str, int]) -> Sparse:
    cells = [
        (weight, row, lemmas[lemma])
        for row, word in enumerate(words)
        if (concept := concepts.get(word))
        for lemma, weight in zip(concept.english, concept.weights.tolist(), strict=True)
        if lemma in lemmas
    ]
    return sparse_cells(cells, (len(words), len(lemmas)))


class _Build:
    def __init__(self, sources: Sources, progress: Progress) -> None:
        self._sources, self._progress, self._bilingual = sources, progress, sources.bilingual
        self._step(0)
        self._glosses = glosses = sources.wordnet and Glosses.of(sources.wordnet.synsets, self._bilingual.lemmas)
        if glosses:
            self._words, counts, idf = glosses.words, glosses.holders, glosses.idf
        else:
            self._words, counts = self._bilingual.lemmas, np.diff(self._bilingual.matrix.indptr).astype(np.float32)
            idf = np.log((len(self._bilingual.space.words) + 2) / (counts + 1))
        self._lemmas = {word: number for number, word in enumerate(self._words)}
        self._by_corpus = _centred(self._bilingual.vectors(self._words), counts, idf**settings.CORPUS_IDF_POWER)
        self._by_glosses = self._by_corpus[:, :0]
        if glosses:
            self._by_glosses = _centred(glosses.word_vectors(), counts, idf**settings.GLOSS_IDF_POWER)
        self._axes = _principal_axes(np.hstack([self._by_corpus, self._by_glosses]), counts)
        self._english = np.hstack([self._by_corpus, self._by_glosses]) @ self._axes
        self._entries = sources.entries() if glosses else []
        self._frequent = self._bilingual.space.words[: min(settings.CHINESE_WORDS, len(self._bilingual.observed))]

    def _step(self, done: int) -> None:
        self._progress.advance(TASK, done, STEPS)

    @cached_property
    def _chinese_words(self) -> list[str]:
        return list(dict.fromkeys([*self._frequent, *(entry.word for entry in self._entries)]))

    def _of_chinese_words(self, vectors: Floats) -> Floats:
        """Rows for the space's words, as rows for the table's."""
        positions = np.array([self._bilingual.space.positions.get(word, -1) for word in self._chinese_words], np.intp)
        found = np.zeros((len(positions), self._by_corpus.shape[1]), np.float32)
        found[positions >= 0] = vectors[positions[positions >= 0], : found.shape[1]]
        return found

    @cached_property
    def _in_space(self) -> Floats:
        return self._of_chinese_words(self._bilingual.space.vectors)

    @cached_property
    def _chinese(self) -> ChineseWords:
        words, space = self._chinese_words, self._bilingual.space
        concepts = _concept_matrix(words, self._sources.concepts, self._lemmas)
        vectors = (
            np.hstack([self._in_space, settings.CHINESE_BY_GLOSS * unit(concepts @ self._by_glosses)]) @ self._axes
        )
        # A small corpus says little of how common a word is, so the segmenter's dictionary has a say.
        trust = _MOST_TRUST * space.sentences / (space.sentences + _MANY_SENTENCES)
        seen = np.array(list(map(self._bilingual.frequency, words))) / np.maximum(space.frequencies.sum(), 1)
        shares = trust * seen + (1 - trust) * np.array(dictionary_shares(words))
        return ChineseWords(words, 1e7 * shares, vectors, concepts, self._lemmas)

    def arrays(self) -> dict[str, NDArray[Any]]:
        self._step(1)
        arrays = {"space/axes": self._axes[: self._by_corpus.shape[1]]}
        kept = np.arange(len(self._frequent))
        if self._sources.wordnet and self._glosses:
            senses = self._senses(self._sources.wordnet, self._glosses)
            kept = np.union1d(kept, senses["translations"])
            senses["translations"] = kept.searchsorted(senses["translations"]).astype(np.int32)
            arrays |= {f"senses/{name}": array for name, array in senses.items()}
        tables = {
            english.CODE: LemmaTable.of(self._words, self._english),
            chinese.CODE: LemmaTable.of([self._chinese_words[n] for n in kept.tolist()], self._chinese.vectors[kept]),
        }
        return arrays | {
            f"{code}/{name}": array for code, table in tables.items() for name, array in table.arrays.items()
        }

    def _listed(self, wordnet: WordNet) -> Sparse:
        """The Chinese wordnet, as synsets by words."""
        rows = {synset.id: number for number, synset in enumerate(wordnet.synsets)}
        numbers = {word: number for number, word in enumerate(self._chinese_words)}
        pairs = listed_translations(self._entries, wordnet, self._progress.warn)
        cells = [(1, rows[synset], numbers[word]) for synset, word in pairs]
        return sparse_cells(cells, (len(rows), len(numbers))).sign()

    def _topics(self, inventory: Inventory, pairs: Pairs, listed: Sparse) -> Floats:
        """Wang's step: a synset's topic is the sum of its translations' contexts."""
        sure = sparse_rows(pairs.chances**2 * pairs.shares, inventory.synsets[pairs.senses], pairs.words, listed.shape)
        frequencies = np.array(list(map(self._bilingual.frequency, self._chinese_words)), np.float32)
        weights = (sure + _LISTED * listed) * np.log1p(np.maximum(frequencies, 1))
        weights = scaled_rows(weights, 1 / (weights.sum(axis=1) + _FEW_TRANSLATIONS))
        contexts = settings.BY_SIGNATURE * self._sources.context_vectors
        contexts += settings.BY_TRANSLATIONS * self._bilingual.space.vectors
        topics: Floats = weights.astype(np.float32) @ self._of_chinese_words(contexts)
        return topics

    def _senses(self, wordnet: WordNet, glosses: Glosses) -> dict[str, NDArray[Any]]:
        by_corpus = glosses.synset_vectors(self._by_corpus)
        by_glosses = glosses.synset_vectors(self._by_glosses)
        inventory, listed = Inventory.of(wordnet), self._listed(wordnet)
        self._step(2)
        numbers = {word: number for number, word in enumerate(self._chinese_words)}
        spaces = Vectors(self._by_glosses, by_glosses), Vectors(self._in_space, by_corpus)
        pairs = align(self._entries, inventory, numbers, self._lemmas, listed, *spaces)
        del spaces
        self._step(3)
        if by_corpus.shape[1]:
            by_corpus *= settings.BY_CORPUS
            by_corpus += self._topics(inventory, pairs, listed)
        # The less the corpus knows, the more the glosses must say.
        sentences = self._bilingual.space.sentences
        trust = sentences / (sentences + _FEW_SENTENCES)
        by_glosses *= trust * settings.BY_GLOSSES + (1 - trust) * settings.BY_GLOSSES_ALONE
        vectors = by_corpus @ (np.float32(trust) * self._axes[: by_corpus.shape[1]])
        vectors += by_glosses @ self._axes[by_corpus.shape[1] :]
        del by_corpus, by_glosses
        self._step(4)
        clues, matrix, unseen = clue_weights(wordnet.synsets, glosses, inventory)
        translated = by_synset(inventory, pairs, listed)
        groups = group_senses(inventory, vectors, translated, glosses.links)
        exemplar = exemplars(inventory, groups, translated)
        translations = sense_translations(inventory, pairs, listed, groups, self._chinese, vectors)
        self._step(5)
        return {
            # For each headword
            "headwords": lines(inventory.headwords),
            "sizes": inventory.sizes.astype(np.int16),
            "usage": inventory.usage().astype(np.float16),
            "irregular": lines([f"{form}\t{class_of(pos)}\t{lemma}" for form, pos, lemma in wordnet.forms]),
            "phrase_starts": english.phrase_starts(inventory.headwords),
            # For each sense
            "keys": lines([sense.key for sense in inventory.senses]),
            "synsets": inventory.synsets.astype(np.int32),
            "priors": (_priors(inventory) + unseen).astype(np.float16),
            "frequencies": np.exp(_priors(inventory)).astype(np.float16),
            "counts": inventory.counts.astype(np.float16),
            "capitals": inventory.capitals.astype(np.int8),
            "names": inventory.names,
            "groups": groups.astype(np.int32),  # its group's first sense
            "exemplars": exemplar.astype(np.int32),  # the sense that stands for its group
            "labels": lines(labels(inventory, exemplar, glosses, self._english, vectors)),
            "stand_ins": stand_ins(inventory, translations, vectors),
            # Sparse rows for each sense
            "clues": lines(clues),
            "clue_rows": matrix.indptr.astype(np.int32),
            "clue_columns": matrix.indices.astype(np.int32),
            "clue_weights": matrix.data.astype(np.float16),
            "translation_rows": translations.rows.astype(np.int32),
            "translations": translations.words,
            "translation_weights": translations.weights.astype(np.float16),
            "translation_fits": translations.fits.astype(np.float16),
            # For each synset
            "ids": lines([synset.id for synset in wordnet.synsets]),
            "glosses": lines([synset.gloss for synset in wordnet.synsets]),
            **quantised(vectors),
        }


def _priors(inventory: Inventory) -> Floats:
    priors: Floats = settings.COUNT * inventory.log_counts + settings.UNSEEN * (inventory.counts == 0)
    return np.asarray(priors + settings.FIRST_LEMMA * (inventory.lemma_ranks == 0))


def build_table(sources: Sources, progress: Progress) -> dict[str, NDArray[Any]]:
    """Its arrays: `en/` and `zh/` have the lemmas, and `senses/` has WordNet's senses, if there is a wordnet."""
    with no_garbage_collection():
        return _Build(sources, progress).arrays()
