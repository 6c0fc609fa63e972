"""A synset in words, for an encoder to read."""

from topicsig.lexicon.wordnet.records import Synset

_LEMMAS, _EXAMPLES = 4, 3


def description(synset: Synset) -> str:
    return " ".join(
        [
            f"{', '.join(synset.lemmas[:_LEMMAS])}: {synset.gloss}.",
            *(f"{text}." for text in synset.examples[:_EXAMPLES]),
        ]
    )
