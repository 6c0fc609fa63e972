"""Princeton's database files, as wndb(5WN) and senseidx(5WN) describe them."""

import re
from collections.abc import Iterator, Mapping, Sequence

from topicsig.errors import InputError
from topicsig.language.classes import CLASSES, class_of
from topicsig.lexicon.wordnet.records import PRINCETON_3_0, IrregularForm, Synset, WordNet, WordSense

FILE_NAME = re.compile(r"(?:data|index)\.(?:noun|verb|adj|adv)|(?:noun|verb|adj|adv)\.exc|index\.sense|cntlist\.rev")
SYNSET_LINE = re.compile(r"\d{8} \d\d [nvasr] [0-9a-f]{2} [^|]*\|")
_VERSION = re.compile(r"WordNet (\d[\d.]*) Copyright|(Open English Word[Nn]et \d+)")
_PARTS = "noun", "verb", "adj", "adv"
_TYPE_NUMBERS = {"n": 1, "v": 2, "a": 3, "r": 4, "s": 5}
_RELATIONS = {
    "@": "hypernym", "@i": "instance_hypernym", "~": "hyponym", "~i": "instance_hyponym", "!": "antonym",
    "#m": "holo_member", "#s": "holo_substance", "#p": "holo_part", "%m": "mero_member", "%s": "mero_substance",
    "%p": "mero_part", "=": "attribute", "+": "derivation", "*": "entails", ">": "causes", "^": "also", "$": "similar",
    "&": "similar", "<": "participle", "\\": "pertainym", ";c": "domain_topic", "-c": "has_domain_topic",
    ";r": "domain_region", "-r": "has_domain_region", ";u": "exemplifies", "-u": "is_exemplified_by",
}  # fmt: skip


def _synset_id(offset: str, kind: str) -> str:
    return f"{offset}-{kind.replace('s', 'a')}"


def _records(text: str) -> Iterator[list[str]]:
    """The lines of the licence start with spaces."""
    return (line.split() for line in text.splitlines() if line[:1].strip())


def _version(files: Mapping[str, str]) -> tuple[str, str]:
    """And the licence. A file with no header is taken to be of 3.0."""
    headers = {name: re.findall(r"(?m)^  \d+ (.*?)\s*$", text[:6000]) for name, text in files.items()}
    versions = {
        found[2] or f"Princeton WordNet {found[1]}": name
        for name, lines in headers.items()
        for found in list(_VERSION.finditer(" ".join(lines)))[:1]
    }
    if len(versions) > 1:
        listed = " and ".join(f"{name} is of {version}" for version, name in versions.items())
        raise InputError(f"has files of different versions: {listed}. Import one version alone.")
    return next(iter(versions), PRINCETON_3_0), max(map("\n".join, headers.values()), key=len)


def _parse(line: str) -> tuple[Synset, list[tuple[str, str, list[int]]], bool]:
    """The synset; for each lemma its name in a key, the key's numbers and its frames; and whether it is a satellite."""
    head, _, gloss = line.partition("|")
    offset, file_number, kind, count, *fields = head.split()
    end = 2 * int(count, 16)
    words, pointers = fields[:end], fields[end + 1 : end + 1 + 4 * int(fields[end])]
    frames = fields[end + 2 + len(pointers) :]
    lemmas = [re.sub(r"\((a|p|ip)\)$", "", word) for word in words[::2]]
    definition, *rest = re.split(r'[;:,] *(?=")', gloss.strip(), maxsplit=1)
    synset = Synset(
        _synset_id(offset, kind),
        [lemma.replace("_", " ") for lemma in lemmas],
        definition.strip(" ;"),
        re.findall(r'"([^"]+)"?', rest[0]) if rest else [],
        [_RELATIONS.get(symbol, "other") for symbol in pointers[::4]],
        list(map(_synset_id, pointers[1::4], pointers[2::4], strict=True)),
    )
    members = [
        (
            lemma.lower(),
            f"{_TYPE_NUMBERS[kind]}:{file_number}:{int(own, 16):02}",
            [int(frame) for frame, word in zip(frames[1::3], frames[2::3], strict=True) if int(word, 16) in (0, n)],
        )
        for n, (lemma, own) in enumerate(zip(lemmas, words[1::2], strict=True), 1)
    ]
    return synset, members, kind == "s"


def _senses(
    parsed: Sequence[tuple[Synset, list[tuple[str, str, list[int]]], bool]], files: Mapping[str, str]
) -> Iterator[WordSense]:
    ranks = {
        (lemma, _synset_id(offset, kind)): rank
        for part in _PARTS
        for lemma, kind, count, *rest in _records(files.get(f"index.{part}", ""))
        for rank, offset in enumerate(rest[-int(count) :], 1)
    }
    counted = _records(files.get("index.sense") or files.get("cntlist.rev", ""))
    counts = {re.sub(r"\(\w+\)", "", key): int(count) for key, *_, count in counted if count != "0"}
    heads = {synset.id: f"{members[0][0]}:{members[0][1][-2:]}" for synset, members, _ in parsed}
    for synset, members, is_satellite in parsed:
        head = heads.get(synset.targets[synset.relations.index("similar")], ":") if is_satellite else ":"
        # Where a synset has a lemma twice, as in "earth, Earth", the first is the sense.
        for name, numbers, frames in {member[0]: member for member in reversed(members)}.values():
            key, rank = f"{name}%{numbers}:{head}", ranks.get((name, synset.id), 0)
            yield WordSense(
                key,
                name.replace("_", " "),
                CLASSES[class_of(synset.id[-1])],
                synset.id,
                rank,
                counts.get(key, 0),
                frames,
            )


def read(files: Mapping[str, str]) -> WordNet:
    """From the files' texts by name. Only a data file is needed."""
    version, licence = _version(files)
    try:
        lines = (line for part in _PARTS for line in files.get(f"data.{part}", "").splitlines())
        parsed = [_parse(line) for line in lines if line[:1].strip()]
        senses = list(_senses(parsed, files))
    except (ValueError, LookupError) as error:
        raise InputError("is damaged or cut short: a line is not in WordNet's format. Get a new copy.") from error
    forms = [
        IrregularForm(form.replace("_", " "), CLASSES[class_of(part)], lemma.replace("_", " "))
        for part in _PARTS
        for form, *lemmas in _records(files.get(f"{part}.exc", ""))
        for lemma in lemmas
    ]
    return WordNet(version, licence, [synset for synset, _, _ in parsed], senses, list(dict.fromkeys(forms)))
