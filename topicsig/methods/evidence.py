"""What a sense's synsets and gloss say of it, apart from any corpus."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from topicsig.language import chinese, english
from topicsig.language.classes import NAME, NOUN, class_of
from topicsig.lexicon.senses import Sense
from topicsig.methods.training_data import TrainingData
from topicsig.signatures.candidates import terms_of
from topicsig.signatures.topics import Topic
from topicsig.support.arrays import Floats, Ints, softmax, unit
from topicsig.table.inventory import spelled
from topicsig.table.judging import Judge
from topicsig.table.senses import SenseTable
from topicsig.table.shared import SharedTable

_SHARPNESS = 6
_BY_TOPIC = 2.0  # the cosine with a synset, against the root of how surely the sense's translations are that synset's
_LEAST_LIKENESS = 0.9
_BY_NAME, _BY_TOPIC_IF_DESCRIBED = 0.5, 0.1  # in judging a context, against a sense's gloss
_CLUE_FEATURES = {"near": "", "before": "-1 ", "after": "+1 "}
_NEAR_IN_A_WINDOW = 2.5  # a near word's value in a window is about the inverse of this


def synset_shares(
    senses: Sequence[Sense], pos: Sequence[str], topics: Floats, table: SenseTable, warn: Callable[[str], None]
) -> tuple[Ints, Floats]:
    """Some synsets, and each sense's share in each: those that it names, or else those that its translations mean.

    `topics` has a vector for each sense. A row of shares adds up to 1, or to 0 where WordNet lacks the sense.
    """
    headword = table.headwords.numbers.get(spelled(senses[0].word))
    own = np.zeros(0, int) if headword is None else table.senses_of(headword)
    named = [table.named(sense.synset) for sense in senses]
    for sense, found in zip(senses, named, strict=True):
        if len(found) < len(sense.synset.split()):
            warn(f"The stored WordNet has no synset {sense.synset!r}, which the sense {sense.sense!r} names.")
    synsets = np.array(list(dict.fromkeys([*table.synsets[own].tolist(), *(n for found in named for n in found)])), int)
    shares = np.zeros((len(senses), len(synsets)))
    columns = {n: column for column, n in enumerate(synsets.tolist())}
    if len(own):
        translations = [table.own_translations(number, 0) for number in own.tolist()]
        fits = np.array(
            [[sum(found.get(term, 0) for term in terms_of(sense)) for found in translations] for sense in senses]
        )
        likeness = np.sqrt(fits) + _BY_TOPIC * unit(topics) @ unit(table.vectors(table.synsets[own])).T
        classes = np.repeat(np.arange(NAME), table.sizes[headword])
        for row, names in zip(likeness, pos, strict=True):
            allowed = [class_of(name) for name in names.split()] or range(NAME + 1)
            named_things = (table.arrays["names"][own] > 0) & (classes == NOUN)
            row[~np.where(named_things, NAME in allowed, np.isin(classes, allowed))] = 0
        guessed = softmax(_SHARPNESS * likeness) * softmax(_SHARPNESS * likeness.T).T * (likeness > _LEAST_LIKENESS)
        np.add.at(shares.T, [columns[n] for n in table.synsets[own].tolist()], (guessed * (guessed > 0.02)).T)
    frequencies = dict(zip(table.synsets[own].tolist(), table.arrays["frequencies"][own].tolist(), strict=True))
    for row, found in zip(shares, named, strict=True):
        if found:
            row[:] = 0
            row[[columns[number] for number in found]] = [frequencies.get(number, 1) ** 0.5 for number in found]
    return synsets, shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-9)


def clue_features(word: str, synsets: Ints, shares: Floats, table: SenseTable) -> dict[str, Floats]:
    """The weights that the synsets' glosses and examples give the words beside this one."""
    headword, weights = table.headwords.numbers.get(spelled(word)), table.clues[1]
    own = np.zeros(0, int) if headword is None else table.senses_of(headword)
    found = np.equal.outer(synsets, table.synsets[own])
    mixed = weights[own].tocoo()
    features: dict[str, Floats] = {}
    by_sense = (shares @ found).T
    for row, column, weight in zip(mixed.row.tolist(), mixed.col.tolist(), mixed.data.tolist(), strict=True):
        kind, _, value = table.clue_names.all[column].partition(" ")
        if kind in _CLUE_FEATURES and value.isalnum() and by_sense[row].any():
            name = _CLUE_FEATURES[kind] + value
            features[name] = (
                features.get(name, 0) + weight * (_NEAR_IN_A_WINDOW if kind == "near" else 1) * by_sense[row]
            )
    return features


def compound_features(word: str, vectors: Floats, table: SenseTable) -> dict[str, Floats]:
    """The other words of WordNet's compounds with this one, each with the senses' scores for the compound."""
    features: dict[str, Floats] = {}
    for number in table.compounds.get(word, ()):
        words = table.headwords[number].split()
        scores = vectors @ unit(unit(table.vectors(table.synsets[table.senses_of(number)])).sum(axis=0))
        place = words.index(word)
        for prefix, neighbours in ("-1 ", words[:place][-1:]), ("+1 ", words[place + 1 :][:1]):
            for lemma in map(english.lemma, neighbours):
                if english.is_content(lemma):
                    features[prefix + lemma] = features[lemma] = scores - scores.mean()
    return features


def log_counts(word: str, synsets: Ints, shares: Floats, table: SenseTable) -> Floats:
    """Of each sense in WordNet's counts. One that WordNet lacks gets the mean."""
    headword, known = table.headwords.numbers.get(spelled(word)), shares.any(axis=1)
    if headword is None or not known.any():
        return np.zeros(len(shares))
    own = table.senses_of(headword)
    counts = np.equal.outer(synsets, table.synsets[own]) @ table.arrays["counts"][own].astype(float)
    logs = np.log1p(shares @ counts / np.maximum(shares.max(axis=1), 1e-9))
    return np.asarray(np.where(known, logs, logs[known].mean()))


def described(sense: Sense) -> str:
    """In words. A Chinese word's English translations are a gloss too."""
    return " ".join([sense.gloss, *(text for text in sense.translations if not chinese.has_chinese(text))])


def gloss_vector(sense: Sense, table: SharedTable) -> Floats:
    """The direction of its English words and of its Chinese ones, without the word itself."""
    text, total = described(sense), np.zeros(table.lemmas(english.CODE).cells.shape[1], np.float32)
    in_chinese = chinese.segment(chinese.normalise(text)) if chinese.has_chinese(text) else []
    for code, words in (english.CODE, english.content_lemmas(text)), (chinese.CODE, in_chinese):
        if words := [word for word in words if word != sense.word]:
            total += table.lemmas(code).vectors(table.lemmas(code).rows(words)).sum(axis=0)
    return unit(total)


class Evidence(NamedTuple):
    """A row for each of a word's senses from each kind of evidence. A row of zeros is none."""

    pos: list[str]
    in_space: Floats  # its topic, in the concept space
    by_topic: Floats  # and in the shared table, as the next two are
    by_synsets: Floats
    by_gloss: Floats
    synsets: Ints
    shares: Floats  # in those synsets

    @classmethod
    def of(cls, senses: Sequence[Sense], topics: Sequence[Topic], data: TrainingData) -> Self:
        table, pos = data.table(), data.parts_of_speech(senses)
        in_space = np.array([topic.vector * bool(topic.hits) for topic in topics], np.float32)
        by_topic = in_space[:, : len(table.axes)] @ table.axes
        by_gloss = np.array([gloss_vector(sense, table) for sense in senses])
        if not table.has_senses:
            return cls(pos, in_space, by_topic, 0 * by_topic, by_gloss, np.zeros(0, int), np.zeros(0))
        synsets, shares = synset_shares(senses, pos, unit(by_topic) + by_gloss, table.senses, data.warn)
        return cls(pos, in_space, by_topic, shares @ table.senses.vectors(synsets), by_gloss, synsets, shares)

    @property
    def described(self) -> Floats:
        """What is known of each sense apart from its contexts."""
        return unit(self.by_synsets) + self.by_gloss

    def judge(self, senses: Sequence[Sense], data: TrainingData) -> Judge:
        """A topic follows whatever its translations mostly mean in the corpus, so what describes a sense leads."""
        table = data.table()

        def direction(text: str) -> Floats:
            return table.lemmas(english.CODE).direction(english.content_lemmas(text.replace("_", " ")))

        names = np.array([direction(" ".join([s.sense.rpartition("%")[2], *s.hints])) for s in senses])
        own: Floats = self.by_gloss + _BY_NAME * (names + direction(senses[0].word))
        synsets = self.by_synsets
        if table.has_senses and not all(sense.synset for sense in senses):
            numbers, shares = synset_shares(senses, self.pos, own, table.senses, data.warn)
            synsets = shares @ table.senses.vectors(numbers)
        is_described = synsets.any(axis=1) | self.by_gloss.any(axis=1)
        topics = np.where(is_described, _BY_TOPIC_IF_DESCRIBED, 1)[:, None] * unit(self.by_topic)
        return Judge(data.space_in_table(), unit(unit(own + unit(synsets)) + topics))
