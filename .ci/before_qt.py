"""Runs first in the built program, since PyInstaller's own start-up imports Qt before main.py does."""

import gui  # noqa: F401
