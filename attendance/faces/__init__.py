"""Enrolling faces, and keeping the gallery that they are matched against."""
