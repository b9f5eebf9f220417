"""The ``rollbook`` command: gathers the commands and turns failures into one plain message."""

import importlib
import io
import pkgutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli import commands
from cli.base import data_folder, root, say, translate_help
from resources.language import tr, translate_plural, use_window_language

if TYPE_CHECKING:
    from attendance.names import Alphabet


def load() -> click.Group:
    """Returns the root command, with every command added to it."""
    for module in pkgutil.walk_packages(commands.__path__, f"{commands.__name__}."):
        importlib.import_module(module.name)
    root.callback = _open_window_if_no_command
    return root


def _open_window_if_no_command(kiosk: bool) -> None:
    """Opens the window. With no display, someone new is shown the demo in the terminal instead."""
    from cli import window
    from cli.commands import demo

    if click.get_current_context().invoked_subcommand:
        return
    if window.has_display():
        window.open_window(kiosk=kiosk)
    from attendance.site import is_unused

    if not is_unused(data_folder()):
        raise click.ClickException(
            tr("There is no display to open the window on. See rollbook --help for the commands.")
        )
    say(tr("There is no display, so the demo runs here. See rollbook --help for the other commands."))
    demo.in_terminal(None)


def main(arguments: list[str] | None = None) -> None:
    _use_utf8()
    if _asks_for_window(sys.argv[1:] if arguments is None else arguments):
        use_window_language()
    # Only now, since modules translate as they load.
    from attendance import names
    from attendance.maintenance import memory
    from cli import failures

    memory.collect_less_often()
    _translate_click()
    names.use_alphabet(_alphabet)
    opened: list[Path] = []
    try:
        translate_help(load()).main(arguments, prog_name="rollbook", obj=opened)
    except Exception as error:
        say(tr("Error: {message}").format(message=failures.describe(error, opened[0] if opened else None)))
        sys.exit(1)


def _asks_for_window(arguments: list[str]) -> bool:
    """Whether the arguments name no command, or only the demo. It loads no command to find out."""
    context = click.Context(root, resilient_parsing=True, **root.context_settings)
    options, rest, _ = root.make_parser(context).parse_args(list(arguments))
    return rest in ([], ["demo"]) and options.get("help") is not True


def _translate_click() -> None:
    """Gives click's own messages our translations. It would look only for compiled ones."""
    for name, module in list(sys.modules.items()):
        if name.startswith("click."):
            vars(module).update(_=tr, ngettext=translate_plural)


def _alphabet() -> "Alphabet":
    """Asks Qt for the user's alphabet. Only what sorts names loads Qt, and a server may lack its libraries."""
    from attendance import names

    try:
        from gui import alphabet
    except ImportError:
        return names.plain_alphabet()
    return alphabet.of_user()


def _use_utf8() -> None:
    """Makes pipes and files UTF-8, which on Windows they are not. A terminal keeps its own encoding."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
