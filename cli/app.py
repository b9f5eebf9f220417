"""The ``rollbook`` command: gathers the commands and turns failures into one plain message."""

import importlib
import io
import pkgutil
import sys
from pathlib import Path

import click

from cli import commands, failures
from cli.base import root, say


def load() -> click.Group:
    for module in pkgutil.walk_packages(commands.__path__, f"{commands.__name__}."):
        importlib.import_module(module.name)
    return root


def main(arguments: list[str] | None = None) -> None:
    _print_any_name()
    opened: list[Path] = []
    try:
        load().main(arguments, prog_name="rollbook", obj=opened)
    except Exception as error:
        say(f"Error: {failures.describe(error, opened[0] if opened else None)}")
        sys.exit(1)


def _print_any_name() -> None:
    """Makes pipes and files UTF-8, which on Windows they are not. A terminal keeps its own encoding."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
