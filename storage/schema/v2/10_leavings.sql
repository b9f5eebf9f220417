-- The wait between someone's leaving and the purge of their face. Upkeep fills it.
CREATE TABLE leavings (
    person TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    last_day TEXT NOT NULL,
    since TEXT NOT NULL, -- the day from which the wait runs
    seen TEXT NOT NULL, -- the last day on which upkeep looked
    warned INTEGER -- days for which the purge has been announced, or null before that
) STRICT;

-- A purge ends a consent without withdrawing it. Version 1 told the two apart only in the audit log.
ALTER TABLE consents ADD COLUMN expired_at INTEGER;
UPDATE consents SET expired_at = withdrawn_at, withdrawn_at = NULL WHERE EXISTS (
    SELECT 1 FROM audit
    WHERE audit.person = consents.person AND action = 'purge leaver''s face' AND abs(audit.at - withdrawn_at) < 60
);
