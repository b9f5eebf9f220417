"""What users read can be translated, and what programs read stays the same."""

import ast
import json
import os
import re
import runpy
import shutil
import string
import subprocess
import sys
from collections import defaultdict

import pytest
from babel.messages.pofile import write_po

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
    path = folder / "resources/locale/eo/window.po"
    path.parent.mkdir()
    with path.open("wb") as file:
        write_po(file, catalogue)
    path.with_name("kiosk.po").touch()
    return folder


@pytest.fixture
def translated(translated_copy, tmp_path):
    def run(*arguments, code=0):
        result = subprocess.run(
            [sys.executable, translated_copy / "main.py", "--data", tmp_path / "data", *arguments],
            env=os.environ | {"ROLLBOOK_LANGUAGE": "eo", "PYTHONPATH": str(ROOT)},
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


def fields_in(texts):
    """The names in the braces of some texts. An unnamed field is ""."""
    fields = (field for text in texts for _, field, _, _ in string.Formatter().parse(text.value))
    return {re.split(r"[.\[]", field)[0] for field in fields if field is not None}


def templates(node, assignments):
    """Yields the translated texts that an expression can stand for, following names to their assignments."""
    match node:
        case ast.Call(func=ast.Name(id="tr"), args=[text]) if is_text(text):
            yield text
        case ast.Name(id=name):
            earlier = [one for one in assignments[name] if one.end_lineno < node.lineno]
            if earlier:
                yield from templates(max(earlier, key=lambda one: one.lineno).value, assignments)
        case ast.IfExp(body=one, orelse=other):
            yield from (*templates(one, assignments), *templates(other, assignments))
        case ast.Subscript(value=table):
            yield from templates(table, assignments)
        case ast.Dict(values=choices):
            for choice in choices:
                yield from templates(choice, assignments)


def wrongly_filled(nodes):
    """Yields the place of each message that lacks a field that it names, or is given one that it does not name."""
    assignments = defaultdict(lambda: defaultdict(list))
    for path, node in nodes:
        if isinstance(node, ast.Assign):
            assignments[path][ast.unparse(node.targets[0])].append(node)
    # A comprehension's own names hide any that were assigned before it.
    hidden = {
        name
        for _, node in nodes
        for loop in getattr(node, "generators", [])
        for name in ast.walk(node)
        if isinstance(name, ast.Name) and name.id in re.findall(r"\w+", ast.unparse(loop.target))
    }
    for path, node in nodes:
        if called(node) == "trn":
            texts, given = list(filter(is_text, node.args[:2])), {"count"}
        elif (
            called(node) == "format"
            and isinstance(node.func, ast.Attribute)
            and node.func.value not in hidden
        ):
            texts, given = list(templates(node.func.value, assignments[path])), {"" for _ in node.args}
        else:
            continue
        given |= {keyword.arg for keyword in node.keywords}
        # A plural need not show its count, and the names in **values cannot be read here.
        named = fields_in(texts) | ({"count"} if called(node) == "trn" else set())
        # Wordings that are chosen in branches share one call, so each may leave some values unused.
        chosen = called(node) == "format" and called(node.func.value) != "tr"
        if texts and None not in given and not (named <= given if chosen else named == given):
            yield f"{path}:{node.lineno}"


@pytest.mark.parametrize(
    ("source", "wrong"),
    [
        ('tr("Added {name}.").format(name=name)', False),
        ('tr("Added {name}.").format(id=name)', True),
        ('tr("Added.").format(name=name)', True),
        ('cause = tr("{name} has {count}.")\ncause.format(name=name)', True),
        ('WORDS = {1: tr("{name}"), 2: tr("{id}")}\nWORDS[1].format(name=name)', True),
        ('trn("A day", "{count} days", 2)', False),
        ('trn("A day for {name}", "{count} days for {name}", 2)', True),
    ],
)
def test_wrong_fields_are_noticed(source, wrong):
    assert any(wrongly_filled([("a.py", node) for node in ast.walk(ast.parse(source))])) == wrong


def test_every_message_is_given_the_fields_that_it_names(nodes):
    assert not list(wrongly_filled(nodes))
