import re

import click
import pytest

from cli.app import load
from tests.cli import manual

ROOT = manual.PAGE.parents[1]
PAGES = [ROOT / "README.md", *sorted(manual.PAGE.parent.glob("*.md"))]


def test_the_list_of_commands_is_the_real_one():
    assert manual.PAGE.read_text(encoding="utf-8").endswith(manual.listing()), (
        "Run python -m tests.cli.manual"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_names_only_real_commands_options_and_files(page):
    text = page.read_text(encoding="utf-8").partition(manual.HEADING)[0]
    for line in re.findall(r"(?:^|`)rollbook ([^`\n#]+)", text, re.MULTILINE):
        command, words = load(), line.split()
        while isinstance(command, click.Group) and words and re.fullmatch(r"[a-z][a-z-]*", words[0]):
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        options = {"--help", *(name for one in command.params for name in one.opts + one.secondary_opts)}
        assert set(re.findall(r"(?<!\S)--[a-z-]+", line)) <= options, line
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / link).exists(), link
