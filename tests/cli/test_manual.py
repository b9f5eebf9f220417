import re

import click
import pytest

from cli.app import load
from tests.cli import manual
from tests.support import ROOT

INDEX = ROOT / "docs/README.md"
MANUAL = sorted(INDEX.parent.rglob("*.md"))
every_page = pytest.mark.parametrize(
    "page",
    [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def links(page):
    """Each relative link on a page, as the file that it leads to and the anchor in that file."""
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path if path else page).resolve(), anchor


def anchors(page):
    """The anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_list_of_commands_is_the_real_one():
    assert manual.PAGE.read_text(encoding="utf-8").endswith(manual.listing()), (
        "Run python -m tests.cli.manual"
    )


@every_page
def test_a_page_names_only_real_commands_and_options(page):
    text = page.read_text(encoding="utf-8").partition(manual.HEADING)[0]
    for line in re.findall(r"(?:^|`)rollbook ([^`\n#]+)", text, re.MULTILINE):
        command, words = load(), line.split()
        while isinstance(command, click.Group) and words and re.fullmatch(r"[a-z][a-z-]*", words[0]):
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        options = {"--help", *(name for one in command.params for name in one.opts + one.secondary_opts)}
        assert set(re.findall(r"(?<!\S)--[a-z-]+", line)) <= options, line


@every_page
def test_every_link_leads_to_a_real_file_and_heading(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_the_index_lists_every_page():
    listed = {INDEX.resolve(), *(target for target, _ in links(INDEX))}
    assert not {page.resolve() for page in MANUAL} - listed
