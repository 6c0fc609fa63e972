CREATE VIEW lexicon AS
SELECT word, traditional, pinyin, gloss, dictionary FROM entries, unnest(glosses) AS gloss;

CREATE VIEW concept_translations AS
SELECT word, t.english, t.weight FROM concepts c, unnest(c.english, c.weights) AS t (english, weight);

CREATE VIEW cooccurrences AS
SELECT c.word, o.word AS neighbour, n.count
FROM space_concepts c, unnest(c.neighbours, c.counts) AS n (position, count)
JOIN space_concepts o ON o.position = n.position;

CREATE VIEW model_cooccurrences AS
SELECT m.word, c.concept, o.concept AS neighbour, n.count
FROM models m, model_concepts c, unnest(c.neighbours, c.counts) AS n (position, count), model_concepts o
WHERE c.model = m.id AND o.model = m.id AND o.position = n.position;

CREATE VIEW signatures AS
SELECT m.word, m.method, s.sense, t.rank, t.concept, t.chinese, t.weight, t.count
FROM models m JOIN model_senses s ON s.model = m.id,
    unnest(s.concepts, s.concept_words, s.concept_weights, s.concept_counts)
        WITH ORDINALITY AS t (concept, chinese, weight, count, rank);

CREATE VIEW sense_vectors AS
SELECT m.word, m.method, s.sense, v.dimension, v.value
FROM models m JOIN model_senses s ON s.model = m.id, unnest(s.vector) WITH ORDINALITY AS v (value, dimension);

CREATE VIEW feature_weights AS
SELECT m.word, m.method, s.sense, f.feature, f.weight
FROM models m JOIN model_senses s ON s.model = m.id, unnest(m.features, s.weights) AS f (feature, weight);
