"""What every layer may use: translation, problems, icons, the style sheet and the default consent text."""
