"""Watching the door, the review list and live roll call."""
