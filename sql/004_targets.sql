-- A target is a lemma, a part of speech and a language. A sense with no `pos` may be of any.
ALTER TABLE corpora ADD language text NOT NULL DEFAULT 'zh';
ALTER TABLE entries ADD language text NOT NULL DEFAULT 'zh';  -- of its word

ALTER TABLE senses ADD pos text NOT NULL DEFAULT '';  -- with spaces between several
ALTER TABLE previous_senses ADD pos text NOT NULL DEFAULT '';
ALTER TABLE labels ADD pos text NOT NULL DEFAULT '';

ALTER TABLE models ADD language text NOT NULL DEFAULT 'en';
ALTER TABLE model_senses ADD pos text NOT NULL DEFAULT '';
ALTER TABLE model_senses ADD gloss text NOT NULL DEFAULT '';
UPDATE model_senses SET gloss = coalesce(
    (SELECT s.gloss FROM senses s JOIN models m ON m.word = s.word WHERE m.id = model AND s.sense = model_senses.sense),
    '');
