"""WN-LMF, the Global WordNet Association's XML, in which the Open English WordNet ships."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, cast
from xml.etree import ElementTree

from topicsig.errors import InputError
from topicsig.files.text import TextFile
from topicsig.language.classes import CLASSES, OTHER, class_of
from topicsig.language.cleaning import visible
from topicsig.lexicon.wordnet.records import IrregularForm, Synset, WordNet, WordSense

# The Open Multilingual Wordnet's copies of Princeton's, and its Chinese wordnet, which has the synsets of 3.0.
_PRINCETON = {"omw-en": "3.0", "omw-en30": "3.0", "omw-en31": "3.1", "pwn": "3.0", "omw-cmn": "3.0"}


def recognise(file: TextFile) -> bool:
    return b"<LexicalResource" in file.sample[:3000]


def _elements(file: TextFile) -> Iterator[Any]:
    """The lexicon as it starts, and each entry and synset as it ends."""
    if "<!ENTITY" in file.head:
        raise InputError("declares XML entities, which WN-LMF does not. Remove them.")
    parser: ElementTree.XMLPullParser[ElementTree.Element] = ElementTree.XMLPullParser(["start", "end"])
    try:
        for chunk in file.chunks():
            parser.feed(chunk)
            for event, element in cast(Iterator[tuple[str, ElementTree.Element]], parser.read_events()):
                if (event, element.tag) in (("start", "Lexicon"), ("end", "LexicalEntry"), ("end", "Synset")):
                    yield element
                    element.clear()
        parser.close()
    except ElementTree.ParseError as error:
        raise InputError(f"is damaged or cut short ({error}). Get a new copy.") from error


def _synset_id(name: str) -> str:
    return re.sub(r"^.*-(\d{8})-([nvars])$", lambda found: f"{found[1]}-{found[2].replace('s', 'a')}", name)


def _key(sense: Any, lemma: str) -> str:
    """It is given outright, or in the id as `oewn-crane__1.05.00..`."""
    given = next((value for name, value in sense.items() if name.endswith("identifier")), "")
    _, marked, rest = sense.get("id").rpartition("__")
    if "%" in given or not marked:
        return str(given or sense.get("id"))
    return f"{lemma.replace(' ', '_')}%{rest.replace('.', ':').replace('-sp-', '_').replace('-ap-', chr(39))}"


def read(file: TextFile) -> WordNet:
    lexicons: list[dict[str, str]] = []
    synsets, senses, forms = [], [], []
    members: dict[str, list[tuple[str, str]]] = {}  # each synset's entries and lemmas
    synset_of: dict[str, str] = {}  # by a sense's id
    links: dict[str, list[tuple[str, str]]] = {}  # of each synset's senses
    ranks: Counter[tuple[str, str]] = Counter()
    try:
        for element in _elements(file):
            if element.tag == "Lexicon":
                lexicons.append(dict(element.attrib))
            elif element.tag == "LexicalEntry":
                written = visible(element.find("Lemma").attrib["writtenForm"])
                pos = class_of(element.find("Lemma").attrib["partOfSpeech"])
                lemma = written.lower()
                forms += [
                    IrregularForm(form.attrib["writtenForm"].lower(), CLASSES[pos], lemma)
                    for form in element.iter("Form")
                ]
                for sense in element.iter("Sense") if pos != OTHER else ():
                    synset = synset_of[sense.attrib["id"]] = _synset_id(sense.attrib["synset"])
                    members.setdefault(synset, []).append((element.get("id"), written))
                    links.setdefault(synset, []).extend(
                        (r.attrib["relType"], r.attrib["target"]) for r in sense.iter("SenseRelation")
                    )
                    ranks[lemma, CLASSES[pos]] += 1
                    count = int(sense.findtext("Count") or 0)
                    senses.append(
                        WordSense(_key(sense, lemma), lemma, CLASSES[pos], synset, ranks[lemma, CLASSES[pos]], count)
                    )
            elif (name := _synset_id(element.attrib["id"])) in members:
                order = element.get("members", "").split()
                lemmas = sorted(
                    members[name], key=lambda each: order.index(each[0]) if each[0] in order else len(order)
                )
                related = [
                    (r.attrib["relType"], _synset_id(r.attrib["target"])) for r in element.iter("SynsetRelation")
                ]
                related += [(kind, synset_of[target]) for kind, target in links[name] if target in synset_of]
                examples = [visible(example.text or "").strip('"') for example in element.iter("Example")]
                gloss, kinds = visible(element.findtext("Definition") or ""), [kind for kind, _ in related]
                synsets.append(
                    Synset(name, [lemma for _, lemma in lemmas], gloss, examples, kinds, [to for _, to in related])
                )
        [lexicon] = lexicons
    except KeyError, AttributeError, ValueError:
        raise InputError("is not WN-LMF with one lexicon, and with all the attributes that it needs.") from None
    copied = _PRINCETON.get(lexicon.get("id", ""))
    version = f"Princeton WordNet {copied}" if copied else f"{lexicon.get('label')} {lexicon.get('version')}"
    return WordNet(version, lexicon.get("license", ""), synsets, senses, list(dict.fromkeys(forms)))
