"""The concept space in the store, built again when the corpora have changed enough to matter."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from topicsig.corpus.storage import Corpora
from topicsig.index import KEYS, Index
from topicsig.lexicon.storage import Lexicon
from topicsig.progress import Progress
from topicsig.store import Database

if TYPE_CHECKING:  # it brings in scipy, which asking for the revision does not need
    from topicsig.signatures.translation import BilingualSpace

TOLERATED_CHANGE = 0.1
_ALWAYS_REBUILT = 20_000  # passages: a second's work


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


def load_space(database: Database) -> BilingualSpace:
    from topicsig.signatures.packing import unpack

    return unpack(database.query("SELECT name, part, data FROM space_arrays"))


def _reported[Item](items: Iterable[Item], task: str, total: int, progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items):
        if done % 20_000 == 0:
            progress.advance(task, done, total)
        yield item
    progress.advance(task, total, total)


def sample(corpora: Corpora, index: Index, most: int) -> Iterable[tuple[int, str]]:
    """About so many passages, chosen by key, or all."""
    with corpora.database.transaction():
        total, scope = sum(corpora.sizes().values()), corpora.scope(corpora.select())
    return index.scan(scope, KEYS * min(total, most) // total) if total else ()


def rebuild_space(database: Database, corpora: Corpora, index: Index, lexicon: Lexicon, progress: Progress) -> int:
    """Returns the new revision. A large corpus is sampled by key."""
    from topicsig.signatures import space
    from topicsig.signatures.packing import pack
    from topicsig.signatures.translation import BilingualSpace

    with database.transaction():
        sizes, lexicon_revision = corpora.sizes(), lexicon.revision
        passages = sample(corpora, index, space.MOST_PASSAGES)
    built, neighbours = space.build_space(
        _reported(passages, "Concept space: passages", min(sum(sizes.values()), space.MOST_PASSAGES), progress),
        lexicon.words(),
        lambda done, words: progress.advance("Concept space: words", done, words),
    )
    bilingual = BilingualSpace.join(built, lexicon.concepts())
    with database.transaction(write=True):
        [revision] = database.take_ids("space")
        for table in "space", "space_concepts", "space_arrays":
            database.query(f"DELETE FROM {table}")
        database.insert("space", [(revision, lexicon_revision, built.sentences, list(sizes), list(sizes.values()))])
        rows = zip(built.words, built.frequencies.tolist(), neighbours, built.vectors, strict=True)
        database.insert(
            "space_concepts", ((n, word, count, *near, vector) for n, (word, count, near, vector) in enumerate(rows))
        )
        database.insert("space_arrays", pack(bilingual))
    return revision
