-- The views of PostgreSQL, but for those over real[] columns: SQLite cannot unnest a blob.

CREATE VIEW lexicon AS
SELECT word, traditional, pinyin, g.value AS gloss, dictionary FROM entries, json_each(glosses) g;

CREATE VIEW cooccurrences AS
SELECT c.word, o.word AS neighbour, json_extract(c.counts, n.fullkey) AS count
FROM space_concepts c, json_each(c.neighbours) n JOIN space_concepts o ON o.position = n.value;

CREATE VIEW model_cooccurrences AS
SELECT m.word, c.concept, o.concept AS neighbour, json_extract(c.counts, n.fullkey) AS count
FROM models m, model_concepts c, json_each(c.neighbours) n, model_concepts o
WHERE c.model = m.id AND o.model = m.id AND o.position = n.value;

CREATE VIEW signatures AS
SELECT m.word, m.method, s.sense, t.key + 1 AS rank, t.value AS concept,
    json_extract(s.concept_words, t.fullkey) AS chinese,
    json_extract(s.concept_weights, t.fullkey) AS weight,
    json_extract(s.concept_counts, t.fullkey) AS count
FROM models m JOIN model_senses s ON s.model = m.id, json_each(s.concepts) t;
