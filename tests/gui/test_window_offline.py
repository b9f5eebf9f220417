import sys

import pytest
from PySide6.QtWidgets import QComboBox

from attendance.faces import capture
from tests.gui import door
from tests.gui.cameras.test_wizard import add_someone, agree, save_with_pin
from tests.privacy import whole_run
from tests.support import faces


@pytest.fixture
def attempts():
    """What Python tried of the network during the test, on any thread. Each attempt is blocked."""
    guarding = [True]
    # A hook cannot be taken off again.
    sys.addaudithook(lambda *event: guarding and whole_run.guard(*event))
    yield whole_run.attempts
    guarding.clear()


def test_the_window_tries_no_connection_from_first_run_to_the_report(
    attempts, open_window, site, tmp_path, monkeypatch
):
    monkeypatch.setattr(capture, "_PATIENCE_SECONDS", 0.5)  # This head never turns.
    user = open_window(set_up=False)
    user.click("Set up Rollbook")
    user.type("Organisation", "Example", enter=True)
    user.type("Your name", "Olive")
    user.type("Password", user.password)
    user.type("Password again", user.password, enter=True)
    user.sees("Your recovery code")
    user.click("Next")
    user.settle()
    door.choose(user.find("Camera", QComboBox), "Video file or folder")
    user.type("Video or folder", str(door.film(site, 1, (1, 3, 7))))
    user.click("Ask for a head turn")
    user.click("Next")
    user.will_choose(faces.MODELS)
    user.click("From a folder…")
    user.click("Later")
    user.go("live")
    add_someone(user)
    agree(user)
    user.sees("5 photos", 30)
    user.click("Next")
    save_with_pin(user)
    user.click("Close")
    user.until(lambda: door.punched(site))
    user.will_choose(tmp_path / "today.pdf")
    user.click("Export today's report")
    user.sees("Saved as")
    for page in ("review", "people", "reports", "cameras", "settings"):
        user.go(page)
    user.click("Open the kiosk")
    user.find("ID and PIN")
    user.window.shut_down()
    assert attempts == []
    # Qt's own connections would not pass through Python.
    assert "PySide6.QtNetwork" not in sys.modules
