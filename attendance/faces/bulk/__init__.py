"""Enrols many people from a folder or a ZIP of photos."""
