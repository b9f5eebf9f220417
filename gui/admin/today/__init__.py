"""Today, at the door and in class."""
