-- Instants are Unix seconds (UTC). Dates are local, as YYYY-MM-DD.

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE people (
    uuid TEXT PRIMARY KEY,
    person_id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    department TEXT NOT NULL DEFAULT '',
    email TEXT NOT NULL DEFAULT '',
    employed_from TEXT,
    employed_to TEXT,
    archived_at INTEGER,
    added_at INTEGER NOT NULL
) STRICT;

CREATE TABLE punches (
    uuid TEXT PRIMARY KEY,
    station TEXT NOT NULL,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    at INTEGER NOT NULL,
    method TEXT NOT NULL CHECK (method IN ('face', 'face and PIN', 'PIN', 'manual', 'import')),
    direction TEXT NOT NULL CHECK (direction IN ('in', 'out', 'unspecified')),
    camera TEXT NOT NULL,
    meeting TEXT,
    engine TEXT,
    score REAL,
    liveness TEXT,
    -- A correction names the punch that it replaces, or with void = 1 only cancels.
    corrects TEXT REFERENCES punches,
    void INTEGER NOT NULL CHECK (void = 0 OR corrects IS NOT NULL),
    author TEXT NOT NULL,
    reason TEXT NOT NULL,
    recorded_at INTEGER NOT NULL
) STRICT;
CREATE INDEX punches_by_time ON punches (at);
CREATE INDEX punches_by_person ON punches (person, at);
CREATE INDEX punches_by_meeting ON punches (meeting) WHERE meeting IS NOT NULL;
CREATE UNIQUE INDEX punches_corrected ON punches (corrects) WHERE corrects IS NOT NULL;

CREATE TRIGGER punches_never_change BEFORE UPDATE ON punches
BEGIN SELECT RAISE(ABORT, 'a punch is never changed'); END;
CREATE TRIGGER punches_go_only_with_their_person BEFORE DELETE ON punches
WHEN EXISTS (SELECT 1 FROM people WHERE uuid = old.person)
BEGIN SELECT RAISE(ABORT, 'a punch is never deleted'); END;

-- Names stay out of detail, so that deleting a person leaves no trace of who they were.
CREATE TABLE audit (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    person TEXT REFERENCES people ON DELETE SET NULL,
    detail TEXT NOT NULL
) STRICT;
CREATE INDEX audit_by_person ON audit (person) WHERE person IS NOT NULL;
