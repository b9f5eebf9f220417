import subprocess
import sys

import pytest

from gui import libraries

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")


@pytest.fixture
def no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)


@linux_only
def test_a_missing_qt_library_names_its_package(rollbook, monkeypatch, no_display):
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(libraries, "_loads", lambda library: library != "libxcb-cursor.so.0")
    assert "sudo apt install libxcb-cursor0." in rollbook(code=1).err


@linux_only
def test_with_no_display_an_empty_folder_gets_the_demo_and_a_used_one_a_message(
    rollbook, monkeypatch, no_display
):
    shown = []
    monkeypatch.setattr("cli.commands.demo.in_terminal", shown.append)
    rollbook()
    rollbook("people", "add", "1", "Ana")
    assert "no display" in rollbook(code=1).err
    assert len(shown) == 1


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", "cv2 PySide6 numpy sqlite_utils"),
        ("people list", "cv2 PySide6 openvino scipy"),
        ("report daily", "cv2 PySide6 openvino scipy"),
        ("review list", "cv2 PySide6 openvino scipy"),
    ],
)
def test_a_command_that_needs_no_vision_loads_none(tmp_path, command, unwanted):
    code = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from cli.app import main; main()"
    )
    arguments = [sys.executable, "-c", code, "--data", tmp_path, *command.split()]
    loaded = subprocess.run(arguments, capture_output=True, text=True, check=True).stdout.split()
    assert "cli.app" in loaded
    assert set(loaded).isdisjoint(unwanted.split())
