"""Input past these is refused. docs/formats.md lists them."""

DOCUMENT_CHARACTERS = 16_000_000  # and so a line's, too
WHOLE_FILE_CHARACTERS = 256_000_000  # sense files, dictionaries and labelled data
ROWS = 2_000_000  # in any of those that has a record on each line
ARCHIVE_DEPTH = 3
ARCHIVE_MEMBERS = 2_000_000
EXPANSION = 200
FREE_EXPANSION_BYTES = 256_000_000  # the ratio counts only above this size
FIELDS = 50  # that a document keeps, and values of one field
FIELD_CHARACTERS = 300
