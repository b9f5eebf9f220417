-- Each person's ID, name and department as they stood when a period was closed.
CREATE TABLE frozen_people (
    period TEXT NOT NULL REFERENCES periods ON DELETE CASCADE,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    person_id TEXT NOT NULL,
    name TEXT NOT NULL,
    department TEXT NOT NULL,
    PRIMARY KEY (period, person)
) STRICT, WITHOUT ROWID;
CREATE INDEX frozen_people_by_person ON frozen_people (person);

-- Version 1 did not keep them, so its periods take today's.
INSERT INTO frozen_people SELECT periods.uuid, people.uuid, person_id, name, department FROM periods, people;
