import tempfile

import pytest

from attendance.demo import cast, organisation
from attendance.demo.site import PASSWORD
from attendance.errors import AttendanceError
from attendance.people import roster


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """Lists the demo's folders."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return lambda: list(tmp_path.glob("rollbook-demo-*"))


def test_the_workplace_from_the_welcome_screen_and_back(open_window, site, folders, monkeypatch):
    monkeypatch.setattr("recognition.sources.webcams.attached", list)
    user = open_window(set_up=False)
    user.click("Try the demo first")
    user.sees("Demo: a made-up workplace", 120)
    user.until(lambda: len(user.rows("Today")) == cast.COUNT)
    assert "Left to set up" not in user.text()

    user.click("Kiosk")
    user.sees("Morgan Achterberg", 30)
    assert not user.window.isFullScreen()
    user.click("ID and PIN")
    user.pause(5)  # Long enough for the film's next person to come.
    user.type("ID", cast.person_id(cast.WITH_PIN), enter=True)
    user.type("PIN", cast.PIN, enter=True)
    user.sees("Frankie Doyle")
    user.until(lambda: not user.window.context.cameras.at_kiosk.borrowed)
    user.click("Administration")
    user.sees(PASSWORD)
    user.click("A time card")
    user.sees("Alex Moreno (S01)")
    user.click("Exceptions")
    user.sees("5 to look at")
    user.click("Try your own face")
    user.sees("No webcam was found")
    user.click("OK")
    user.go("cameras")
    assert not user.window.shell.pages["cameras"]._login.isVisible()

    user.click("Leave the demo")
    user.sees("Welcome to Rollbook")
    assert (roster.everyone(site), folders()) == ([], [])


def test_the_school_and_closing_at_its_kiosk(open_window, folders, monkeypatch):
    build = organisation.build
    monkeypatch.setattr(organisation, "build", lambda _, progress: build("school", progress))
    user = open_window(set_up=False, demo=True)
    user.sees("Demo: a made-up school", 120)
    user.click("A register")
    user.sees("Mathematics")
    user.click("At risk")
    user.until(lambda: {"S04", "S19"} <= {row[0] for row in user.rows("Students at risk")})
    user.click("Kiosk")
    user.sees("for Mathematics", 30)
    assert user.window.close() and folders() == []


def test_closing_while_it_is_being_made_removes_its_data(open_window, folders):
    user = open_window(set_up=False, demo=True)
    user.until(folders)
    user.window.close()
    assert folders() == []


def test_without_the_sample_faces_it_says_how_to_get_them(open_window, folders, monkeypatch):
    def missing(*_):
        raise AttendanceError("The sample faces are not installed.")

    monkeypatch.setattr("attendance.demo.faces.sample_photo", missing)
    user = open_window(set_up=False)
    user.click("Try the demo first")
    user.sees("The sample faces are not installed.")
    user.click("OK")
    user.sees("Welcome to Rollbook")
    assert folders() == []
