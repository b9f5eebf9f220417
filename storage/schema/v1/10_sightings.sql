-- Faces that were not sure enough for a punch. They count for nothing until accepted.
CREATE TABLE sightings (
    uuid TEXT PRIMARY KEY,
    candidate TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    at INTEGER NOT NULL,
    camera TEXT NOT NULL,
    direction TEXT NOT NULL,
    meeting TEXT,
    engine TEXT NOT NULL,
    score REAL NOT NULL,
    cause TEXT NOT NULL CHECK (cause IN ('unsure', 'no turn', 'twin')),
    state TEXT NOT NULL CHECK (state IN ('open', 'accepted', 'dismissed'))
) STRICT;
CREATE INDEX sightings_by_time ON sightings (at);
CREATE INDEX sightings_by_candidate ON sightings (candidate, at);

-- When a live camera was delivering frames. A gap between spans is time that it was down.
CREATE TABLE uptime (
    id INTEGER PRIMARY KEY,
    camera TEXT NOT NULL,
    since INTEGER NOT NULL,
    until INTEGER NOT NULL
) STRICT;
CREATE INDEX uptime_by_end ON uptime (until);
