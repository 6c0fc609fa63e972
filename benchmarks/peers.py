"""What a user could do instead. Each is written as its own documentation suggests."""

import csv
from functools import partial
from xml.etree import ElementTree


def _wordnet(data):
    """Each TWA word's synsets, with the gold sense of each."""
    import nltk
    from nltk.corpus import wordnet

    nltk.data.path.append(str(data / "lexicons/nltk_data"))
    senses = {}
    with (data / "gold/twa/wordnet-groups.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            for name in row["synsets"].split():
                senses.setdefault(row["sense"].partition("%")[0], {})[wordnet.synset(name)] = row["sense"]
    return senses


def lesk(data):
    from nltk import wordpunct_tokenize, wsd

    senses = _wordnet(data)
    return lambda instances: [
        senses[i.word][wsd.lesk(wordpunct_tokenize(i.text.lower()), i.word, synsets=list(senses[i.word]))]
        for i in instances
    ]


def lesk_for_all_words(data):
    """It is given each instance's lemma and tag, and its sentence as tokens."""
    from nltk import wsd

    _wordnet(data)
    tags, jobs = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}, []
    for sentence in ElementTree.parse(data / "gold/allwords/ALL.data.xml").iter("sentence"):
        tokens = [word.text for word in sentence]
        jobs += [(tokens, word.get("lemma"), tags[word.get("pos")]) for word in sentence.iter("instance")]

    def tag():
        return [wsd.lesk(*job) for job in jobs]

    tag.count = len(jobs)
    return tag


def window(instance, words):
    _, text, start, end, *_ = instance
    return " ".join([*text[:start].split()[-words:], text[start:end], *text[end:].split()[:words]])


def nearest_gloss(name, words, describe, data):
    from sentence_transformers import SentenceTransformer

    senses, model = _wordnet(data), SentenceTransformer(f"sentence-transformers/{name}")
    glosses = {
        word: model.encode([describe(word, s) for s in own], normalize_embeddings=True) for word, own in senses.items()
    }

    def tag(instances):
        vectors = model.encode([window(instance, words) for instance in instances])
        return [
            list(senses[i.word].values())[(glosses[i.word] @ vector).argmax()]
            for i, vector in zip(instances, vectors, strict=True)
        ]

    return tag


TAGGERS = {
    "NLTK's Lesk": lesk,
    "MiniLM and WordNet": partial(
        nearest_gloss, "all-MiniLM-L6-v2", 10, lambda word, s: f"{word}: {s.definition()}. {' '.join(s.examples())}"
    ),
    "MPNet and WordNet": partial(nearest_gloss, "all-mpnet-base-v2", 5, lambda word, s: s.definition()),
}


def tag_all(texts):
    """Segmenting alone: it stores nothing."""
    import rjieba

    return sum(len(rjieba.tag(text)) for text in texts)


def posseg_into_elasticsearch(url, index, texts):
    import elasticsearch.helpers
    import jieba.posseg

    def actions():
        for text in texts:
            pairs = jieba.posseg.lcut(text)
            yield {
                "_index": index,
                "text": text,
                "words": " ".join(p.word for p in pairs),
                "tags": " ".join(p.flag for p in pairs),
            }

    client = elasticsearch.Elasticsearch(url)
    elasticsearch.helpers.bulk(client, actions(), refresh=True)
    client.indices.delete(index=index)


def naive_bayes_search(words):
    """Niu, Ji and Tan's search with scikit-learn. Each word is its contexts, its labels and its folds."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.model_selection import PredefinedSplit, cross_val_score
    from sklearn.naive_bayes import BernoulliNB

    from topicsig.methods import naive_bayes

    for contexts, answers, folds in words:
        for feature_set in "A1", "A2", "B1", "B2":
            for size in naive_bayes.WINDOWS:
                rows = [dict.fromkeys(naive_bayes.features(context, feature_set, size), 1) for context in contexts]
                cross_val_score(BernoulliNB(), DictVectorizer().fit_transform(rows), answers, cv=PredefinedSplit(folds))
