-- Files with different bytes share a source when they give the same passages, so each keeps its own digest.
ALTER TABLE files ADD digest text NOT NULL DEFAULT '';  -- of its bytes and options
UPDATE files SET digest = (SELECT digest FROM sources WHERE id = source);
DROP INDEX sources_by_digest;
CREATE UNIQUE INDEX loading_sources ON sources (corpus, digest) WHERE state = 'loading';

ALTER TABLE sources ADD faults bigint NOT NULL DEFAULT 0;  -- bad records and garbled passages
ALTER TABLE sources ADD fingerprint bigint;  -- a hash of its passages; NULL until it is worked out from the index
ALTER TABLE sources ADD opening text;  -- how its first passage starts; NULL likewise
-- Ingests that may still write its passages. While there is one, a stale source keeps its row, which hides them.
ALTER TABLE sources ADD writers integer NOT NULL DEFAULT 0;
CREATE INDEX sources_by_fingerprint ON sources (fingerprint);

-- Each word's senses before their last change.
CREATE TABLE previous_senses (
    word text NOT NULL,
    sense text NOT NULL,
    position integer NOT NULL,
    translations text[] NOT NULL,
    gloss text NOT NULL,
    hints text[] NOT NULL,
    prior double precision,
    synset text NOT NULL,
    proposed integer NOT NULL,
    PRIMARY KEY (word, sense)
);

-- The labelled examples that `learn` has been given.
INSERT INTO counters VALUES ('labels', 0);
CREATE TABLE labels (
    id bigint PRIMARY KEY,
    word text NOT NULL,
    before text NOT NULL,
    form text NOT NULL,  -- the occurrence, between those two
    after text NOT NULL,
    senses text[] NOT NULL,  -- all that are right
    name text NOT NULL,  -- its id in its file
    -- The file's own words and tags, if it has them, and the occurrence's place among them.
    tokens text[] NOT NULL,
    tags text[] NOT NULL,
    token integer NOT NULL,
    earlier text[]  -- its senses before the last change to the word's
);
CREATE INDEX labels_grouped ON labels (word);

-- The corpus of each of a sense's examples. NULL where it was not recorded.
ALTER TABLE model_senses ADD example_corpora text[];
