-- Closed pay periods. Reopening one deletes its row, and with it the frozen days.
CREATE TABLE periods (
    uuid TEXT PRIMARY KEY,
    first TEXT NOT NULL,
    last TEXT NOT NULL,
    closed_at INTEGER NOT NULL,
    closed_by TEXT NOT NULL
) STRICT;

-- Each day's figures as they stood at closing. Instants here are Unix minutes.
CREATE TABLE frozen_days (
    period TEXT NOT NULL REFERENCES periods ON DELETE CASCADE,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    day TEXT NOT NULL,
    status TEXT NOT NULL,
    shift TEXT NOT NULL,
    start INTEGER,
    "end" INTEGER,
    scheduled INTEGER NOT NULL,
    first_in INTEGER,
    last_out INTEGER,
    worked INTEGER,
    overtime INTEGER,
    late INTEGER NOT NULL,
    early INTEGER NOT NULL,
    holiday TEXT NOT NULL,
    detail TEXT NOT NULL, -- JSON: leave, the spans worked, and the punches behind them
    PRIMARY KEY (person, day)
) STRICT, WITHOUT ROWID;
CREATE INDEX frozen_days_by_period ON frozen_days (period);

-- Exceptions that someone has looked at and let stand.
CREATE TABLE acknowledgements (
    key TEXT PRIMARY KEY,
    person TEXT REFERENCES people ON DELETE CASCADE,
    day TEXT NOT NULL,
    as_work INTEGER NOT NULL, -- the day's punches outside its shift are to be paid
    author TEXT NOT NULL,
    reason TEXT NOT NULL,
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX acknowledgements_by_day ON acknowledgements (day);

-- Imported punches whose ID no one had. The row stays once it has a person, so that the file adds nothing again.
CREATE TABLE unmatched_punches (
    uuid TEXT PRIMARY KEY,
    person_id TEXT NOT NULL,
    at INTEGER NOT NULL,
    direction TEXT NOT NULL,
    device TEXT NOT NULL,
    note TEXT NOT NULL,
    person TEXT REFERENCES people ON DELETE CASCADE
) STRICT;
CREATE INDEX unmatched_punches_by_id ON unmatched_punches (person_id);
CREATE INDEX unmatched_punches_by_time ON unmatched_punches (at) WHERE person IS NULL;
