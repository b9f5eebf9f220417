-- Padding keeps every byte of a face on overflow pages, so that erasing one needs no rewrite of the database.
--
-- SQLite keeps the start of a long row in a table's own page, and the rest on overflow pages. It zeroes both when the
-- row is deleted (secure_delete). But it also moves the starts of rows from page to page, and may leave stale copies
-- of them, which only VACUUM removes. It never moves an overflow page.
--
-- With pages of 4,096 bytes, an overflow page holds 4,092, and the start is what is left of the row after as many
-- whole overflow pages as leave it 489 bytes. Padding and face together are therefore 489 bytes and a number of whole
-- pages. The face takes at most 4,060 bytes of each, since some builds of SQLite reserve up to 32 for themselves.
-- The face must stay the last column.
DROP INDEX samples_by_person;
DROP INDEX samples_by_consent;
DROP INDEX features_by_person;
DROP TRIGGER features_added;
DROP TRIGGER features_removed;
ALTER TABLE samples RENAME TO old_samples;
ALTER TABLE features RENAME TO old_features;
ALTER TABLE fitted RENAME TO old_fitted;

CREATE TABLE samples (
    uuid TEXT PRIMARY KEY,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    consent TEXT NOT NULL REFERENCES consents,
    taken_at INTEGER NOT NULL,
    padding BLOB AS (zeroblob(489 + 4092 * (length(crop) / 4060 + 1) - length(crop))) STORED,
    crop BLOB NOT NULL -- an encrypted JPEG
) STRICT;
CREATE INDEX samples_by_person ON samples (person, taken_at);
CREATE INDEX samples_by_consent ON samples (consent);

CREATE TABLE features (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sample TEXT NOT NULL REFERENCES samples ON DELETE CASCADE,
    person TEXT NOT NULL,
    engine TEXT NOT NULL,
    padding BLOB AS (zeroblob(489 + 4092 * (length(data) / 4060 + 1) - length(data))) STORED,
    data BLOB NOT NULL, -- encrypted
    UNIQUE (sample, engine)
) STRICT;
CREATE INDEX features_by_person ON features (engine, person);

CREATE TABLE fitted (
    engine TEXT PRIMARY KEY,
    contents TEXT NOT NULL, -- JSON: which features of each person it was fitted on
    padding BLOB AS (zeroblob(489 + 4092 * (length(data) / 4060 + 1) - length(data))) STORED,
    data BLOB NOT NULL -- encrypted
) STRICT;

INSERT INTO fitted SELECT * FROM old_fitted;
DROP TABLE old_fitted;
UPDATE sqlite_sequence SET name = 'features' WHERE name = 'old_features';
-- One sample at a time, so that each reuses the pages of the last and the file does not double.
CREATE VIEW moving (number) AS SELECT NULL;
CREATE TRIGGER move INSTEAD OF INSERT ON moving
BEGIN
    INSERT INTO samples SELECT * FROM old_samples WHERE rowid = new.number;
    INSERT INTO features
    SELECT * FROM old_features WHERE sample = (SELECT uuid FROM old_samples WHERE rowid = new.number);
    DELETE FROM old_samples WHERE rowid = new.number;
END;
INSERT INTO moving SELECT rowid FROM old_samples
WHERE person IN (SELECT uuid FROM people) AND consent IN (SELECT uuid FROM consents) ORDER BY rowid;
DROP VIEW moving;
DROP TABLE old_features;
DROP TABLE old_samples;

CREATE TRIGGER features_added AFTER INSERT ON features
BEGIN UPDATE gallery_revision SET number = number + 1; END;
CREATE TRIGGER features_removed AFTER DELETE ON features
BEGIN
    UPDATE gallery_revision SET number = number + 1;
    DELETE FROM fitted WHERE engine = old.engine;
END;
