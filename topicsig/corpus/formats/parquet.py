"""Parquet, as Hugging Face ships data sets. Only the text's column and the small ones are read."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import Any

from topicsig.corpus.documents import Item, is_text_field
from topicsig.corpus.records import Records, fields_named, from_records
from topicsig.errors import InputError
from topicsig.files import limits
from topicsig.files.streams import Allowance
from topicsig.files.text import TextFile

_LIST = re.compile(r"\.(?:list|bag)\.(?:element|item|array)\b")
_SMALL = 3 * limits.FIELD_CHARACTERS  # bytes a row


def recognise(file: TextFile) -> bool:
    return file.sample.startswith(b"PAR1")


def _columns(table: Any, field: str | None) -> list[str]:
    """Those that may be the text or a field. Vectors, pictures and other long texts are left on the disk."""
    sizes, described = Counter[str](), table.metadata
    for group in map(described.row_group, range(described.num_row_groups)):
        sizes.update({c.path_in_schema: c.total_uncompressed_size for c in map(group.column, range(group.num_columns))})
    leaves = {_LIST.sub("", column.path): column for column in map(table.schema.column, range(described.num_columns))}
    strings = [name for name, column in leaves.items() if column.logical_type.type == "STRING"]
    usual = [
        name for name in strings if is_text_field(name) and sizes[leaves[name].path] > _SMALL / 10 * described.num_rows
    ]
    texts = (fields_named(field, strings) if field else usual) or strings

    def is_small(name: str, column: Any) -> bool:
        is_single = column.max_repetition_level == 0 and column.physical_type != "BYTE_ARRAY"
        return (is_single or name in strings) and sizes[column.path] <= _SMALL * described.num_rows

    return [column.path for name, column in leaves.items() if name in texts or is_small(name, column)]


def records(file: TextFile, field: str | None) -> Records:
    import pyarrow
    import pyarrow.parquet

    with file.seekable() as binary:
        allowance, numbers = Allowance(binary.seek(0, io.SEEK_END)), count(1)
        try:
            table = pyarrow.parquet.ParquetFile(binary, buffer_size=1 << 20, pre_buffer=False)
            for batch in table.iter_batches(batch_size=64, columns=_columns(table, field), use_threads=False):
                allowance.spend(batch.nbytes)
                yield from ((f"row {next(numbers)}", record) for record in batch.to_pylist())
        except (pyarrow.ArrowException, ValueError) as error:
            raise InputError(f"is not sound Parquet ({' '.join(str(error).split())}). Get a new copy.") from error


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    return from_records(records(file, field), field)
