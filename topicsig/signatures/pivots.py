"""A Chinese word's sense, as the other Chinese words that its English translations give."""

import math
from collections.abc import Callable, Sequence

from topicsig.language import english
from topicsig.lexicon.senses import Sense
from topicsig.signatures.candidates import Usage
from topicsig.signatures.translation import BilingualSpace

MOST_PIVOTS = 6
_COMMON = 3000  # sentences: a word is no better for being in more
_LIKENESS = 5.0  # the weight of a pivot's cosine with the word
_SHARED_CHARACTER = 3.0
_PART_OF_A_PHRASE, _OTHER_CASE, _ONE_CHARACTER, _LATER_MEANING = 0.3, 0.1, 0.4, 0.4


def _fit(usage: Usage, phrase: str) -> float:
    """A capital in the sense's translation asks for a name."""
    named = phrase[0].isupper()
    breadth = math.sqrt(len(usage.concept.core)) if usage.concept else 1
    plain = 1 / ((1 + len(usage.others)) ** 2 * (1 + _LATER_MEANING * usage.rank) * breadth)
    return plain * (1 if usage.is_name == named else _OTHER_CASE) * (_ONE_CHARACTER if len(usage.word) == 1 else 1)


def pivots(senses: Sequence[Sense], usages: Callable[[str], list[Usage]], bilingual: BilingualSpace) -> list[list[str]]:
    """For each sense, the best of them. A word that fits several senses goes to the one that it fits best."""
    word, space, scores = senses[0].word, bilingual.space, [dict[str, float]() for _ in senses]
    own = space.vector(word)
    for found, sense in zip(scores, senses, strict=True):
        for phrase in sense.translations:
            tokens = english.tokens(phrase.removeprefix("to "))
            parts = [(" ".join(tokens), 1.0)] if tokens else []
            if len(tokens) > 1:
                parts += [(lemma, _PART_OF_A_PHRASE) for lemma in english.content_lemmas(phrase)]
            for usage, share in ((usage, share) for part, share in parts for usage in usages(part)):
                if usage.word != word and (frequency := bilingual.frequency(usage.word)):
                    score = share * _fit(usage, phrase) * math.log(1 + min(frequency, _COMMON))
                    score *= math.exp(_LIKENESS * float(space.vector(usage.word) @ own))
                    score *= 1 if set(word).isdisjoint(usage.word) else _SHARED_CHARACTER
                    found[usage.word] = found.get(usage.word, 0) + score

    def best(found: dict[str, float]) -> list[str]:
        kept = (pivot for pivot in found if found[pivot] == max(other.get(pivot, 0) for other in scores))
        return sorted(kept, key=lambda pivot: -found[pivot])[:MOST_PIVOTS]

    return list(map(best, scores))
