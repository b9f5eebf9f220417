"""Icons, style sheet and the default consent text."""
