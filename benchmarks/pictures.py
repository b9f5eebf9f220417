"""Makes the README's pictures of the real window, from the demo. Every name and punch in them is made up.

The faces are from the ORL database, by AT&T Laboratories Cambridge.
"""

import argparse
import io
import os
import tempfile
from pathlib import Path

import PIL.Image
from PySide6.QtCore import QBuffer
from PySide6.QtWidgets import QApplication

from gui import theme
from gui.shell.window import MainWindow
from tests.support.user import User


def save(user, path):
    """Saves what is under the demo's bar."""
    user.settle()
    user.pause(0.4)
    if focused := user.window.focusWidget():
        focused.clearFocus()
    buffer = QBuffer()
    user.window.desk.grab().save(buffer, "PNG")
    picture = PIL.Image.open(io.BytesIO(buffer.data().data())).convert("RGB")
    picture.quantize(256, PIL.Image.Quantize.MAXCOVERAGE, kmeans=2, dither=PIL.Image.Dither.NONE).save(
        path, optimize=True
    )
    print(f"{path.name}: {path.stat().st_size // 1000} kB")


def main(folder):
    QApplication([])
    theme.apply("light")
    with tempfile.TemporaryDirectory() as unused:
        window = MainWindow(Path(unused), demo=True)
        window.resize(1280, 740)
        window.show()
        user = User(window, patience=120)
        user.sees("Last four weeks")
        save(user, folder / "today.png")
        user.click("Exceptions")
        save(user, folder / "exceptions.png")
        user.click("Kiosk")
        user.sees("Checked in")
        save(user, folder / "kiosk.png")
        user.click("See a school")
        user.click("A register")
        save(user, folder / "register.png")
        window.shut_down()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[1] / "docs" / "images")
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["QT_LOGGING_RULES"] = "default.warning=false"
    main(parser.parse_args().output)
