"""The commands, in one module for each topic. ``cli.app`` finds and imports them all.

Every module here loads for ``--help``, so each imports the slow parts of ``attendance`` inside its commands.
"""
