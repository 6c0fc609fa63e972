-- The concept space joined to the lexicon, packed so that training loads it at once. It is built with the space.
CREATE TABLE space_arrays (
    name text NOT NULL,
    part integer NOT NULL,  -- from 0
    data bytea NOT NULL,
    PRIMARY KEY (name, part)
);

-- A space without its arrays counts as out of date.
UPDATE space SET lexicon = 0;
