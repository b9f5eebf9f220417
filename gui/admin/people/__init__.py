"""Everyone, and one person's record."""
