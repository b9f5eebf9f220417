import subprocess
import sys


def test_no_qt_class_is_left_to_be_built_by_whichever_thread_needs_it_first(monkeypatch):
    monkeypatch.delenv("PYSIDE6_OPTION_LAZY", raising=False)
    code = "import gui.app; from PySide6 import QtCore, QtGui, QtWidgets as W; "
    code += "print(*vars(QtCore), *vars(QtGui), *vars(W))"
    built = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"QXmlStreamReader", "QTextTable", "QDial"} <= set(built.split())
