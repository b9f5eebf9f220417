-- The tables here stay empty on a computer that has no server.

-- An office's copy of the server's list of stations.
CREATE TABLE stations (
    uuid TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('door', 'office')),
    expires_at INTEGER NOT NULL, -- of its invitation
    joined_at INTEGER,
    revoked_at INTEGER,
    seen_at INTEGER,
    complete_at INTEGER, -- every punch that it made before this has been sent
    waiting INTEGER NOT NULL,
    cameras TEXT NOT NULL, -- JSON: [name, whether it works] pairs
    clock_ahead INTEGER NOT NULL, -- seconds
    version TEXT NOT NULL,
    erasures INTEGER NOT NULL, -- how many of the server's it has carried out and wiped
    lost_erasures TEXT NOT NULL -- JSON: [person, extent, at] of those that it knows of and the server does not
) STRICT;

-- The facts that the server does not have yet. A key is a JSON list.
CREATE TABLE outbox (number INTEGER PRIMARY KEY AUTOINCREMENT, "table" TEXT NOT NULL, key TEXT NOT NULL) STRICT;

-- These two hold rows only inside a transaction, for the triggers of storage/sharing/tracking.py.
CREATE TABLE write_mode (mode TEXT NOT NULL) STRICT;
CREATE TABLE changed_rows ("table" TEXT NOT NULL, key TEXT NOT NULL) STRICT;

-- How far this station has got with the server.
CREATE TABLE sync_state (
    epoch TEXT NOT NULL, -- changes when the server has been restored from a backup
    snapshot TEXT NOT NULL, -- PostgreSQL's, at the last fetch
    edition INTEGER NOT NULL, -- of the shared records, at the last fetch
    edited INTEGER NOT NULL, -- whether they have been changed since, on a computer that had left its server
    tally INTEGER NOT NULL, -- how many exchanges the server has counted for this station
    contact_at INTEGER NOT NULL,
    clock_ahead INTEGER NOT NULL
) STRICT;

-- Two offices may correct one punch across a restore of their server. Both corrections then stand, at every station.
DROP INDEX punches_corrected;
CREATE INDEX punches_corrected ON punches (corrects) WHERE corrects IS NOT NULL;

-- A door forgets old punches, which the server keeps.
DROP TRIGGER punches_go_only_with_their_person;
CREATE TRIGGER punches_go_only_with_their_person BEFORE DELETE ON punches
WHEN EXISTS (SELECT 1 FROM people WHERE uuid = old.person)
    AND NOT EXISTS (SELECT 1 FROM unfinished_imports WHERE batch = old.batch)
    AND NOT EXISTS (SELECT 1 FROM write_mode WHERE mode = 'forgetting')
BEGIN SELECT RAISE(ABORT, 'a punch is never deleted'); END;

-- A sample that comes from the server has no features yet.
CREATE TRIGGER sample_added AFTER INSERT ON samples
BEGIN UPDATE gallery_revision SET number = number + 1; END;
-- Wrong tries are counted at each station, and a new PIN lifts the lock at all of them.
CREATE TRIGGER secret_replaced AFTER UPDATE OF hash ON credentials WHEN new.hash != old.hash
BEGIN UPDATE credentials SET failures = 0, failed_at = 0 WHERE name = new.name; END;

-- Every fact gets a name that is the same at all stations, and says which station made it.
-- Version 1's get theirs from their contents, so that each upgrade of one database gives the same.
ALTER TABLE audit ADD COLUMN uuid TEXT;
ALTER TABLE audit ADD COLUMN station TEXT NOT NULL DEFAULT '';
UPDATE audit SET uuid = printf('v1-%d-%d', id, at);
CREATE UNIQUE INDEX audit_by_uuid ON audit (uuid);

ALTER TABLE uptime ADD COLUMN uuid TEXT;
ALTER TABLE uptime ADD COLUMN station TEXT NOT NULL DEFAULT '';
UPDATE uptime SET uuid = printf('v1-%d-%d', id, since);
CREATE UNIQUE INDEX uptime_by_uuid ON uptime (uuid);

UPDATE audit SET station = json_extract(value, '$') FROM settings WHERE settings.name = 'station';
UPDATE uptime SET station = json_extract(value, '$') FROM settings WHERE settings.name = 'station';

ALTER TABLE marks RENAME TO marks_v1;
CREATE TABLE marks (
    uuid TEXT PRIMARY KEY,
    position INTEGER NOT NULL, -- the highest for a person stands
    meeting TEXT NOT NULL REFERENCES meetings ON DELETE CASCADE,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    status TEXT NOT NULL CHECK (status IN ('present', 'late', 'excused', 'absent', 'cleared')),
    author TEXT NOT NULL,
    reason TEXT NOT NULL,
    at INTEGER NOT NULL
) STRICT;
INSERT INTO marks SELECT printf('v1-%d-%d', position, at), * FROM marks_v1;
DROP TABLE marks_v1;
CREATE INDEX marks_by_meeting ON marks (meeting);
CREATE INDEX marks_by_person ON marks (person);
