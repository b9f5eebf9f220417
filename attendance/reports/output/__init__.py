"""A report as a table, and writing it to a file."""
