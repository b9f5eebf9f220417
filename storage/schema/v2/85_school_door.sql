-- The room at whose door it was. Empty for a gate or a workplace's door.
ALTER TABLE punches ADD COLUMN room TEXT NOT NULL DEFAULT '';
ALTER TABLE sightings ADD COLUMN room TEXT NOT NULL DEFAULT '';
ALTER TABLE uptime ADD COLUMN room TEXT NOT NULL DEFAULT '';
-- It holds all that marks need of a punch, so that a school's term is read without the table.
DROP INDEX punches_by_meeting;
CREATE INDEX punches_by_meeting ON punches (meeting, liveness, camera, room, person, at, void) WHERE meeting IS NOT NULL;
CREATE INDEX punches_leaving_rooms ON punches (at) WHERE room != '' AND direction = 'out';
CREATE INDEX meetings_by_room ON meetings (room, course);

ALTER TABLE uptime ADD COLUMN source TEXT NOT NULL DEFAULT 'camera' CHECK (source IN ('camera', 'keypad', 'recording'));
ALTER TABLE uptime ADD COLUMN exit_only INTEGER NOT NULL DEFAULT 0;

-- A student's mark for a whole school day, made by hand.
CREATE TABLE day_marks (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    day TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('present', 'late', 'excused', 'absent')),
    author TEXT NOT NULL,
    reason TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (person, day)
) STRICT;
CREATE INDEX day_marks_by_day ON day_marks (day);
