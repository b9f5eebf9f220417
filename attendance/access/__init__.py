"""Passwords and PINs, and the limit on wrong tries."""
