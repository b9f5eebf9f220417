"""The key, and the encryption of face data."""
