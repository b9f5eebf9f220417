-- A person's PIN, whose name is their UUID, or another secret such as the administrator's password.
CREATE TABLE credentials (
    name TEXT PRIMARY KEY,
    person TEXT UNIQUE REFERENCES people ON DELETE CASCADE,
    hash TEXT NOT NULL, -- Argon2id
    failures INTEGER NOT NULL DEFAULT 0,
    failed_at INTEGER NOT NULL DEFAULT 0
) STRICT;
