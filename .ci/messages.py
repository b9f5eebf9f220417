"""Writes the template for translators, with every text that a user can see: ``python .ci/messages.py FILE.pot``."""

import ast
import inspect
import os
import sys
from pathlib import Path

import click
from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import write_po

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("attendance", "cli", "gui", "recognition", "resources", "storage")
# How many of a function's first arguments are texts for translators.
FUNCTIONS = {"tr": 1, "trn": 2, "mark": 1, "audit": 1}
# The Literal types whose values the commands translate in their tables.
CODES = ("Cause", "Half", "Hint", "MarkStatus", "Result", "Status")


def called(node):
    """Returns the name of the function that a node calls, or "" if it is not a call."""
    return getattr(node.func, "id", getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else ""


def is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def source_nodes():
    """Yields every node of the source's syntax trees, with the path of its file."""
    for package in PACKAGES:
        for path in sorted((ROOT / package).rglob("*.py")):
            name = path.relative_to(ROOT).as_posix()
            yield from ((name, node) for node in ast.walk(ast.parse(path.read_bytes())))


def source_messages():
    for path, node in source_nodes():
        texts = node.args[: FUNCTIONS[called(node)]] if called(node) in FUNCTIONS else []
        if texts and all(map(is_text, texts)):
            yield tuple(text.value for text in texts) if texts[1:] else texts[0].value, (path, node.lineno)
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") in CODES:
            yield from ((code.value, (path, code.lineno)) for code in filter(is_text, ast.walk(node.value)))
        # A table in the terminal is headed by the names of a report's columns, or by the keys of a command's rows.
        if called(node) == "Column" and path.startswith("attendance/"):
            names = node.args[:1]
        else:
            names = node.keys if isinstance(node, ast.Dict) and path.startswith("cli/commands/") else []
        for name in filter(is_text, names):
            if name.value.isidentifier():
                yield name.value.replace("_", " "), (path, name.lineno)


def help_messages(command, path="rollbook"):
    """Yields the help of the loaded commands, as ``cli.base.translate_help`` looks it up."""
    for item in (command, *command.params):
        if getattr(item, "help", None):
            yield inspect.cleandoc(item.help), (path, None)
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from help_messages(subcommand, f"{path}/{name}")


def catalogue():
    from cli.app import load

    found = [*source_messages(), *help_messages(load())]
    consent = "resources/consent.txt"
    found.append(((ROOT / consent).read_text(encoding="utf-8").strip(), (consent, 1)))
    for path, line, message, *_ in extract_from_dir(Path(click.__file__).parent):
        found.append((message, (f"click/{path}", line)))
    messages = Catalog(project="Rollbook")
    for message, place in found:
        messages.add(message, locations=[place])
    return messages


if __name__ == "__main__":
    # The commands must load in English, whatever the translator's own language.
    os.environ["ROLLBOOK_LANGUAGE"] = "en"
    sys.path.insert(0, str(ROOT))
    with Path(sys.argv[1]).open("wb") as file:
        write_po(file, catalogue())
