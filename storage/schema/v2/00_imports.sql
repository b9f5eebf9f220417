-- An import is written in many short transactions, so that it never keeps a camera waiting.
-- Its rows carry its batch number, and count for nothing while that number is listed here.
CREATE TABLE unfinished_imports (batch INTEGER PRIMARY KEY) STRICT;
ALTER TABLE punches ADD COLUMN batch INTEGER;
ALTER TABLE unmatched_punches ADD COLUMN batch INTEGER;

DROP TRIGGER punches_go_only_with_their_person;
CREATE TRIGGER punches_go_only_with_their_person BEFORE DELETE ON punches
WHEN EXISTS (SELECT 1 FROM people WHERE uuid = old.person)
    AND NOT EXISTS (SELECT 1 FROM unfinished_imports WHERE batch = old.batch)
BEGIN SELECT RAISE(ABORT, 'a punch is never deleted'); END;
