"""Parquet, as Hugging Face ships data sets."""

import io
from collections.abc import Iterator

from topicsig.corpus.documents import Item, Records, from_records
from topicsig.errors import InputError
from topicsig.files.streams import Allowance
from topicsig.files.text import TextFile


def recognise(file: TextFile) -> bool:
    return file.sample.startswith(b"PAR1")


def records(file: TextFile, field: str | None) -> Records:
    import pyarrow
    import pyarrow.parquet

    with file.seekable() as binary:
        allowance = Allowance(binary.seek(0, io.SEEK_END))
        try:
            table = pyarrow.parquet.ParquetFile(binary, buffer_size=1 << 20, pre_buffer=False)
            number = 0
            for batch in table.iter_batches(batch_size=64, use_threads=False):
                allowance.spend(batch.nbytes)
                for record in batch.to_pylist():
                    yield f"row {(number := number + 1)}", record
        except (pyarrow.ArrowException, ValueError) as error:
            raise InputError(f"is not sound Parquet ({' '.join(str(error).split())}). Get a new copy.") from error


def read(file: TextFile, field: str | None) -> Iterator[Item]:
    return from_records(records(file, field), field)
