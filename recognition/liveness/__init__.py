"""Checks that a face is a live person and not a photo."""
