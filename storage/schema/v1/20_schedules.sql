-- Times of day are local, as HH:MM:SS. A missing last date means "until further notice".

-- The "timezone" setting holds before the first of these.
CREATE TABLE zones (
    since TEXT PRIMARY KEY,
    zone TEXT NOT NULL
) STRICT;

-- One row for each version of a shift or rotation. It holds from "since" until the next version.
CREATE TABLE shifts (
    uuid TEXT NOT NULL,
    since TEXT NOT NULL,
    name TEXT NOT NULL,
    start TEXT NOT NULL,
    "end" TEXT NOT NULL,
    days TEXT NOT NULL, -- JSON; Monday is 0
    grace INTEGER NOT NULL,
    unpaid_break INTEGER NOT NULL,
    pairs INTEGER NOT NULL,
    works_holidays INTEGER NOT NULL,
    PRIMARY KEY (uuid, since)
) STRICT;

CREATE TABLE rotations (
    uuid TEXT NOT NULL,
    since TEXT NOT NULL,
    name TEXT NOT NULL,
    anchor TEXT NOT NULL,
    steps TEXT NOT NULL, -- JSON: shift UUIDs, and null for a day off
    crews TEXT NOT NULL, -- JSON: [name, offset] pairs
    PRIMARY KEY (uuid, since)
) STRICT;

CREATE TABLE assignments (
    position INTEGER PRIMARY KEY, -- where two overlap, the higher wins
    uuid TEXT NOT NULL UNIQUE,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    schedule TEXT, -- a shift, a rotation, or null for no shift
    crew TEXT NOT NULL,
    first TEXT NOT NULL,
    last TEXT
) STRICT;
CREATE INDEX assignments_by_person ON assignments (person);

-- The site's own holidays and, with observed = 0, the public ones on which it works.
CREATE TABLE holidays (
    day TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    observed INTEGER NOT NULL
) STRICT;

CREATE TABLE leave (
    uuid TEXT PRIMARY KEY,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    kind TEXT NOT NULL,
    first TEXT NOT NULL,
    last TEXT NOT NULL,
    half TEXT CHECK (half IN ('first', 'second')),
    note TEXT NOT NULL
) STRICT;
CREATE INDEX leave_by_person ON leave (person);
CREATE INDEX leave_by_end ON leave (last);
