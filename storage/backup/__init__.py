"""Copies of the database: making them, reading damaged ones, and putting one in its place."""
