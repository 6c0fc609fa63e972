UPDATE entries SET language = 'en' WHERE synset <> '' AND word NOT GLOB '*[^ -~]*';
UPDATE models SET language = 'zh' WHERE word GLOB '*[' || char(0x3007, 0x3400) || '-' || char(0x323af) || ']*';
