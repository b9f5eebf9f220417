"""The tables about faces: samples, features, consent, twins, and the wait before a purge."""
