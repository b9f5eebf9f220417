CREATE TABLE classes (
    uuid TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    grace INTEGER NOT NULL,
    archived INTEGER NOT NULL
) STRICT;

CREATE TABLE memberships (
    uuid TEXT PRIMARY KEY,
    course TEXT NOT NULL REFERENCES classes ON DELETE CASCADE,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    first TEXT NOT NULL,
    last TEXT
) STRICT;
CREATE INDEX memberships_by_class ON memberships (course);
CREATE INDEX memberships_by_person ON memberships (person);

CREATE TABLE timetable (
    uuid TEXT PRIMARY KEY,
    course TEXT NOT NULL REFERENCES classes ON DELETE CASCADE,
    weekday INTEGER NOT NULL, -- Monday is 0
    start TEXT NOT NULL,
    "end" TEXT NOT NULL,
    first TEXT NOT NULL,
    last TEXT
) STRICT;

-- A timetabled meeting gets its row when something first happens to it.
CREATE TABLE meetings (
    uuid TEXT PRIMARY KEY,
    course TEXT NOT NULL REFERENCES classes ON DELETE CASCADE,
    day TEXT NOT NULL,
    starts_at INTEGER NOT NULL,
    ends_at INTEGER NOT NULL,
    opened_at INTEGER,
    cancelled INTEGER NOT NULL,
    note TEXT NOT NULL
) STRICT;
CREATE INDEX meetings_by_class ON meetings (course, day);

-- Marks made by hand. The latest for a person stands. A mark made by face is a punch.
CREATE TABLE marks (
    position INTEGER PRIMARY KEY,
    meeting TEXT NOT NULL REFERENCES meetings ON DELETE CASCADE,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    status TEXT NOT NULL CHECK (status IN ('present', 'late', 'excused', 'absent')),
    author TEXT NOT NULL,
    reason TEXT NOT NULL,
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX marks_by_meeting ON marks (meeting);
CREATE INDEX marks_by_person ON marks (person);
