CREATE TABLE consents (
    uuid TEXT PRIMARY KEY,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    -- 'on record' means that text says where the consent is kept, and is not the wording itself.
    given_by TEXT NOT NULL CHECK (given_by IN ('person', 'guardian', 'on record')),
    guardian TEXT NOT NULL,
    text TEXT NOT NULL CHECK (text != ''),
    at INTEGER NOT NULL,
    withdrawn_at INTEGER
) STRICT;
CREATE INDEX consents_by_person ON consents (person);

CREATE TABLE samples (
    uuid TEXT PRIMARY KEY,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    consent TEXT NOT NULL REFERENCES consents,
    taken_at INTEGER NOT NULL,
    crop BLOB NOT NULL -- an encrypted JPEG
) STRICT;
CREATE INDEX samples_by_person ON samples (person, taken_at);
CREATE INDEX samples_by_consent ON samples (consent);

-- Features and the fitted model are a cache: both can be made again from the crops.
CREATE TABLE features (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sample TEXT NOT NULL REFERENCES samples ON DELETE CASCADE,
    person TEXT NOT NULL,
    engine TEXT NOT NULL,
    data BLOB NOT NULL, -- encrypted
    UNIQUE (sample, engine)
) STRICT;
CREATE INDEX features_by_person ON features (engine, person);

CREATE TABLE fitted (
    engine TEXT PRIMARY KEY,
    contents TEXT NOT NULL, -- JSON: which features of each person it was fitted on
    data BLOB NOT NULL -- encrypted
) STRICT;

-- Counts changes to the gallery, so that a running kiosk can notice another process's cheaply.
CREATE TABLE gallery_revision (number INTEGER NOT NULL) STRICT;
INSERT INTO gallery_revision VALUES (0);
CREATE TRIGGER features_added AFTER INSERT ON features
BEGIN UPDATE gallery_revision SET number = number + 1; END;
CREATE TRIGGER features_removed AFTER DELETE ON features
BEGIN
    UPDATE gallery_revision SET number = number + 1;
    DELETE FROM fitted WHERE engine = old.engine;
END;
CREATE TRIGGER person_archived AFTER UPDATE OF archived_at ON people WHEN new.archived_at IS NOT old.archived_at
BEGIN UPDATE gallery_revision SET number = number + 1; END;

-- Each pair is stored both ways round.
CREATE TABLE twins (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    twin TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    PRIMARY KEY (person, twin)
) STRICT;
