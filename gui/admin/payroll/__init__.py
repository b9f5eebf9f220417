"""Exceptions, corrections and pay periods."""
