"""One module a topic, each found by ``cli.app``.

Every module here loads for ``--help``, so each imports ``attendance`` inside its commands.
"""
