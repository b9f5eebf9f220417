"""Rewrites the list in docs/programmer/commands.md from the help: ``python -m tests.cli.manual``."""

import click

from cli.app import load
from tests.support import ROOT

PAGE = ROOT / "docs/programmer/commands.md"
HEADING = "## All commands\n"


def commands(group, path=("rollbook",)):
    for name, command in sorted(group.commands.items()):
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield (*path, name), command


def usage(path, command):
    """A command with its arguments and the options that it requires. Its help has the others."""
    context, words = click.Context(command), list(path)
    for parameter in sorted(command.params, key=lambda parameter: isinstance(parameter, click.Option)):
        if isinstance(parameter, click.Argument):
            words.append(parameter.make_metavar(context))
        elif parameter.required:
            words += parameter.opts[0], parameter.make_metavar(context).strip("[]").removesuffix(" RANGE")
    return " ".join(words)


def listing():
    lines = [HEADING, "| Command | Does |", "|---|---|"]
    for path, command in commands(load()):
        summary = " ".join(command.help.split("\n\n")[0].split()).replace("<", "\\<")
        lines.append(
            "| "
            + " | ".join(cell.replace("|", "\\|") for cell in (f"`{usage(path, command)}`", summary))
            + " |"
        )
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text(encoding="utf-8").partition(HEADING)[0] + listing(), encoding="utf-8")
