"""Output that is piped, and a window that has nowhere to print."""

import os
import subprocess
import sys

import pytest

from attendance.maintenance import logs
from cli import failures
from cli.app import main
from tests.support import ROOT

MAIN = ROOT / "main.py"
NAME = "Łukasz 李"


def test_piped_results_and_errors_are_utf8_whatever_the_systems_encoding(rollbook, tmp_path):
    def piped(*arguments):
        command = [sys.executable, MAIN, "--data", tmp_path / "data", *arguments]
        return subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})

    rollbook("people", "add", "1", NAME)
    assert NAME.encode() in piped("people", "list").stdout
    assert NAME.encode() in piped("people", "erase-face", NAME, "--yes").stderr


@pytest.fixture
def boxes(monkeypatch):
    """The messages shown in boxes, on a computer where the window's code cannot be loaded."""
    shown = []
    monkeypatch.setattr(failures, "show_in_box", shown.append)
    monkeypatch.setattr("gui.libraries.require", lambda window: None)
    monkeypatch.setitem(sys.modules, "gui.app", None)
    return shown


def fail(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    assert stop.value.code == 1


@pytest.mark.parametrize("start", [[], ["--kiosk"], ["demo"]])
def test_a_failed_start_with_no_standard_error_is_shown_and_logged(boxes, monkeypatch, tmp_path, start):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    fail("--data", tmp_path / "new", *start)
    (message,) = boxes
    log = logs.path(tmp_path / "new")
    assert "gui.app" in message and str(log) in message
    assert "Traceback" in log.read_text("utf-8")


def test_a_bundle_shows_it_too_and_names_no_log_that_it_could_not_write(boxes, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    (tmp_path / "file").touch()
    fail("--data", tmp_path / "file/data")
    (message,) = boxes
    assert "gui.app" in message and "details" not in message


def test_no_box_holds_up_a_terminal_or_a_scheduled_command(boxes, monkeypatch, tmp_path, capsys):
    fail("--data", tmp_path)
    assert "gui.app" in capsys.readouterr().err
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", None)
        fail("--data", tmp_path, "people", "erase-face", "nobody", "--yes")
    assert boxes == []
