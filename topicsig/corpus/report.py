"""What an ingest took and skipped."""

from operator import add
from typing import NamedTuple


class IngestReport(NamedTuple):
    documents: int = 0
    passages: int = 0
    skipped: int = 0  # documents with no Chinese, bad records, and files that hold no text
    unchanged: int = 0  # files that the corpus held already
    garbled: int = 0  # passages left out

    def plus(self, other: IngestReport) -> IngestReport:
        return IngestReport(*map(add, self, other, strict=True))
