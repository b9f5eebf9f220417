"""Passwords, and the limit on wrong tries that PINs share."""
