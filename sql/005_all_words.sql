INSERT INTO counters VALUES ('wordnet', 0), ('tables', 0), ('domain', 0);

-- One English wordnet, or none.
CREATE TABLE wordnet (version text PRIMARY KEY, licence text NOT NULL, language text NOT NULL);

CREATE TABLE synsets (
    id text PRIMARY KEY,  -- its offset and part of speech
    lemmas text[] NOT NULL,
    gloss text NOT NULL,
    usages text[] NOT NULL,  -- its examples
    relations text[] NOT NULL,
    targets text[] NOT NULL  -- the synset at the other end of each
);

CREATE TABLE word_senses (
    sense_key text PRIMARY KEY,
    lemma text NOT NULL,
    pos text NOT NULL,
    synset text NOT NULL,
    rank integer NOT NULL,  -- from 1
    count integer NOT NULL,  -- in SemCor
    frames integer[] NOT NULL
);
CREATE INDEX word_senses_by_lemma ON word_senses (lemma);

CREATE TABLE irregular_forms (form text NOT NULL, pos text NOT NULL, lemma text NOT NULL);

-- The shared table of vectors. An older one keeps its lemmas for as long as a model uses them.
CREATE TABLE shared_tables (
    revision bigint PRIMARY KEY,
    format integer NOT NULL,
    space bigint NOT NULL,  -- the revision of the concept space
    wordnet bigint NOT NULL,  -- the 'wordnet' counter
    card text NOT NULL  -- JSON: what it was made from
);

-- The newest one's vectors, to read.
CREATE TABLE lemma_vectors (
    language text NOT NULL,
    lemma text NOT NULL,
    vector real[] NOT NULL,
    PRIMARY KEY (language, lemma)
);
CREATE TABLE synset_vectors (synset text PRIMARY KEY, translations text[] NOT NULL, vector real[] NOT NULL);

-- All of it as .npy files in parts, which is what tagging loads.
CREATE TABLE table_arrays (
    revision bigint NOT NULL REFERENCES shared_tables ON DELETE CASCADE,
    name text NOT NULL,
    part integer NOT NULL,  -- from 0
    data bytea NOT NULL,
    PRIMARY KEY (revision, name, part)
);

-- What `train --all --adapt` adds to the scores of senses.
CREATE TABLE domain_priors (sense_key text PRIMARY KEY, shift double precision NOT NULL);

ALTER TABLE models ADD shared_table bigint;  -- whose lemmas its sense vectors are multiplied by, if any
ALTER TABLE model_senses ADD translations text[] NOT NULL DEFAULT '{}';
UPDATE model_senses SET translations = coalesce(
    (SELECT s.translations FROM senses s JOIN models m ON m.word = s.word
     WHERE m.id = model AND s.sense = model_senses.sense),
    translations);

-- An encoder's vectors for the synsets that it has met, and two rows for its centres.
CREATE TABLE synset_encoder (identity text PRIMARY KEY);  -- JSON: by role, a name, a revision and a hash of weights
CREATE TABLE encoded_synsets (synset text PRIMARY KEY, vector real[] NOT NULL);
