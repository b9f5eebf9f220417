-- A room is only a name. Empty is none.
ALTER TABLE timetable ADD COLUMN room TEXT NOT NULL DEFAULT '';
ALTER TABLE meetings ADD COLUMN room TEXT NOT NULL DEFAULT '';
CREATE INDEX timetable_by_class ON timetable (course);
CREATE INDEX meetings_by_day ON meetings (day);

-- JSON: the names of a class's teachers, who need not have an account.
ALTER TABLE classes ADD COLUMN teachers TEXT NOT NULL DEFAULT '[]';

CREATE TABLE terms (
    uuid TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    first TEXT NOT NULL,
    last TEXT NOT NULL
) STRICT;
