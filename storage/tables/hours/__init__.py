"""The tables of schedules, leave, pay and closed periods."""
