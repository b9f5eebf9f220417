-- An entry's action is a code and its facts are JSON, so that it can be shown in any language.
-- Entries from version 1 have English prose in detail instead.
ALTER TABLE audit ADD COLUMN facts TEXT;
