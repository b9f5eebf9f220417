"""Who should work when: shifts, rotations, assignments, holidays, leave and the time zone."""
