import os
import plistlib
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest

from attendance.maintenance import autostart
from attendance.site import Site


@pytest.mark.skipif(sys.platform != "linux", reason="reads a desktop entry")
def test_the_login_entry_is_a_command_that_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    entry = tmp_path / "autostart/rollbook.desktop"
    with Site(tmp_path / '100% "our" data') as site:
        autostart.turn(site, on=True)
        line = entry.read_text().partition("Exec=")[2]
        command = shlex.split(line.replace("\\\\", "\\").replace("%%", "%"))
        assert command[-3:] == ["--data", str(site.folder), "--kiosk"]
        assert (
            b"kiosk" in subprocess.run([*command, "--help"], capture_output=True, check=True, cwd="/").stdout
        )
        autostart.turn(site, on=False)
        assert not entry.exists()


def test_macos_gets_a_launch_agent(site, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(sys, "platform", "darwin")
    autostart.turn(site, on=True)
    agent = plistlib.loads((tmp_path / "Library/LaunchAgents/rollbook.kiosk.plist").read_bytes())
    assert agent["RunAtLoad"] and agent["ProgramArguments"][-1] == "--kiosk"
    assert autostart.is_on(site)


@pytest.mark.skipif(sys.platform != "linux", reason="reads a desktop entry")
def test_a_bundled_program_starts_itself(site, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    autostart.turn(site, on=True)
    line = (tmp_path / "autostart/rollbook.desktop").read_text().partition("Exec=")[2]
    assert shlex.split(line) == [sys.executable, "--data", str(site.folder), "--kiosk"]


@pytest.mark.skipif(sys.platform != "win32", reason="runs a batch file")
def test_the_windows_entry_passes_on_the_folder_as_it_is(tmp_path, monkeypatch):
    program = autostart._program()
    assert Path(program[0]).name == "pythonw.exe"
    told = tmp_path / "told"
    code = f"import sys; open({str(told)!r}, 'wb').write(sys.argv[2].encode())"
    monkeypatch.setattr(autostart, "_program", lambda: [program[0], "-c", code])
    with Site(tmp_path / "100% R&D data") as site:
        autostart.turn(site, on=True)
        (entry,) = Path(os.environ["APPDATA"]).rglob("Startup/Rollbook.cmd")
        subprocess.run(["cmd", "/c", entry], capture_output=True, check=True)
        assert wait_for(told) == str(site.folder)
        autostart.turn(site, on=False)
        assert not entry.exists()


def wait_for(path):
    for _ in range(600):
        if path.exists() and (text := path.read_text("utf-8")):
            return text
        time.sleep(0.1)
    pytest.fail("The program did not start.")
