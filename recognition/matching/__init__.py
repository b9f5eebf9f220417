"""Compares a face's features with those of the enrolled people."""
