"""The administration screens."""
