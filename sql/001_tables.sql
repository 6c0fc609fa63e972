-- Both databases run this file. SQLite keeps a real[] as a blob of little-endian float32, and any other array as JSON.

CREATE TABLE migrations (version integer PRIMARY KEY);

-- Ids that are never used twice, and revisions that tell a reader when to load again.
CREATE TABLE counters (name text PRIMARY KEY, value bigint NOT NULL);
INSERT INTO counters VALUES ('sources', 0), ('entries', 0), ('space', 0), ('models', 0);

CREATE TABLE corpora (
    name text PRIMARY KEY,
    index_name text NOT NULL UNIQUE,
    segmenter text NOT NULL
);

-- A source is the content of a file. Searches see its passages only while it is whole.
-- A replaced source is complete but belongs to no file. A stale one is being deleted.
CREATE TABLE sources (
    id bigint PRIMARY KEY,
    corpus text NOT NULL REFERENCES corpora ON DELETE CASCADE,
    digest text NOT NULL,
    path text NOT NULL,
    state text NOT NULL CHECK (state IN ('loading', 'whole', 'replaced', 'stale')),
    pieces bigint NOT NULL DEFAULT 0,  -- how far an interrupted ingest came
    documents bigint NOT NULL DEFAULT 0,
    passages bigint NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX sources_by_digest ON sources (corpus, digest) WHERE state <> 'stale';
CREATE INDEX unfinished_sources ON sources (corpus) WHERE state <> 'whole';

-- Copies of one file share a source.
CREATE TABLE files (
    corpus text NOT NULL REFERENCES corpora ON DELETE CASCADE,
    path text NOT NULL,
    origin text NOT NULL,  -- the file on disk: the archive, for one of its members
    options text NOT NULL,  -- JSON: how it was read
    source bigint NOT NULL REFERENCES sources ON DELETE CASCADE,
    PRIMARY KEY (corpus, path)
);
CREATE INDEX files_by_source ON files (source);

CREATE TABLE entries (
    id bigint PRIMARY KEY,
    dictionary text NOT NULL,
    word text NOT NULL,  -- normalised, as in the index
    traditional text NOT NULL,
    pinyin text NOT NULL,
    glosses text[] NOT NULL,
    synset text NOT NULL
);
CREATE INDEX entries_grouped ON entries (word);
CREATE INDEX entries_by_synset ON entries (synset) WHERE synset <> '';

-- The entries whose glosses hold an English lemma.
CREATE TABLE english_index (
    english text NOT NULL,
    dictionary text NOT NULL,
    entries bigint[] NOT NULL,
    PRIMARY KEY (english, dictionary)
);

-- A concept is a Chinese word seen as the set of its English translations.
CREATE TABLE concepts (
    word text PRIMARY KEY,
    tag text NOT NULL,
    label text NOT NULL,  -- its translations as the dictionary words them
    english text[] NOT NULL,
    weights real[] NOT NULL
);

CREATE TABLE space (
    revision bigint PRIMARY KEY,
    lexicon bigint NOT NULL,  -- the 'entries' counter when it was built
    sentences bigint NOT NULL,  -- how many were counted
    sources bigint[] NOT NULL,
    source_passages bigint[] NOT NULL
);

CREATE TABLE space_concepts (
    position integer PRIMARY KEY,  -- from 0, most frequent first
    word text NOT NULL,
    sentences integer NOT NULL,
    neighbours integer[] NOT NULL,  -- positions, strongest first
    counts integer[] NOT NULL,  -- sentences shared with each neighbour
    vector real[] NOT NULL
);

CREATE TABLE senses (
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

-- Every method ends as weights on named features, so that tagging needs nothing but these two tables.
CREATE TABLE models (
    id bigint PRIMARY KEY,  -- a newer model has a higher id
    word text NOT NULL,
    method text NOT NULL,
    labelled integer NOT NULL,
    inventory text NOT NULL,  -- a hash of the senses that it was trained for; empty if labelled
    settings text NOT NULL,  -- JSON
    features text[] NOT NULL,
    UNIQUE (word, method, labelled)
);

CREATE TABLE model_senses (
    model bigint NOT NULL REFERENCES models ON DELETE CASCADE,
    position integer NOT NULL,
    sense text NOT NULL,
    synset text NOT NULL,
    bias double precision NOT NULL,
    weights real[] NOT NULL,  -- one for each of models.features
    vector real[] NOT NULL,  -- the sense vector
    contexts integer NOT NULL,
    -- The topic signature, strongest first.
    concepts text[] NOT NULL,
    concept_words text[] NOT NULL,
    concept_weights double precision[] NOT NULL,
    concept_counts integer[] NOT NULL,
    -- Chinese passages to show as evidence.
    examples text[] NOT NULL,
    example_sources text[] NOT NULL,
    example_lemmas text[] NOT NULL,
    PRIMARY KEY (model, position)
);

-- A context-group model's own concept space: its dimensions, each with the strongest cells of its row.
CREATE TABLE model_concepts (
    model bigint NOT NULL REFERENCES models ON DELETE CASCADE,
    position integer NOT NULL,  -- in model_senses.vector, from 0
    concept text NOT NULL,
    neighbours integer[] NOT NULL,
    counts integer[] NOT NULL,
    PRIMARY KEY (model, position)
);
