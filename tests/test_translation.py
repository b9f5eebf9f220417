"""What users read can be translated, and what programs read stays the same."""

import ast
import json
import os
import re
import runpy
import shutil
import subprocess
import sys

import pytest
from babel.messages.mofile import write_mo

from tests.support import ROOT

MESSAGES = runpy.run_path(str(ROOT / ".ci/messages.py"))
called, is_text = MESSAGES["called"], MESSAGES["is_text"]


@pytest.fixture(scope="module")
def translated_copy(tmp_path_factory):
    """A copy of main.py and resources/, with a language that puts every message in ⟦brackets⟧."""
    folder = tmp_path_factory.mktemp("translated")
    shutil.copy(ROOT / "main.py", folder)
    shutil.copytree(ROOT / "resources", folder / "resources")
    catalogue = MESSAGES["catalogue"]()
    catalogue.locale, catalogue.fuzzy = "eo", False
    for message in filter(lambda message: message.id, catalogue):
        message.string = (
            tuple(f"⟦{one}⟧" for one in message.id) if message.pluralizable else f"⟦{message.id}⟧"
        )
    path = folder / "resources/locale/eo/LC_MESSAGES/rollbook.mo"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_mo(file, catalogue)
    return folder


@pytest.fixture
def translated(translated_copy, tmp_path):
    def run(*arguments, code=0):
        result = subprocess.run(
            [sys.executable, translated_copy / "main.py", "--data", tmp_path / "data", *arguments],
            env=os.environ | {"LANGUAGE": "eo", "PYTHONPATH": str(ROOT)},
            capture_output=True,
            encoding="utf-8",
        )
        assert result.returncode == code, result.stderr
        return result.stdout + result.stderr

    return run


def test_help_is_translated(translated):
    shown = translated("people", "add", "--help")
    for text in ("⟦Add a person.⟧", "⟦Their department.⟧", "⟦Options⟧", "⟦Show this message and exit.⟧"):
        assert text in shown


def test_results_headings_errors_and_the_audit_log_are_translated(translated):
    assert "⟦Added Ana.⟧" in translated("people", "add", "1", "Ana")
    assert translated("people", "list").startswith("⟦person id⟧  ⟦name⟧")
    assert re.fullmatch(r"⟦Error: ⟦.*nobody.*⟧⟧\n", translated("people", "archive", "nobody", code=1))
    assert "⟦add person⟧" in translated("audit")


def test_the_default_consent_notice_is_listed_for_translators():
    assert (ROOT / "resources/consent.txt").read_text(encoding="utf-8").strip() in MESSAGES["catalogue"]()


def test_json_is_the_same_in_every_language(translated, rollbook):
    rollbook("people", "add", "1", "Ana")
    rollbook("shift", "add", "Day", "--start", "09:00", "--end", "17:00")
    rollbook("punches", "add", "1", "2026-03-02 09:00", "--reason", "Forgot")
    for command in ("people list", "shift list", "settings list", "report daily --month 2026-03"):
        arguments = (*command.split(), "--json")
        rows = [json.loads(line) for line in translated(*arguments).splitlines() if line.startswith("{")]
        assert rows == rollbook(*arguments).rows != []


@pytest.fixture(scope="module")
def nodes():
    return list(MESSAGES["source_nodes"]())


def test_no_text_is_put_together_before_it_is_translated(nodes):
    assert not [
        f"{path}:{node.lineno}"
        for path, node in nodes
        if called(node) in ("tr", "trn", "mark")
        for text in node.args[: MESSAGES["FUNCTIONS"][called(node)]]
        if isinstance(text, ast.JoinedStr | ast.BinOp) or called(text) == "format"
    ]


def has_bare_words(node):
    """Whether an expression's value holds words that are written there and not translated."""
    match node:
        case ast.JoinedStr(values=parts) | ast.BoolOp(values=parts):
            return any(map(has_bare_words, parts))
        case ast.BinOp(left=one, right=other) | ast.IfExp(body=one, orelse=other):
            return has_bare_words(one) or has_bare_words(other)
        case ast.FormattedValue(value=text) | ast.Call(func=ast.Attribute(value=text, attr="format")):
            return has_bare_words(text)
    return is_text(node) and bool(re.search(r"[A-Za-z]{2}", re.sub(r"\{.*?\}", "", node.value)))


@pytest.mark.parametrize(
    ("source", "bare"),
    [
        ('"No one."', True),
        ('f"Added {name}."', True),
        ('"Added {name}.".format(name=name)', True),
        ('tr("Added.") if new else "Kept."', True),
        ('tr("Added.") + " Again."', True),
        ('tr("Added {name}.").format(name=name)', False),
        ('f"{path}: {cause}"', False),
    ],
)
def test_untranslated_words_are_noticed(source, bare):
    assert has_bare_words(ast.parse(source, mode="eval").body) == bare


def test_every_problem_and_message_is_translated(nodes):
    classes = [node for _, node in nodes if isinstance(node, ast.ClassDef)]
    problems, known = {"Problem"}, set()
    while problems != known:
        known = set(problems)
        problems |= {
            one.name for one in classes if known & {ast.unparse(b).split(".")[-1] for b in one.bases}
        }
    assert "AttendanceError" in problems
    # A problem's cause and remedy come first. Later arguments, such as a message's tone, are codes.
    texts = dict.fromkeys(problems, 2) | {"ClickException": 1, "UsageError": 1, "BadParameter": 1, "say": 1}
    assert not [
        f"{path}:{node.lineno}"
        for path, node in nodes
        if (count := texts.get(called(node)))
        for text in (
            *node.args[:count],
            *(k.value for k in node.keywords if k.arg in ("cause", "remedy", "message")),
        )
        if has_bare_words(text)
    ]
