"""Commands for people: the roster, faces, PINs and privacy."""
