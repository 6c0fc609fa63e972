-- These are NULL for a source that was read before documents had fields. `ingest` reads its file again.
ALTER TABLE sources ADD words bigint;  -- worked out from the index when it is needed
ALTER TABLE sources ADD fields_hash bigint;  -- of its documents' fields: 0 if they have none
ALTER TABLE sources ADD field_kinds text[];  -- each field's name, a tab, and a letter for a kind of value that it has

-- A half-read file starts again, since its documents may now be read otherwise.
UPDATE sources SET state = 'stale' WHERE state = 'loading';
