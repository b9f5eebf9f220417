-- JSON: [weekday, start, end, unpaid break] for each weekday whose hours differ from the shift's usual ones.
ALTER TABLE shifts ADD COLUMN other_hours TEXT NOT NULL DEFAULT '[]';
-- The minutes of work past which the break is taken. Null is the usual rule.
ALTER TABLE shifts ADD COLUMN break_after INTEGER;

-- It is worked as well as what earlier assignments give, and not instead.
ALTER TABLE assignments ADD COLUMN as_well INTEGER NOT NULL DEFAULT 0;
-- A change for one date. It holds whatever the weekday or holiday, and with no schedule it is a day off.
ALTER TABLE assignments ADD COLUMN one_date INTEGER NOT NULL DEFAULT 0;
