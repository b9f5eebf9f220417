"""Decides who each tracked face is, from several looks."""
