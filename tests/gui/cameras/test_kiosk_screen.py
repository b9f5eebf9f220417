"""What the kiosk shows, and to whom. Recognition is scripted here; test_kiosk.py uses real faces."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtWidgets import QAbstractButton

from attendance import settings
from attendance.access import pins
from attendance.checkin import review
from attendance.people import roster
from gui.kiosk.audience import Addressee, Witness
from recognition.faces import Box
from tests.attendance.office import Office
from tests.gui import door
from tests.gui.scripted_camera import BEHIND, ScriptedCamera, face


class Entrance:
    """A kiosk at 08:00 on a Tuesday. Ana worked eight hours on Sunday."""

    def __init__(self, open_window, site):
        self.office = Office(site)
        self.ana, self.bo = self.office.hire("1", name="Ana"), self.office.hire("2", name="Bo")
        pins.set_pin(site, self.ana, door.PIN)
        self.office.punch(self.ana, "2026-03-01", "08:00", "16:00")
        self.office.it_is("2026-03-03 08:00")
        door.add_camera(site, door.film(site, 1))
        self.user = open_window(kiosk=True)
        self.camera, self.kiosk = ScriptedCamera(self.user), self.user.window.desk.kiosk

    def type(self, *lines):
        """Types as a badge reader does: into whatever has the focus."""
        for line in lines:
            for key in (*line, Qt.Key.Key_Return):
                self.user.qtbot.keyClick(self.user.window.focusWidget(), key)
        self.user.settle()

    def buttons(self):
        return {key.accessibleName() for key in self.kiosk.findChildren(QAbstractButton) if key.isVisible()}


@pytest.fixture
def at(open_window, site):
    return Entrance(open_window, site)


def test_a_name_shows_only_between_the_punch_and_the_next_person(at):
    at.camera.sees(face("turn", at.ana, side="left", progress=0.5))
    assert at.kiosk.band.prompt == ("Turn left", "left", "", 0.5)
    at.camera.sees(face("turn", at.ana, fault="early"))
    assert "Wait for the arrow" in at.user.text() and "Ana" not in at.user.text()
    queueing = face("waiting", at.bo, 2, BEHIND)
    at.camera.records(at.ana, queueing)
    # She looks down, and only the queue is in view.
    at.camera.sees(queueing)
    assert "Checked in\nAna" in at.user.text() and "OK" not in at.buttons()
    at.camera.sees(face("looking", track=2))
    assert "Ana" not in at.user.text()


def test_one_tap_stores_the_other_direction(at, site):
    at.camera.records(at.ana)
    assert "My hours" not in {key.text() for key in at.kiosk._result.findChildren(QAbstractButton)}
    key = at.user.find("No, I am leaving")
    key.click()
    key.click()
    at.user.sees("Checked out")
    assert [punch.direction for punch in door.punched(site)] == ["unspecified", "out"]
    assert not {"No, I am leaving", "No, I am arriving"} & at.buttons()


def test_a_face_that_is_already_in_must_turn_before_its_tap_counts(at, site):
    at.camera.records(at.ana)
    at.camera.sees(face("looking", track=2))
    at.camera.records(at.ana, track=2)
    at.user.sees("Already in")
    at.user.click("No, I am leaving")
    at.user.settle()
    assert at.camera.redirected == [(at.ana.uuid, "out")] and len(door.punched(site)) == 1
    assert "Face the camera" in at.user.text()


def test_typing_brings_the_keypad_and_a_pin_beside_another_face_is_flagged(at, site):
    assert "OK" not in at.buttons()
    at.type("1")
    for _ in range(5):
        at.camera.sees(face("turn", at.bo, side="left"))
    at.type(door.PIN)
    at.camera.sees(face("turn", at.bo, side="left"))
    assert "Checked in\nAna" in at.user.text() and "Bo" not in at.user.text() and "OK" not in at.buttons()
    assert [(punch.person, punch.liveness) for punch in door.punched(site)] == [(at.ana.uuid, "other face")]
    # The next badge is read, although the field that had the focus has gone.
    at.type("2")
    assert "Type your PIN" in at.user.text() and "Ana" not in at.user.text()


@pytest.mark.parametrize(
    ("frames", "expected"),
    [
        ([[("bo", 1, 200)]] * 5, {"bo"}),
        ([[(None, 1, 200)]] * 5 + [[("bo", 1, 200)]] * 5, {"bo"}),
        # He is too far away to be the one who types.
        ([[("bo", 1, 80)]] * 5, set()),
        # Someone who is not enrolled looks down to type, with Bo close behind.
        ([[(None, 2, 200), ("bo", 1, 150)]] * 5 + [[("bo", 1, 150)]] * 50, set()),
        ([[("ana", 2, 200)]] + [[("bo", 1, 150)]] * 50, {"ana", "bo"}),
    ],
)
def test_only_a_known_face_at_the_keypad_is_a_witness(frames, expected):
    witness = Witness()
    for number, faces in enumerate(frames):
        views = [
            replace(face("looking", None, track, Box(0, 0, size, size)), label=who)
            for who, track, size in faces
        ]
        witness.see(views, 480, number / 10)
    assert witness.recognised_since(0) == expected


def test_looking_at_ones_hours_makes_no_punch_and_ends_when_someone_steps_up(at, site):
    at.camera.sees(face("turn", at.ana))
    at.user.click("My hours")
    at.type("1")
    at.camera.doubts(at.ana, "no turn")
    assert len(review.waiting(site)) == 1
    at.type(door.PIN)
    assert "Ana\n8:00\nHours worked" in at.user.text()
    assert (door.punched(site), review.waiting(site)) == ([], [])
    at.camera.sees(face("turn", at.bo, 2))
    assert "Hours worked" not in at.user.text() and "Ana" not in at.user.text()


def test_someone_who_cannot_turn_gives_their_pin_and_may_then_see_their_hours(at, site):
    at.camera.doubts(at.ana, "cannot turn")
    assert "Now your PIN" in at.user.text() and "Not recorded" not in at.user.text()
    at.user.type("PIN", "٤٨२१", enter=True)
    at.user.find("No, I am leaving")
    at.user.click("My hours")
    at.user.sees("Still in")
    assert [punch.method for punch in door.punched(site)] == ["face and PIN"]


def test_a_tap_soon_after_a_pin_is_asked_for_the_pin_again(at):
    at.camera.doubts(at.ana, "cannot turn")
    at.user.type("PIN", door.PIN, enter=True)
    at.user.sees("Checked in")
    at.camera.sees(face("turn", at.bo, 2))
    at.camera.records(at.ana, track=3)
    at.user.sees("Already in")
    at.user.click("No, I am leaving")
    at.camera.doubts(at.ana, "cannot turn", track=3)
    assert "Now your PIN" in at.user.text() and "Type your PIN" in at.user.text()


def test_a_face_that_never_gives_a_good_picture_is_told_of_the_pin(at, monkeypatch):
    monkeypatch.setattr("gui.kiosk.screen.time", clock := SimpleNamespace())
    told = []
    for seconds, hint in ((0, "straight"), (3, "still"), (5, "straight")):
        clock.monotonic = lambda seconds=seconds: seconds
        at.camera.sees(face("looking", hint=hint))
        told.append(at.kiosk.band.prompt.detail)
    assert told == ["", "", "Use your ID and PIN."]


def test_arabic_mirrors_the_screen_but_not_the_arrows_or_the_digits(at, site):
    def x(widget):
        return widget.mapTo(at.kiosk, widget.rect().center()).x()

    roster.save(site, replace(at.ana, language="ar"))
    at.kiosk.pin.click()
    at.camera.sees(face("turn", at.ana, side="left"))
    at.user.pause(0)
    band = at.kiosk.band
    assert at.kiosk.isRightToLeft() and x(at.kiosk.keypad) < x(band)
    assert band.left.shape == "left" and x(band.left) < x(band)
    assert x(at.user.find("1")) < x(at.user.find("3"))
    at.camera.sees(face("turn", at.bo, 2))
    assert not at.kiosk.isRightToLeft()
    at.user.click("Language")
    at.user.click("العربية")
    assert at.kiosk.isRightToLeft() and settings.LANGUAGE.get(site) == "en"


def test_on_any_screen_the_keys_fit_and_nothing_covers_the_face(at):
    kiosk, window = at.kiosk, at.user.window
    window.showNormal()
    kiosk.pin.click()
    for size in ((800, 480), (1024, 600), (1080, 1920), (3840, 2160)):
        window.resize(*size)
        at.user.until(lambda size=size: kiosk.size().toTuple() == size)
        for track, box in enumerate((Box(0, 0, 150, 180), Box(480, 290, 150, 180), Box(120, 0, 400, 480))):
            at.camera.sees(face("turn", at.ana, track, box, side="left"))
            for _ in range(2):
                before = kiosk.picture._filling.shot
                at.user.until(lambda before=before: kiosk.picture._filling.shot is not before)
            drawn = kiosk.picture.face
            assert QRectF(kiosk.rect()).contains(drawn)
            assert not any(drawn.intersects(QRectF(part.geometry())) for part in (kiosk.band, kiosk.keypad))
        ok = at.user.find("OK")
        assert kiosk.rect().contains(QRect(ok.mapTo(kiosk, ok.rect().topLeft()), ok.size()))
        assert ok.height() >= min(size) / 10


def test_a_result_can_be_read_though_a_stranger_stands_a_little_nearer(at):
    stranger, ana = face("unknown", track=2), face("match", at.ana, 1, BEHIND)
    shown = Addressee(at.ana.uuid, [stranger, ana], 100, typed=False)
    assert [shown.has_given_way([stranger, ana], seconds) for seconds in (100.1, 101.9, 102.1)] == [
        False,
        False,
        True,
    ]
    assert shown.has_given_way([stranger], 100.1)


def test_the_picture_takes_back_a_sheets_place_without_waiting_for_a_frame(at):
    picture = at.kiosk.picture
    at.user.until(lambda: picture._filling.shot)
    picture.source.canvases = frozenset()
    at.user.pause(0.2)
    for width in (300, 600):
        picture.fill(area := QRect(0, 0, width, 400), area)
        assert picture._filling.shot[1] == area
