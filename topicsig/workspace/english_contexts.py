"""A concordance of an English word's senses in the user's own English."""

from collections.abc import Iterable

from topicsig.corpus import lines
from topicsig.files.folders import as_paths
from topicsig.files.text import Location, check_encoding
from topicsig.lexicon.senses import headword
from topicsig.tagging.answers import Answer, Request
from topicsig.tagging.documents import BATCH_CHARACTERS, Files, in_batches
from topicsig.tagging.tagger import Tagger
from topicsig.workspace import tables, tagging
from topicsig.workspace.concordance import Context, check_layout
from topicsig.workspace.looking_up import names_a_synset, senses_of
from topicsig.workspace.resources import Resources
from topicsig.workspace.stored_models import in_use, no_model, sense_names

_REACH = 500  # characters on each side, for a text with no full stops


def _context(answer: Answer, text: str, offset: int, sense: str) -> Context:
    start, end, sentence = answer.start - offset, answer.end - offset, answer.sentence or ""
    low = text.find(sentence, max(0, end - len(sentence)))
    left = text[max(low, start - _REACH) : start]
    right = text[end : min(low + len(sentence), end + _REACH)]
    source = "#".join(str(part) for part in (answer.file, answer.id) if part is not None)
    return Context(left, answer.form, right, source, "", sense)


def english_contexts(
    resources: Resources,
    word: str,
    paths: Location | Iterable[Location],
    *,
    sense: str | None = None,
    limit: int | None = 20,
    sort: str | None = None,
    width: int | None = None,
    encoding: str | None = None,
    field: str | None = None,
    method: str | None = None,
) -> list[Context]:
    """The sentences of some files in which a word has each of its senses, the surest first. They are read as
    `Tagger.tag_file` reads them. A word that is not trained has WordNet's senses. The rest is as in `contexts`."""
    check_layout(limit, sort, width)
    check_encoding(encoding)
    listing = (
        None if names_a_synset(word) or names_a_synset(sense or "") else in_use(resources, method).get(headword(word))
    )
    if listing:
        word, wanted = listing.word, {name: name for name in sense_names(resources, listing, sense)}
        tagger = tagging.tagger(resources, method, word)
    elif tables.has_wordnet(resources) and (senses := [s for s in senses_of(resources, word, sense) if s.synset]):
        word, wanted = senses[0].word, {synset: each.sense for each in senses for synset in each.synset.split()}
        tagger = Tagger.of([], tagging.all_words(resources, method))
    else:
        raise no_model(word, method)
    files = Files(as_paths(paths), encoding, field, False)
    found = {name: list[tuple[float, Context]]() for name in wanted.values()}
    for parts in in_batches(files, BATCH_CHARACTERS):
        numbered = (part._replace(item=number) for number, part in enumerate(parts))
        for answer in tagger.tag_parts(numbered, Request(sentence=True, all=not listing)):
            if answer.word == word and (name := wanted.get((answer.sense if listing else answer.synset) or "")):
                part = parts[answer.item]
                found[name].append((answer.confidence, _context(answer, part.text, part.offset, name)))
        for own in found.values():
            own.sort(key=lambda pair: -pair[0])
            del own[max(limit, lines.SAMPLE * bool(sort)) if limit else len(own) :]
    files.check()

    def side(context: Context) -> list[str]:
        return context.right.lower().split() if sort == "right" else context.left.lower().split()[::-1]

    groups = ([context for _, context in own] for own in found.values())
    return [
        each.narrowed(width) for own in groups for each in (sorted(own, key=side) if sort else own)[: limit or None]
    ]
