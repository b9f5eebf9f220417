"""Imports a school's timetable, and who is in which class."""
