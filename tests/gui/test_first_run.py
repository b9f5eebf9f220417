import functools
import http.server
import shutil
import threading
import time

import pytest
from PySide6.QtWidgets import QApplication, QComboBox

from attendance import settings
from attendance.access import accounts
from attendance.backup import backups
from attendance.checkin import cameras
from attendance.faces import models
from attendance.people import roster
from attendance.schedules import zone
from gui.setup.recovery_code import RecoveryCode
from recognition.engines import models as model_files
from tests.gui import door
from tests.support import faces
from tests.support.passive import only_from


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """The folder that downloads come from, by way of a loopback server. It starts empty."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "hub")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        monkeypatch.setattr(
            model_files, "SOURCES", only_from(f"http://127.0.0.1:{server.server_port}/{{file}}")
        )
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield tmp_path / "hub"
        server.shutdown()
        thread.join()


def test_a_workplace_is_offered_the_overtime_rules(open_window, site):
    user = open_window(set_up=False)
    user.click("Set up Rollbook")
    user.settle()
    user.type("Organisation", "Hill & Dale")
    door.choose(user.find("Overtime is worked out for", QComboBox), "Each week")
    user.click("Arriving early counts as work")
    user.click("Next")
    user.sees("Make your account")
    assert (settings.OVERTIME_BASIS.get(site), settings.EARLY_COUNTS.get(site)) == ("weekly", "no")


def test_first_run(hub, open_window, site, tmp_path, monkeypatch):
    user = open_window(set_up=False)
    user.click("Set up Rollbook")
    user.type("Organisation", "Hill & Dale")
    user.click("A school, with classes and roll call")
    user.type("Time zone", "Atlantis")
    user.click("Next")
    user.sees("not a time zone")
    user.type("Time zone", "Tokyo")
    user.click("Next")
    user.type("Password", user.password, enter=True)
    user.sees("Type your name")
    user.type("Your name", "Olive")
    user.type("Password again", "something else", enter=True)
    user.sees("differ")
    user.type("Password again", user.password, enter=True)
    user.will_choose(tmp_path / "code")
    user.click("Save as a file…")
    user.sees("Saved as")
    code = user.window.findChild(RecoveryCode).code.text()
    assert code in (tmp_path / "code.txt").read_text(encoding="utf-8")
    user.click("Next")
    user.settle()
    door.choose(user.find("Camera", QComboBox), "Video file or folder")
    user.will_choose(door.film(site, 1))
    user.click("Choose a video…")
    preview = user.find("Camera picture")
    user.until(lambda: preview.source and preview.source.state == "running")
    user.click("Next")
    user.click("Download the models")
    user.sees("could not be downloaded")
    shutil.copytree(faces.MODELS, hub)
    user.click("Download the models")
    user.click("Enrol the first person")
    user.sees("Enrol someone")

    assert (settings.ORGANISATION.get(site), settings.KIND.get(site)) == ("Hill & Dale", "school")
    assert (zone.current(site), models.best_engine(site)) == ("Asia/Tokyo", "neural")
    assert [(camera.name, camera.turn, camera.always) for camera in cameras.listing(site)] == [
        ("Front door", True, False)
    ]
    assert accounts.sign_in(site, "Olive", user.password).account.role == "owner"
    assert accounts.recover(site, code, "another password")


def test_enter_starts_first_run_even_if_the_window_was_up_before_the_data(open_window, monkeypatch):
    monkeypatch.setattr(accounts, "has_password", lambda _: time.sleep(0.3))
    user = open_window(set_up=False)
    assert QApplication.focusWidget() is user.find("Set up Rollbook")


def test_a_damaged_folder_says_so_and_can_be_restored(open_window, site):
    accounts.set_password(site, "correct horse")
    roster.save(site, roster.Person("1", "Ana"))
    backups.make_daily(site)
    site.close()
    site.store.path.write_bytes(b"damaged" * 1000)
    user = open_window(set_up=False)
    user.sees("The database is damaged")
    assert "'rollbook " not in user.text()
    user.click("Restore a backup…")
    user.settle()
    user.click("Next")
    user.sees("People: 1.")
    user.click("Restore")
    user.until(lambda: user.window.desk)
    user.sees("Rollbook is locked")
    user.type("Password", "correct horse", enter=True)
    user.sees("has been restored")
    assert [person.name for person in roster.everyone(user.window.context.site)] == ["Ana"]


def test_with_the_key_lost_the_keypad_still_works(open_window, site):
    door.enrol(site, 1, engine="basic")
    door.add_camera(site, door.film(site, 1))
    shutil.rmtree(site.key_folder)
    user = open_window()
    user.sees("The key to the face data cannot be found")
    user.click("Open the kiosk")
    user.sees("Faces are not being recorded")
    user.type("ID", "P1", enter=True)
    user.type("PIN", door.PIN, enter=True)
    user.sees("In at")
    user.unlock()
    user.go("live")
    user.sees("cannot be read from")
    assert "'rollbook " not in user.text()
    user.click("Enrol afresh…")
    user.click("Discard")
    user.type("Password", user.password, enter=True)
    user.sees("People who must enrol again: 1.")
    assert len(door.punched(site)) == 1
