"""Turns a person's punches into stints, and gives each stint its date."""
