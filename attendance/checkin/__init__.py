"""Turning a face or a PIN at the door into a punch, or into a sighting for review."""
