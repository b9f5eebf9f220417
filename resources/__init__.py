"""Icons, style sheet, report templates and the default consent text."""
