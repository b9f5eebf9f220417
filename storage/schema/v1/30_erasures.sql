-- The erasures that this database has been through. It names no one: a deleted person's UUID leads nowhere.
CREATE TABLE erasures (
    uuid TEXT PRIMARY KEY,
    person TEXT NOT NULL,
    extent TEXT NOT NULL CHECK (extent IN ('face', 'person')),
    at INTEGER NOT NULL,
    wiped INTEGER NOT NULL -- 0 until no free page or log holds what was erased
) STRICT;
