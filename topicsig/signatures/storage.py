"""The concept space in the store, built again when the corpora have changed enough to matter."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from topicsig.corpus.storage import Corpora
from topicsig.index import KEYS, Index
from topicsig.lexicon.storage import Lexicon
from topicsig.progress import Progress
from topicsig.signatures import space
from topicsig.signatures.packing import pack, unpack
from topicsig.signatures.space import build_space
from topicsig.signatures.translation import BilingualSpace
from topicsig.store import Database

TOLERATED_CHANGE = 0.1
_ALWAYS_REBUILT = 20_000  # passages: a second's work
Item = TypeVar("Item")


def current_revision(database: Database, corpora: Corpora, lexicon: Lexicon) -> int | None:
    """The stored space's revision, if it still stands for the corpora and the lexicon."""
    with database.transaction():
        rows = database.query("SELECT revision, lexicon, sources, source_passages FROM space")
        if not rows or rows[0][1] != lexicon.revision:
            return None
        now = corpora.sizes()
    then = dict(zip(rows[0][2], rows[0][3], strict=True))
    changed, total = sum(size for _, size in then.items() ^ now.items()), sum(now.values())
    return rows[0][0] if changed <= (TOLERATED_CHANGE * total if total > _ALWAYS_REBUILT else 0) else None


def load_bridge(database: Database) -> BilingualSpace:
    return unpack(database.query("SELECT name, part, data FROM space_arrays"))


def _reported(items: Iterable[Item], task: str, total: int, progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items):
        if done % 20_000 == 0:
            progress.advance(task, done, total)
        yield item
    progress.advance(task, total, total)


def rebuild_space(database: Database, corpora: Corpora, index: Index, lexicon: Lexicon, progress: Progress) -> int:
    """Returns the new revision. A large corpus is sampled by key."""
    with database.transaction():
        sizes, scope, lexicon_revision = corpora.sizes(), corpora.scope(corpora.select()), lexicon.revision
    total = sum(sizes.values())
    sample = min(total, space.MOST_PASSAGES)
    passages = index.scan(scope, KEYS * sample // total) if total else ()
    built, neighbours = build_space(
        _reported(passages, "Concept space: passages", sample, progress),
        lexicon.words(),
        lambda done, words: progress.advance("Concept space: words", done, words),
    )
    bridge = BilingualSpace.join(built, lexicon.concepts())
    with database.transaction(write=True):
        [revision] = database.take_ids("space")
        for table in "space", "space_concepts", "space_arrays":
            database.query(f"DELETE FROM {table}")
        database.insert("space", [(revision, lexicon_revision, built.sentences, list(sizes), list(sizes.values()))])
        rows = zip(built.words, built.frequencies.tolist(), neighbours, built.vectors, strict=True)
        database.insert(
            "space_concepts", ((n, word, count, *near, vector) for n, (word, count, near, vector) in enumerate(rows))
        )
        database.insert("space_arrays", pack(bridge))
    return revision
