"""Shifts, rotations and assignments."""
