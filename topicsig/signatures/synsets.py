"""Senses from WordNet synsets, and synsets for proposed senses."""

from collections import Counter
from collections.abc import Sequence

from topicsig.language.chinese.words import has_chinese
from topicsig.lexicon.entries import Entry
from topicsig.lexicon.senses import Sense
from topicsig.signatures.translation import BilingualSpace


def from_synsets(
    word: str, synsets: Sequence[Entry], members: Sequence[Entry], bilingual: BilingualSpace
) -> list[Sense]:
    """A sense for each of the word's synsets that has Chinese lemmas of its own in the corpus. Nouns, if it has two."""
    senses: list[Sense] = []
    for synset in synsets:
        taken = {translation for sense in senses for translation in sense.translations}
        lemmas = {
            e.word for e in members if e.synset == synset.synset and has_chinese(e.word) and bilingual.frequency(e.word)
        }
        if own := sorted(lemmas - taken, key=lambda lemma: (-bilingual.frequency(lemma), lemma)):
            gloss = synset.glosses[0] if synset.glosses else ""
            senses.append(Sense(word, f"{word}%{synset.synset}", own, gloss, synset=synset.synset, proposed=True))
    nouns = [sense for sense in senses if sense.synset.endswith("n")]
    return nouns if len(nouns) > 1 else senses


def with_synsets(senses: Sequence[Sense], synsets: Sequence[Entry], entries: Sequence[Entry]) -> list[Sense]:
    """Give each sense the synset that holds most of its translations, unless that is a tie.

    Where the English word's own synsets are known, only those count.
    """
    allowed = {entry.synset for entry in synsets}
    found = []
    for sense in senses:
        held = (
            e for e in entries if e.synset and e.word in sense.translations and (not allowed or e.synset in allowed)
        )
        votes: Counter[str] = Counter()
        for entry in held:
            votes[entry.synset] += 2 + (entry.word == sense.translations[0])
        top = [*votes.most_common(2), ("", 0), ("", 0)]
        found.append(sense._replace(synset=top[0][0]) if top[0][1] > top[1][1] else sense)
    return found
