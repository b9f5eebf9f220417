"""The ``rollbook`` command: gathers the commands and turns failures into one plain message."""

import importlib
import pkgutil
import sys

import click

from cli import commands
from cli.base import root, say


def load() -> click.Group:
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")
    return root


def main(arguments: list[str] | None = None) -> None:
    try:
        load().main(arguments, prog_name="rollbook")
    except Exception as error:
        from attendance.errors import explain

        say(f"Error: {explain(error) or f'Rollbook met a problem that it did not expect: {error!r}'}")
        sys.exit(1)
