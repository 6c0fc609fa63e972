"""Scoring WordNet's senses against all-words data."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np

from topicsig.errors import InputError
from topicsig.evaluation import all_words
from topicsig.evaluation.all_words import AllWordsEvaluation
from topicsig.evaluation.scores import Judged
from topicsig.files.text import Location
from topicsig.lexicon.wordnet import storage as wordnet_storage
from topicsig.support.grouping import grouped_by
from topicsig.tagging.answers import Answer
from topicsig.tagging.tagger import Tagger
from topicsig.text.occurrences import Instance
from topicsig.workspace import tables, tagging
from topicsig.workspace.resources import Resources


def from_raw_text(tagger: Tagger, instances: Sequence[Instance], **options: Any) -> list[Answer | None]:
    """For each instance, the answer that holds its first character, if any does."""
    texts = list(dict.fromkeys(instance.text for instance in instances))
    answers = grouped_by(tagger.tag(texts, **options), lambda answer: texts[answer.item])
    found: list[Answer | None] = []
    for instance in instances:
        own = answers.get(instance.text, [])
        place = bisect_right(own, instance.start, key=lambda answer: answer.end)
        found.append(own[place] if place < len(own) and own[place].start <= instance.start else None)
    return found


def evaluate(
    resources: Resources,
    paths: Sequence[Location],
    key: Location | None,
    answers: Location | None,
    encoding: str | None,
    settings: dict[str, Any],
) -> AllWordsEvaluation:
    """`settings` has the `method`, `raw`, `coarse` and `min_confidence` to use, among others."""
    instances, inputs = list[Instance](), list[Location]()
    for path in paths:
        inputs.append(key or all_words.key_beside(path))
        keys = all_words.read_keys(inputs[-1], encoding)
        instances += (each._replace(senses=keys[each.id]) for each in all_words.read(path, encoding) if each.id in keys)
    if not instances:
        raise InputError(f"No id in {inputs[0]} matches an instance. Check that they belong together.")
    senses = grouped_by(
        wordnet_storage.senses_of(resources.database, {each.word for each in instances}), lambda s: s.lemma
    )
    if answers is not None:
        given = all_words.read_keys(answers, encoding)
        judged = [Judged(i, dict.fromkeys(own := given.get(i.id, ()), 1 / max(len(own), 1))) for i in instances]
        first = {
            i.id: next((s.key for s in senses.get(i.word, ()) if s.pos == i.pos), "") in i.senses for i in instances
        }
        return AllWordsEvaluation(
            judged, settings | {"method": "answer file"}, {}, [*inputs, answers], first if senses else {}
        )

    tagger, coarse = Tagger.of([], tagging.all_words(resources, settings["method"])), settings["coarse"]
    table = tables.with_senses(resources)
    found = (
        from_raw_text(tagger, instances, all=True, coarse=coarse)
        if settings["raw"]
        else tagger.answer_from_wordnet(instances, coarse=coarse)
    )
    numbers, judged, first = table.senses.keys.numbers, [], {}

    def name(key: str) -> str:
        return (
            table.senses.group_name(int(table.senses.groups(np.array(numbers[key]))))
            if coarse and key in numbers
            else key
        )

    for instance, answer in zip(instances, found, strict=True):
        instance = instance._replace(senses=list(dict.fromkeys(map(name, instance.senses))))
        first[instance.id] = (
            name(next((s.key for s in senses.get(instance.word, ()) if s.pos == instance.pos), "")) in instance.senses
        )
        if answer and answer.sense and answer.confidence >= settings["min_confidence"]:
            judged.append(Judged(instance, {answer.sense: 1.0}, answer.confidence))
        else:
            judged.append(Judged(instance, {}))
    made_from = {
        "wordnet": table.card["wordnet"]["version"],
        "passages": sum(c["passages"] for c in table.card["corpora"]),
    }
    settings = settings | {"method": settings["method"] or "topical", "adapted": bool(table.senses.shifts)} | made_from
    return AllWordsEvaluation(judged, settings, {}, inputs, first)
