"""Classes: their members, timetables, meetings and marks."""
