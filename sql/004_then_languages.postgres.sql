UPDATE entries SET language = 'en' WHERE synset <> '' AND word ~ '^[ -~]*$';
UPDATE models SET language = 'zh' WHERE word ~ '[\u3007\u3400-\U000323af]';
