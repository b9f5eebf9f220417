"""The command line: reads options, calls ``attendance`` and prints the results."""
