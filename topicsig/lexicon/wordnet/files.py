"""Finding a wordnet in a file, an archive or a folder."""

from pathlib import Path, PurePath
from typing import IO

from topicsig.errors import InputError
from topicsig.files.archives import members
from topicsig.files.text import TextFile
from topicsig.lexicon.wordnet import lmf, princeton
from topicsig.lexicon.wordnet.records import WordNet


def _text(name: str, content: IO[bytes]) -> str:
    return TextFile(name, content, "utf-8", errors="replace").read()


def _from_princeton(found: dict[str, str]) -> WordNet | None:
    folders = sorted({str(PurePath(name).parent) for name in found if PurePath(name).name.startswith("data.")})
    if len(folders) > 1:
        raise InputError(f"holds several wordnets: {', '.join(folders)}. Name one of them.")
    own = {PurePath(name).name: text for name, text in found.items() if str(PurePath(name).parent) in folders}
    return princeton.read(own) if own else None


def in_folder(folder: Path) -> WordNet:
    found = {}
    for path in [*folder.iterdir(), *folder.glob("*/*")]:
        if princeton.FILE_NAME.fullmatch(path.name):
            with path.open("rb") as content:
                found[str(path)] = _text(path.name, content)
    if not (wordnet := _from_princeton(found)):
        raise InputError("is a folder with no data.noun in it. Name WordNet's folder, or a dictionary's file.")
    return wordnet


def in_file(name: str, binary: IO[bytes]) -> WordNet | None:
    """None for any other kind of file."""
    found = {}
    for member, content in members(name, binary):
        file = TextFile(member, content, "utf-8")
        if lmf.recognise(file):
            return lmf.read(file)
        if member != name and princeton.FILE_NAME.fullmatch(PurePath(member).name):
            found[member] = _text(member, content)
        elif member == name and any(map(princeton.SYNSET_LINE.match, file.first_lines)):
            found["data.noun"] = _text(member, content)
    return _from_princeton(found)
