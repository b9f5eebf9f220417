-- The meetings whose roll someone has finished, so that whoever has no mark is absent.
CREATE TABLE finished_rolls (
    meeting TEXT PRIMARY KEY REFERENCES meetings ON DELETE CASCADE,
    at INTEGER NOT NULL
) STRICT;

-- Version 1's registers must not change. There, any hand mark but an excuse took the meeting,
INSERT INTO finished_rolls SELECT meeting, min(at) FROM marks WHERE status != 'excused' GROUP BY meeting;
-- and someone who was only on the review list was absent.
INSERT INTO settings SELECT 'unsure marks after', CAST(at AS TEXT) FROM sightings
WHERE state = 'open' AND meeting IS NOT NULL ORDER BY at DESC LIMIT 1;

CREATE INDEX open_sightings_by_meeting ON sightings (meeting) WHERE state = 'open';
CREATE INDEX voids_by_meeting ON punches (meeting) WHERE void AND meeting IS NOT NULL;
-- It holds all that is read of a hand mark, in the order in which they stand.
DROP INDEX marks_by_meeting;
CREATE INDEX marks_by_meeting ON marks (meeting, position, uuid, person, status, at, reason);
