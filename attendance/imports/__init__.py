"""Importing rosters and punches: ``read`` a file, ``preview`` what it would change, then ``apply`` that."""
