"""The one place where a file's new passages take the place of its old ones.

The new source is whole in the index, and still hidden, when it comes here. It is checked against what it would
replace, and against what the corpus holds already. Then one transaction shows it and hides the old.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from operator import eq
from typing import NamedTuple

from topicsig.corpus.passages import OPENING, fingerprint, opening
from topicsig.corpus.storage import Corpora, Corpus, File, Source
from topicsig.index import Index

# The share of a file's Chinese that a doubtful new version must keep.
_KEPT_DESPITE_FAULTS = 1.0
_KEPT_WITH_OTHER_OPTIONS = 0.9  # the right format leaves out labels and markup that a wrong one took as text
_KEPT_BY_A_WEB_PAGE = 0.5
_RENAMED_CANDIDATES = 3  # of the vanished files that start like a new one, the newest


class Version(NamedTuple):
    """A file as it has just been read."""

    file: File
    source: Source
    is_web_page: bool = False


class Verdicts(NamedTuple):
    shown: set[Source]  # new sources that are now searchable
    unchanged: int  # files whose passages the corpus held already
    problems: list[str]


def _has_better_fields(new: Source, twin: Source, own: int) -> bool:
    """Whether it should take the place of a source with the same text. `own` is the id of its file's last source."""
    return new.fields_hash != twin.fields_hash and (twin.id == own or not twin.fields_hash)


class Swap:
    def __init__(
        self, corpora: Corpora, index: Index, corpus: Corpus, lost: Mapping[int, Source], replace: bool
    ) -> None:
        """`lost` has the sources that the index no longer holds whole. With `replace`, no new version is refused."""
        self._corpora, self._index, self._corpus, self._lost, self._replace = corpora, index, corpus, lost, replace
        self.stored = corpora.files(corpus)  # at the start
        self._twins: dict[int, int] = {}  # a source that was not needed, and the one that stands for it

    def __call__(self, versions: Sequence[Version], running: Iterable[int]) -> Verdicts:
        """`running` has the ids of the sources that this ingest is still reading."""
        corpora, corpus = self._corpora, self._corpus
        with corpora.database.transaction(write=True):
            before = {
                file.path: (file, n) for file, n in corpora.files(corpus, (v.file.path for v in versions)).items()
            }
            ids = [self._twins.get(version.source.id, version.source.id) for version in versions]
            sources = corpora.sources(corpus, [*ids, *(number for _, number in before.values())])
            new = [self._described(source) for source in sources.values() if source.state == "loading"]
            twins = (self._described(s) for s in corpora.possible_twins(corpus, new) if s.id not in self._lost)
            by_fingerprint = {source.fingerprint: source for source in twins if source.passages}

            links: dict[str, tuple[File, int]] = {}
            moved: list[str] = []
            shown, unchanged, problems = set(), 0, []
            for version, number in zip(versions, ids, strict=True):
                file, source = version.file, sources.get(number)
                if source is None:
                    problems.append(f"{file.path}: another ingest has replaced it meanwhile. Run this one again.")
                    continue
                old_file, old_id = before.get(file.path, (file, number))
                if cause := self._loss(version, source, old_file, sources[old_id]):
                    problems.append(
                        f"{file.path}: {cause}, so its {sources[old_id].passages:,} earlier passages stay. "
                        "To take it as it is now, add --replace."
                    )
                    continue
                replaces_twin = False
                if source.state == "loading" and source.passages:
                    twin = by_fingerprint.setdefault(source.fingerprint, source)
                    if replaces_twin := _has_better_fields(source, twin, old_id):
                        moved += self._take_over(twin.id, source.id, links)
                        twin = by_fingerprint[source.fingerprint] = source
                    elif sources[old_id].is_outdated and old_file.digest == file.digest:
                        moved += self._take_over(old_id, twin.id, links)
                    source, self._twins[number] = twin, twin.id
                is_new = source.id == version.source.id and version.source.state == "loading"
                if is_new and version.source not in shown and (source.fields_hash or not replaces_twin):
                    shown.add(version.source)
                    links |= {each.path: (each, source.id) for each in self._mended(source) if each.path not in links}
                    moved += self._extended(source)
                else:
                    unchanged += 1
                links[file.path] = file, source.id
                moved += self._vanished.pop(source.id, ())
            corpora.link(corpus, dict(links.values()), moved, (source.id for source in new))
            corpora.abandon_older(corpus, new, running)
        return Verdicts(shown, unchanged, problems)

    def _take_over(self, old: int, new: int, links: dict[str, tuple[File, int]]) -> list[str]:
        """Give the new source all the files of the old. Returns those of their paths that are no longer on disk."""
        links |= {file.path: (file, new) for file in self._corpora.files_of(old) if file.path not in links}
        links |= {path: (file, new) for path, (file, source) in links.items() if source == old}
        self._twins |= {number: new for number, twin in self._twins.items() if twin == old} | {old: new}
        for path in (gone := self._vanished.pop(old, [])):
            links.pop(path, None)
        return gone

    def _texts(self, source: Source) -> Iterator[str]:
        return (passage.words for passage in self._index.read(self._corpus.index_name, source.id))

    def _described(self, source: Source) -> Source:
        """With its fingerprint and opening, which a source from a store of format 2 lacks."""
        if source.fingerprint is None:
            source.fingerprint = fingerprint(self._index.read(self._corpus.index_name, source.id))
            source.opening = opening(next(self._texts(source), ""))
            self._corpora.save([source], source.state)
        return source

    def _chinese(self, source: Source) -> int:
        """Its characters that stand in dictionary words. A wrong encoding gives Chinese characters, but few words."""
        words = chain.from_iterable(map(str.split, self._texts(source)))
        return sum(len(word) for word in words if len(word) > 1 and not word.isascii())

    def _loss(self, version: Version, new: Source, old_file: File, old: Source) -> str | None:
        """Why the new version must not replace the old. A sound file that its owner has shortened may."""
        if self._replace or new is old or not old.passages:
            return None
        if not new.passages:
            return "gives no Chinese text now"
        if version.file.options != old_file.options:
            cause, least = "gives less Chinese with these options", _KEPT_WITH_OTHER_OPTIONS
        elif new.passages > old.passages:
            return None
        elif new.faults > old.faults:
            cause, least = "is damaged and shorter than it was", _KEPT_DESPITE_FAULTS
        elif version.is_web_page:
            cause, least = "is now a much shorter web page, such as a failed download leaves", _KEPT_BY_A_WEB_PAGE
        else:
            return None
        return cause if self._chinese(new) < least * self._chinese(old) else None

    @cached_property
    def _lost_files(self) -> dict[int | str | None, list[File]]:
        """The files of the lost sources, by those sources' digests and fingerprints."""
        found: dict[int | str | None, list[File]] = {}
        for file, number in self.stored.items():
            if source := self._lost.get(number):
                found.setdefault(source.fingerprint or source.digest, []).append(file)
        return found

    def _mended(self, source: Source) -> list[File]:
        """The files whose lost passages this source has. One copy is enough to mend all."""
        files = [*self._lost_files.pop(source.fingerprint, ()), *self._lost_files.pop(source.digest, ())]
        return (
            [file for file in self._corpora.files(self._corpus, [f.path for f in files]) if file in files]
            if files
            else []
        )

    @cached_property
    def _vanished(self) -> dict[int, list[str]]:
        """Each source's paths that are no longer on disk. Where its text turns up elsewhere, they were renamed."""
        absent = {origin for origin in {f.origin for f in self.stored} if origin and not os.path.lexists(origin)}
        found: dict[int, list[str]] = {}
        for file, source in self.stored.items():
            if file.origin in absent:
                found.setdefault(source, []).append(file.path)
        return found

    @cached_property
    def _vanished_by_opening(self) -> dict[str | None, list[Source]]:
        found: dict[str | None, list[Source]] = {}
        for source in self._corpora.sources(self._corpus, self._vanished).values():
            if source.passages and source.id not in self._lost:
                found.setdefault(self._described(source).opening, []).append(source)
        return found

    def _extended(self, new: Source) -> list[str]:
        """The vanished paths whose whole text the new source starts with: they were renamed, and then added to."""
        if not self._vanished_by_opening:
            return []

        def characters(source: Source) -> Iterator[str]:
            return chain.from_iterable(text.replace(" ", "") for text in self._texts(source))

        starts = {(new.opening or "")[:length] for length in range(1, OPENING + 1)}
        alike = (old for start in starts for old in self._vanished_by_opening.get(start, [])[-_RENAMED_CANDIDATES:])
        return [
            path
            for old in alike
            if old.id in self._vanished and all(map(eq, characters(old), chain(characters(new), [None]), strict=False))
            for path in self._vanished.pop(old.id)
        ]
