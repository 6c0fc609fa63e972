"""A bilingual space as named bytes. Joining a space to the lexicon takes far longer than loading the result."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import orjson
from scipy import sparse

from topicsig.signatures.space import Space
from topicsig.signatures.translation import BilingualSpace
from topicsig.support.arrays import Floats

_PART_BYTES = 1 << 22
_ONE = 32767  # a vector's cells are from -1 to 1, and are kept as 16-bit fractions


def pack(bilingual: BilingualSpace) -> Iterator[tuple[str, int, bytes]]:
    """Each array's name, with its parts by number."""
    space, matrix = bilingual.space, bilingual.matrix
    head = space.words, bilingual.lemmas, len(bilingual.observed), space.vectors.shape[1], space.sentences
    packed = {
        "head": orjson.dumps(head),
        "frequencies": space.frequencies.astype("<i8").tobytes(),
        "vectors": np.rint(space.vectors * _ONE).astype("<i2").tobytes(),
        "observed": np.rint(bilingual.observed * _ONE).astype("<i2").tobytes(),
        "weights": matrix.data.astype("<f4").tobytes(),
        "columns": matrix.indices.astype("<i4").tobytes(),
        "rows": matrix.indptr.astype("<i4").tobytes(),
    }
    for name, data in packed.items():
        for number, start in enumerate(range(0, len(data) or 1, _PART_BYTES)):
            yield name, number, data[start : start + _PART_BYTES]


def _vectors(parts: Sequence[bytes], shape: tuple[int, int]) -> Floats:
    cells = np.empty(shape[0] * shape[1], np.float32)
    for number, part in enumerate(parts):
        fractions = np.frombuffer(part, "<i2")
        np.multiply(fractions, np.float32(1 / _ONE), out=cells[number * _PART_BYTES // 2 :][: len(fractions)])
    return cells.reshape(shape)


def unpack(packed: Iterable[tuple[str, int, bytes]]) -> BilingualSpace:
    """What `pack` gave, in any order."""
    parts: dict[str, list[bytes]] = {}
    for name, _, data in sorted(packed):
        parts.setdefault(name, []).append(data)
    words, lemmas, observed, dimensions, sentences = orjson.loads(b"".join(parts["head"]))
    frequencies, weights, columns, rows = (
        np.frombuffer(bytearray().join(parts[name]), kind)
        for name, kind in (("frequencies", "<i8"), ("weights", "<f4"), ("columns", "<i4"), ("rows", "<i4"))
    )
    return BilingualSpace(
        Space(words, frequencies, _vectors(parts["vectors"], (len(words), dimensions)), sentences),
        _vectors(parts["observed"], (observed, dimensions)),
        lemmas,
        sparse.csr_array((weights, columns, rows), (len(lemmas), len(words))),
    )
