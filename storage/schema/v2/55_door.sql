ALTER TABLE people ADD COLUMN language TEXT NOT NULL DEFAULT '';
ALTER TABLE people ADD COLUMN cannot_turn INTEGER NOT NULL DEFAULT 0;

-- Sightings gain their station, and more causes.
ALTER TABLE sightings RENAME TO sightings_v1;
CREATE TABLE sightings (
    uuid TEXT PRIMARY KEY,
    candidate TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    at INTEGER NOT NULL,
    camera TEXT NOT NULL,
    direction TEXT NOT NULL,
    meeting TEXT,
    engine TEXT NOT NULL,
    score REAL NOT NULL,
    cause TEXT NOT NULL CHECK (cause IN ('unsure', 'no turn', 'twin', 'not live', 'cannot turn')),
    state TEXT NOT NULL CHECK (state IN ('open', 'accepted', 'dismissed')),
    station TEXT NOT NULL DEFAULT ''
) STRICT;
INSERT INTO sightings SELECT *, coalesce((SELECT json_extract(value, '$') FROM settings WHERE name = 'station'), '')
FROM sightings_v1;
DROP TABLE sightings_v1;
CREATE INDEX sightings_by_time ON sightings (at);
CREATE INDEX sightings_by_candidate ON sightings (candidate, at);
