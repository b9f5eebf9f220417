"""The dialogs that enrol people from a folder or a ZIP of photos."""
