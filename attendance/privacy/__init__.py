"""Erasing a person's data, purging leavers' faces, and handing a person their data."""
