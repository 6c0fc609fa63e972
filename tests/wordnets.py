"""A small made-up wordnet, in each form that wordnets come in."""

import zipfile
from xml.sax.saxutils import quoteattr

# Each synset: its lemmas with their counts, its gloss, its examples, and its hypernym.
SYNSETS = {
    "00000010-n": ({"bird": 9}, "an animal with wings and feathers that builds a nest", [], None),
    "00000011-n": (
        {"crane": 1},
        "a wading bird of the marsh, wetland and lake",
        ["a crane in the reeds"],
        "00000010-n",
    ),
    "00000012-n": ({"crane": 0, "wader": 0}, "a young wading bird of the marsh and wetland", [], "00000010-n"),
    "00000020-n": ({"machine": 9}, "a device that workers use in construction", [], None),
    "00000021-n": ({"crane": 2, "hoist": 1}, "a machine that lifts steel and cargo at a port", [], "00000020-n"),
    "00000030-n": ({"tank": 3}, "an armored vehicle in which soldiers attack the enemy in war", [], "00000020-n"),
    "00000031-n": ({"tank": 2, "water tank": 1}, "a container for fuel or liquid, with a valve and a pipe", [], None),
    "00000040-n": ({"bank": 5}, "a firm that takes deposits of cash and makes loans", [], None),
    "00000041-n": ({"bank": 4}, "the slope beside a lake or river", [], None),
    "00000050-n": ({"marsh": 1, "wetland": 1}, "wet land with reeds, where birds nest", [], None),
    "00000051-n": ({"goose": 1}, "a bird of the lake", [], "00000010-n"),
    "00000052-n": ({"steel": 2}, "a metal for construction and machines", [], None),
    "00000053-n": ({"worker": 4}, "a person who works with machines at a port or in construction", [], None),
    "00000054-n": ({"London": 3}, "a city with a port", [], None),
    "00000060-v": ({"lift": 5, "hoist": 0}, "raise cargo or steel with a machine", ["workers lift the cargo"], None),
    "00000061-v": ({"crane": 1}, "stretch the neck", ["they craned their necks"], None),
    "00000062-v": ({"take off": 2}, "fly up on wings", ["the birds took off from the lake"], None),
    "00000070-a": ({"heavy": 3}, "hard to lift", [], None),
    "00000080-r": ({"slowly": 3}, "with little speed", [], None),
}
CHINESE = "00000011-n\tcmn:lemma\t鹤\n00000021-n\tcmn:lemma\t起重机\n00000040-n\tcmn:lemma\t银行\n"
_PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}


def _senses():
    """Each lemma's synsets, counts and keys, by part of speech and rank."""
    entries = {}
    for number, (name, (lemmas, *_)) in enumerate(SYNSETS.items()):
        for lemma, count in lemmas.items():
            key = f"{lemma.lower().replace(' ', '_')}%{'nvar'.index(name[-1]) + 1}:{number:02}:00::"
            entries.setdefault((lemma, name[-1]), []).append((name, count, key))
    return {entry: sorted(own, key=lambda sense: -sense[1]) for entry, own in entries.items()}


KEYS = {(lemma, name): key for (lemma, _), own in _senses().items() for name, _, key in own}


def princeton_files(version="3.0"):
    header = f"  1 A made-up licence.\n  2 WordNet {version} Copyright 2006 by nobody.\n"
    files = {f"{kind}.{part}": header for kind in ("data", "index") for part in _PARTS.values()}
    for number, (name, (lemmas, gloss, examples, hypernym)) in enumerate(SYNSETS.items()):
        words = " ".join(f"{lemma.replace(' ', '_')} 0" for lemma in lemmas)
        pointers = f"001 @ {hypernym[:8]} n 0000" if hypernym else "000"
        text = "; ".join([gloss, *(f'"{example}"' for example in examples)])
        line = (
            f"{name[:8]} {number:02} {name[-1]} {len(lemmas):02x} {words} {pointers}{' 01 + 08 00' * (name[-1] == 'v')}"
        )
        files[f"data.{_PARTS[name[-1]]}"] += f"{line} | {text}\n"
    for (lemma, pos), own in _senses().items():
        offsets = " ".join(name[:8] for name, _, _ in own)
        files[f"index.{_PARTS[pos]}"] += (
            f"{lemma.lower().replace(' ', '_')} {pos} {len(own)} 0 {len(own)} 0 {offsets}\n"
        )
    counts = "".join(f"{key} 1 {count}\n" for own in _senses().values() for _, count, key in own)
    return files | {"cntlist.rev": counts, "noun.exc": "geeses goose\n"}


def write_zip(path, version="3.0"):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in princeton_files(version).items():
            archive.writestr(f"wordnet/{name}", text)
    return path


def lmf():
    parts = ['<?xml version="1.0"?>\n<LexicalResource><Lexicon id="oewn" label="Made-up WordNet" version="2024">']
    for (lemma, pos), own in _senses().items():
        parts.append(f'<LexicalEntry id="e"><Lemma writtenForm="{lemma}" partOfSpeech="{pos}"/>')
        for name, count, key in own:
            parts.append(f'<Sense id="oewn-{key.replace("%", "__").replace(":", ".")}" synset="oewn-{name}">')
            parts.append(f"<Count>{count}</Count></Sense>")
        parts.append("</LexicalEntry>")
    for name, (_, gloss, examples, hypernym) in SYNSETS.items():
        parts.append(f'<Synset id="oewn-{name}"><Definition>{gloss}</Definition>')
        parts += [f"<Example>{example}</Example>" for example in examples]
        parts += [f'<SynsetRelation relType="hypernym" target="oewn-{hypernym}"/>'] * bool(hypernym) + ["</Synset>"]
    return "\n".join([*parts, "</Lexicon></LexicalResource>"])


def all_words_xml(documents):
    """Each document is a sentence in which a target is `form/lemma/TAG`. Its ids are `made.dN.s0.tN`."""
    texts = []
    for number, sentence in enumerate(documents):
        words = [
            f'<instance id="made.d{number}.s0.t{place}" lemma="{parts[1]}" pos="{parts[2]}">{parts[0]}</instance>'
            if len(parts := word.split("/")) == 3
            else f'<wf lemma={quoteattr(word)} pos="X">{word}</wf>'
            for place, word in enumerate(sentence.split())
        ]
        texts.append(f'<text id="d{number}"><sentence id="s">{"".join(words)}</sentence></text>')
    return f'<corpus lang="en">{"".join(texts)}</corpus>'
