"""Brings the translations up to date with the source, and lists what is missing: ``python .ci/messages.py``."""

import ast
import inspect
import io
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
# Where the texts come from that someone at the kiosk, or reading the consent notice, can see.
KIOSK = (
    *(
        "resources/consent.txt",
        "attendance/people/notice_texts.py",
        "gui/kiosk/",
        "attendance/access/credentials.py",
    ),
    *(
        "attendance/checkin/punching.py",
        "attendance/checkin/pin_punching.py",
        "attendance/checkin/own_record.py",
    ),
)
# These are in those folders, but are shown in the window.
NOT_KIOSK = ("gui/kiosk/camera_thumbnail.py", "gui/kiosk/awake.py")
COMMANDS = ("cli/", "click/", "rollbook")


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


def place_order(place):
    return place[0].startswith(COMMANDS), place[0], place[1] or 0


def catalogue():
    from cli.app import load

    found = [*source_messages(), *help_messages(load())]
    consent = "resources/consent.txt"
    found.append(((ROOT / consent).read_text(encoding="utf-8").strip(), (consent, 1)))
    for path, line, message, *_ in extract_from_dir(Path(click.__file__).parent):
        found.append((message, (f"click/{path}", line)))
    messages = Catalog(project="Rollbook")
    for message, place in found:
        entry = messages.add(message, locations=[place])
        entry.locations.sort(key=place_order)
    return messages


def part_of(message):
    """Returns the name of the file that a message is translated in."""
    places = [path for path, _ in message.locations]
    if any(path.startswith(KIOSK) and path not in NOT_KIOSK for path in places):
        return "kiosk"
    return "commands" if all(path.startswith(COMMANDS) for path in places) else "window"


def english_of(message):
    return list(message.id) if message.pluralizable else [message.id]


def update(folder, messages):
    """Rewrites a language's files with today's messages, and returns those that have no translation."""
    from resources import catalogues

    paths = sorted(folder.glob("*.po"))
    known = {tuple(english): found for path in paths for english, found in catalogues.entries(path)}
    header = (folder / "kiosk.po").read_text(encoding="utf-8").split("\n\n")[0].strip()
    in_order = sorted((one for one in messages if one.id), key=lambda one: place_order(one.locations[0]))
    missing = []
    for path in paths:
        made = Catalog()
        made.mime_headers = [("Plural-Forms", header.partition("Plural-Forms:")[2].partition("\\n")[0])]
        for message in in_order:
            if part_of(message) == path.stem:
                found = known.get(tuple(english_of(message)), [""])
                text = tuple(found) if message.pluralizable else found[0]
                made.add(message.id, text, locations=[(message.locations[0][0], None)]).flags.clear()
                missing += [] if all(found) else [(path, message)]
        body = io.BytesIO()
        write_po(body, made, width=0, omit_header=True)
        path.write_text(f"{header}\n\n{body.getvalue().decode().strip()}\n", encoding="utf-8", newline="\n")
    return missing


if __name__ == "__main__":
    # The commands must load in English, whatever the translator's own language.
    os.environ["ROLLBOOK_LANGUAGE"] = "en"
    sys.path.insert(0, str(ROOT))
    messages = catalogue()
    folders = sorted(path.parent for path in ROOT.glob("resources/locale/*/kiosk.po"))
    missing = [found for folder in folders for found in update(folder, messages)]
    for path, message in missing:
        print(f"{path.relative_to(ROOT).as_posix()}: {english_of(message)[-1]!a}")
    print(f"Texts with no translation: {len(missing)}")
