"""Taking the roll from group photos."""
