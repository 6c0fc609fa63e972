"""The settings of the shared table. Those that weigh a score are in log odds, and were fitted on development data."""

DIMENSIONS = 160

# Lemma vectors
GLOSS_DIMENSIONS = 200
CORPUS_IDF_POWER, GLOSS_IDF_POWER = 0.3, 0.5
CHINESE_WORDS = 40_000  # the most frequent have vectors, and so has every translation
CHINESE_BY_GLOSS = 0.7  # a Chinese word's English, against its own use

# Synset vectors
SYNONYMS = 0.7  # a synset's lemmas, against the words of its gloss and examples
RELATIVES = 1.5  # the mean of the linked synsets, against the synset itself
SPREADING_ROUNDS = 3
SIGNATURE_PASSAGES = 250_000
BY_CORPUS, BY_TRANSLATIONS, BY_SIGNATURE, BY_GLOSSES = 3.0, 2.0, 4.0, 2.7
BY_GLOSSES_ALONE = 4.0  # with no corpus

# Contexts
OWN_SENTENCE = 0.9
WORDS, HALF_DISTANCE = 12, 1.5  # content words on each side
NEARBY_SENTENCES = 0.6
SENTENCES, HALF_SENTENCES = 6, 2.0  # on each side
SAME_WORD = 0.5  # the word's other occurrences in the document
SHORT = 0.3  # added to a context's squared length, so that a few words count for less than many

# Priors
COUNT = 0.87  # of log(count + 1 / rank)
UNSEEN = 0.7  # for a count of 0, which that formula holds too much against a sense
FIRST_LEMMA = 0.12

# Clues, by kind
EXAMPLE_CLUES = {"next": 0.21, "last": 0.1, "after": 0.11, "before": 0.21, "form": 0.33}
EXAMPLE_SMOOTHING = 4.0  # examples
GLOSS_WORD = 0.29
GLOSS_REACH = 3  # content words on each side
COMPLEMENTS = {"clause": 0.85, "infinitive": 1.45, "object": 0.37, "nothing": 0.58, "preposition": 0.21}
CAPITAL = {"capital": 1.3, "small": -2.0}  # for a sense that WordNet writes with one

SHARPNESS = 0.92  # of all scores: SemCor is easier than other text, since the counts come from it
