"""Rewrites the list in docs/programmer/commands.md from the help: ``python -m tests.cli.manual``."""

import click

from cli.app import load
from tests.support import ROOT

PAGE = ROOT / "docs/programmer/commands.md"
HEADING = "## All commands\n"
DATES = "[--from DATE] [--to DATE] [--month YYYY-MM] [--period this|last]"


def commands(group, path=("rollbook",)):
    for name, command in sorted(group.commands.items()):
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield (*path, name), command


def usage(path, command):
    context, words = click.Context(command), list(path)
    for parameter in sorted(command.params, key=lambda parameter: isinstance(parameter, click.Option)):
        if isinstance(parameter, click.Argument):
            words.append(parameter.make_metavar(context))
        elif parameter.name != "data":
            value = "" if parameter.is_flag else " " + parameter.make_metavar(context).strip("[]")
            option = "/".join(parameter.opts[:1] + parameter.secondary_opts) + value.replace(" RANGE", "")
            words.append(option if parameter.required else f"[{option}]")
    return " ".join(words).replace(DATES, "[DATES]")


def listing():
    lines = [HEADING, f"`[DATES]` stands for `{DATES}`.\n", "| Command | Does |", "|---|---|"]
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
