"""The parts that screens are built from. All of them show users' text as plain text."""
