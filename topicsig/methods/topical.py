"""`topical`: a vector for each sense from its contexts, synsets and gloss, and weights for a few telling words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from topicsig.corpus.lines import tidied
from topicsig.language import chinese, english, language_of
from topicsig.lexicon.senses import Sense, given_priors
from topicsig.methods import adaptation, evidence
from topicsig.methods.scoring import WindowScorer
from topicsig.methods.training_data import Options, TrainingData
from topicsig.models.model import Model
from topicsig.signatures import retrieval
from topicsig.signatures.candidates import Usage, terms_of
from topicsig.signatures.description import EXAMPLES, describe, describe_vector, with_examples
from topicsig.signatures.pivots import pivots
from topicsig.signatures.records import Signature
from topicsig.signatures.settings import CHINESE_WEIGHTING, WORDNET_GATHERING, Gathering, Weighting
from topicsig.signatures.topics import Topic, find_topics
from topicsig.signatures.translation import BilingualSpace
from topicsig.support.arrays import Floats, softmax, strongest, unit
from topicsig.table.judging import Judge
from topicsig.text.occurrences import Instance, Occurrences
from topicsig.text.windows import WIDTH, FeatureRows

_FEW_CONTEXTS, _OWN_CONTEXTS = 10, 300
_BY_FREQUENCY = 0.3  # the power of a lemma's frequency in its worth as a feature
_AGREEMENT = 1.5  # the norm in which the kinds of evidence add up
_IN_PHRASE, _VOTE_SHARPNESS = 0.3, 10  # what it adds to a phrase's cosine with a sense that it holds a translation


def first_order(topics: Sequence[Topic], bilingual: BilingualSpace, smoothing: float) -> Floats:
    """The log of how much more often each lemma's translations occur in a sense's contexts than in the corpus."""
    ratios = []
    for topic in topics:
        # Scaled so that they sum to the effective number of contexts.
        weights = topic.weights * topic.weights.sum() / max(topic.weights @ topic.weights, 1e-12)
        counts = weights @ topic.matrix
        shares = (bilingual.matrix @ counts + smoothing * bilingual.background_of_lemmas) / (counts.sum() + smoothing)
        ratios.append(np.log(shares / bilingual.background_of_lemmas))
    return np.array(ratios).T


def phrases(
    senses: Sequence[Sense], usages: Sequence[Usage], directions: Floats, bilingual: BilingualSpace, settings: Weighting
) -> dict[str, Floats]:
    """Weights from set phrases: "interest rate" is 利息率, which lies near 利息 and holds it."""
    found: dict[str, Floats] = {}
    terms = list(map(terms_of, senses))
    for usage in usages:
        holds = np.array([any(term in usage.word for term in own) for own in terms])
        similarity = directions @ bilingual.space.vector(usage.word) + _IN_PHRASE * holds
        vote = softmax(_VOTE_SHARPNESS * similarity) * max(similarity.max(), 0)
        features = dict.fromkeys([*usage.others, *english.content_lemmas(usage.meaning.note)], settings.phrases)
        place = usage.lemmas.index(senses[0].word)
        for prefix, neighbour in ("-1", usage.lemmas[:place][-1:]), ("+1", usage.lemmas[place + 1 :][:1]):
            features |= {f"{prefix} {lemma}": settings.adjacent for lemma in neighbour if lemma in usage.others}
        for feature, weight in features.items():
            found[feature] = np.maximum(found.get(feature, 0), weight * vote)
    return found


def _by_frequency(
    senses: Sequence[Sense], topics: Sequence[Topic], bilingual: BilingualSpace, settings: Weighting
) -> Floats:
    """A slight lean to the senses whose translations are common."""
    counts = [max(t.direct, sum(map(bilingual.frequency, terms_of(s)))) for s, t in zip(senses, topics, strict=True)]
    return np.log(np.array(counts, np.float64) + _FEW_CONTEXTS) * settings.prior


def contrasts(vectors: Floats) -> Floats:
    """Each sense's vector less the mean of them all. A sense with no vector keeps none."""
    present = np.asarray(vectors.any(axis=1))
    apart: Floats = (vectors - vectors.sum(axis=0) / np.maximum(present.sum(), 2)) * present[:, None]
    return apart


def sense_vectors(topics: Floats, synsets: Floats, glosses: Floats, settings: Weighting) -> Floats:
    """A row for each sense from each kind of evidence, where a row of zeros is none, to one vector for each sense."""
    parts = unit(contrasts(topics)), contrasts(unit(synsets)), unit(contrasts(glosses))
    weights = (
        np.array([settings.topic, settings.synsets, settings.gloss]) * np.array([part.any(axis=1) for part in parts]).T
    )
    # The kinds agree in part, so together they count for less than their sum, and one alone for as much as a topic.
    weights *= (settings.topic / np.maximum(np.linalg.norm(weights, _AGREEMENT, axis=1), 1e-9))[:, None]
    vectors: Floats = np.einsum("sk,ksd->sd", weights, np.array(parts)) * (len(topics) > 1)
    return vectors


def _in_chinese(senses: Sequence[Sense], data: TrainingData) -> list[Sense]:
    """With the Chinese words to ask the index for in the place of their translations."""
    if language_of(senses[0].word) is not chinese:
        return list(senses)
    found = pivots(senses, data.usages, data.bilingual())
    return [sense._replace(translations=own) for sense, own in zip(senses, found, strict=True)]


def _own_features(senses: Sequence[Sense], settings: Weighting) -> dict[str, Floats]:
    """The words that the senses' hints and glosses name."""
    language, features = language_of(senses[0].word), dict[str, Floats]()
    for sense, own in zip(senses, np.eye(len(senses)), strict=True):
        for text, weight in (" ".join(sense.hints), settings.hints), (sense.gloss, settings.gloss_words):
            for lemma in set(language.content_lemmas(text)):
                features[lemma] = features.get(lemma, 0) + weight * own
    return features


def _strongest_first_order(topics: Sequence[Topic], space: BilingualSpace, settings: Weighting) -> dict[str, Floats]:
    ratios = first_order(topics, space, settings.smoothing)
    worth = settings.first_order * np.ptp(ratios.T, axis=0) * space.background_of_lemmas**_BY_FREQUENCY
    rows = [row for row in strongest(worth, settings.features).tolist() if worth[row] > 0]
    weights = settings.first_order * (ratios[rows] - ratios[rows].mean(axis=1, keepdims=True))
    return dict(zip(map(space.lemmas.__getitem__, rows), weights, strict=True))


def _signatures(
    senses: Sequence[Sense], topics: Sequence[Topic], found: evidence.Evidence, data: TrainingData
) -> Iterator[Signature]:
    judge = found.judge(senses, data)
    for number, (topic, described) in enumerate(zip(topics, found.described, strict=True)):
        if topic.hits or not described.any():
            best = judge(topic.hits[: topic.direct], number, matrix=topic.matrix[: topic.direct])
            examples = list(islice(tidied(best, keep=False), EXAMPLES))
            signature = describe(topic, data.bilingual(), data.concepts, partial(judge.nearness, number))
            yield with_examples(signature, examples, data.concepts, data.citations)
        else:
            table = data.table().lemmas(chinese.CODE)
            yield describe_vector(described, table.words.all, table.commonest, data.concepts)


def _gathering(senses: Sequence[Sense], options: Options) -> Gathering:
    are_wordnets = all(sense.proposed for sense in senses) and any(sense.synset and sense.gloss for sense in senses)
    settings = WORDNET_GATHERING if are_wordnets and options.gathering == Gathering() else options.gathering
    return replace(settings, cap=options.cap or settings.cap)


def gather(senses: Sequence[Sense], data: TrainingData, options: Options) -> list[Topic]:
    settings = _gathering(senses, options)
    usages = [] if language_of(senses[0].word) is chinese else data.usages(senses[0].word)
    return find_topics(_in_chinese(senses, data), usages, data.bilingual(), data.fetch, settings)


def judge_of(senses: Sequence[Sense], data: TrainingData) -> Judge:
    """It tells the contexts of these senses apart as training does."""
    return evidence.Evidence.of(senses, gather(senses, data, Options()), data).judge(senses, data)


def weigh(senses: Sequence[Sense], topics: Sequence[Topic], data: TrainingData, options: Options) -> Model:
    bilingual, table, settings, word = data.bilingual(), data.table(), options.weighting, senses[0].word
    if language_of(word) is chinese:
        settings = replace(settings, **CHINESE_WEIGHTING)
    language, found = language_of(word), evidence.Evidence.of(senses, topics, data)
    pos, in_space, by_topic, by_synsets, by_gloss, numbers, shares = found
    sparse = [_own_features(senses, settings)]
    by_counts: Floats = np.zeros(len(senses))
    if table.has_senses:
        by_counts = settings.counts * evidence.log_counts(word, numbers, shares, table.senses)
        clues = evidence.clue_features(word, numbers, shares, table.senses)
        sparse.append({name: settings.synset_clues * row for name, row in clues.items()})
    vectors = sense_vectors(by_topic, by_synsets, by_gloss, settings)
    if table.has_senses:
        sparse.append(evidence.compound_features(word, settings.compounds * vectors, table.senses))
    priors = given_priors(senses)
    described = [
        bool(sense.synset and synset.any()) or gloss.any()
        for sense, synset, gloss in zip(senses, by_synsets, by_gloss, strict=True)
    ]
    retrieval.require_contexts(senses, [topic.direct for topic in topics], data.warn, described)
    if bilingual.space.words:
        sparse.append(_strongest_first_order(topics, bilingual.in_language(language.CODE), settings))
        if language is not chinese:
            sparse.append(phrases(senses, data.usages(word), unit(contrasts(in_space)), bilingual, settings))
        else:
            sparse.append(_neighbours(topics, settings))
    features: dict[str, Floats] = {}
    for name, row in (pair for part in sparse for pair in part.items() if pair[0] != word):
        features[name] = features[name] + row if name in features else row
    model = Model(
        word,
        "topical",
        [sense.sense for sense in senses],
        {"features": "window", "cap": _gathering(senses, options).cap, "sentences": bilingual.space.sentences},
        list(features),
        np.array(list(features.values())),
        _by_frequency(senses, topics, bilingual, settings) + by_counts if priors is None else np.log(priors),
        vectors,
        list(_signatures(senses, topics, found, data)),
        language=language.CODE,
        pos=pos,
        table=table,
    )
    if language is chinese and priors is None:
        model.bias = _by_own_contexts(model, topics, data, settings)
    return model


def _neighbours(topics: Sequence[Topic], settings: Weighting) -> dict[str, Floats]:
    """For a Chinese word: the log of how much more often a word stands right beside one sense's pivots than all."""
    counts: dict[str, Floats] = defaultdict(lambda: np.zeros(len(topics)))
    for number, topic in enumerate(topics):
        for _, words, first, last in topic.hits:
            for name, place in ("-1", first - 1), ("+1", last):
                if 0 <= place < len(words) and words[place].isalnum():
                    counts[f"{name} {words[place]}"][number] += 1
    sizes = np.array([len(topic.hits) for topic in topics])
    shares = {name: own.sum() / sizes.sum() for name, own in counts.items() if own.sum() > 1}
    prior = settings.smoothing / 2
    return {
        name: settings.neighbours * np.log((counts[name] / share + prior) / (sizes + prior))
        for name, share in shares.items()
    }


def _by_own_contexts(model: Model, topics: Sequence[Topic], data: TrainingData, settings: Weighting) -> Floats:
    """A Chinese word's bias, from its own contexts in the index.

    It cancels what all of them add to one sense, and leans instead to the senses whose topics they are like.
    """
    if not (hits := data.fetch([model.word], _OWN_CONTEXTS)):
        return np.zeros(len(topics))
    own = Occurrences.of([Instance(model.word, hit.passage.text, *hit.span()) for hit in hits], chinese)
    mean = WindowScorer(replace(model, bias=0 * model.bias), FeatureRows(own.tokens.vocabulary))(own).values.mean(
        axis=0
    )
    bilingual = data.bilingual()
    typical = unit(
        retrieval.context_vectors(retrieval.context_matrix(hits, bilingual.space, WIDTH), bilingual).sum(axis=0)
    )
    likeness = np.array([topic.vector @ typical if topic.hits else -0.5 for topic in topics])
    return np.asarray(settings.own_contexts * likeness - settings.centring * mean)


def train(senses: Sequence[Sense], data: TrainingData, options: Options) -> Model:
    return weigh(senses, gather(senses, data, options), data, options)


def adapt(model: Model, instances: Sequence[Instance], keep_prior: bool) -> list[Model]:
    return [adaptation.adapt(model, instances, keep_prior)]
