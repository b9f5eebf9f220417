"""The ``rollbook`` command: gathers the commands and turns failures into one plain message."""

import importlib
import pkgutil
import sys
from pathlib import Path

import click

from cli import commands
from cli.base import root, say


def load() -> click.Group:
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")
    return root


def main(arguments: list[str] | None = None) -> None:
    opened: list[Path] = []
    try:
        load().main(arguments, prog_name="rollbook", obj=opened)
    except Exception as error:
        from attendance.errors import explain

        say(f"Error: {explain(error) or _unexpected(error, opened)}")
        sys.exit(1)


def _unexpected(error: Exception, data_folders: list[Path]) -> str:
    import logging

    from attendance import logs

    message = f"Rollbook met a problem that it did not expect: {logs.discreet(repr(error))}"
    if not data_folders:
        return message
    logs.start(data_folders[0])
    logging.getLogger(__name__).error("A command failed.", exc_info=error)
    logs.stop()
    return f"{message}. The details are in {logs.path(data_folders[0])}"
