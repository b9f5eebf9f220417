"""PySide can crash if one thread builds a Qt class while another uses Qt, so all are built at the start."""

import json
import re
import subprocess
import sys
from pathlib import Path

import gui

AT_THE_START = """
import json, sys, gui.app
print(json.dumps({name: [*vars(module)] for name, module in sys.modules.items() if "PySide6" in name}))
"""


def test_every_qt_class_is_built_before_the_window_opens(monkeypatch):
    monkeypatch.delenv("PYSIDE6_OPTION_LAZY")
    built = json.loads(subprocess.check_output([sys.executable, "-c", AT_THE_START]))
    source = "".join(path.read_text(encoding="utf-8") for path in Path(gui.__file__).parent.rglob("*.py"))
    used = set(re.findall(r"PySide6\.Qt\w+", source))
    if sys.platform != "linux":
        used.remove("PySide6.QtDBus")
    assert used <= built.keys()
    # Nothing imports this class, so only building them all makes it.
    assert "QDial" in built["PySide6.QtWidgets"]
