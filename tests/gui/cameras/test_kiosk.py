from datetime import timedelta

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from attendance.access import pins
from attendance.checkin import review
from attendance.faces import samples
from attendance.people import roster
from recognition.liveness import prompts
from tests.gui import door


def press(user, keys):
    for key in [*keys, "OK"]:
        user.click(key)


def test_the_keypad_works_with_no_camera_by_touch_and_by_badge(open_window, site):
    ana = roster.save(site, roster.Person("B07", "<b>Ana"))
    pins.set_pin(site, ana, door.PIN)
    user = open_window(kiosk=True)
    assert user.window.isFullScreen()
    for key in ("Letters or digits", "B", "Letters or digits"):
        user.click(key)
    press(user, "07")
    press(user, "1111")
    user.sees("do not go together")
    assert door.punched(site) == []
    press(user, door.PIN)
    user.sees("In at")
    assert "<b>Ana" in user.text()

    user.click("Letters or digits")
    press(user, "B")
    user.sees("Type your PIN")
    user.click("Start again")

    later = site.now() + timedelta(minutes=30)
    user.window.context.site.now = lambda: later
    # A badge reader types into whatever has the focus.
    for line in ("B07", door.PIN):
        user.qtbot.keyClicks(user.window.focusWidget(), line)
        user.qtbot.keyClick(user.window.focusWidget(), Qt.Key.Key_Return)
    user.until(lambda: len(door.punched(site)) == 2)
    assert {(punch.person, punch.method) for punch in door.punched(site)} == {(ana.uuid, "PIN")}


def test_an_unsure_face_is_asked_for_its_pin_and_never_named(open_window, site):
    [person] = door.enrol(site, 1, engine="basic")
    door.add_camera(site, door.film(site, 1, (3,)), direction="out")
    user = open_window(kiosk=True)
    user.sees("not sure that it is you")
    feed = user.window.context.cameras.at_kiosk
    user.until(lambda: [mark.text for mark in feed.overlay.marks] == ["Not sure"])
    press(user, "9999")
    user.sees("does not go with this face")
    assert "Person 1" not in user.text()
    [(sighting, _)] = review.waiting(site)
    press(user, door.PIN)
    user.sees("Out at")
    assert "Person 1" in user.text()
    assert [(p.person, p.method, p.direction, p.at) for p in door.punched(site)] == [
        (person.uuid, "face and PIN", "out", sighting.at)
    ]
    assert review.waiting(site) == []
    user.until(lambda: not user.window.context.cameras.crops)


def test_a_face_that_does_not_turn_is_prompted_and_then_asked_for_its_pin(open_window, site, monkeypatch):
    monkeypatch.setattr(prompts, "MOVE_SECONDS", 0.4)
    door.enrol(site, 1, 2)
    door.add_camera(site, door.film(site, 1))
    user = open_window(kiosk=True)
    user.until(lambda: "Turn your head" in user.window.context.cameras.at_kiosk.overlay.prompt)
    user.sees("The head turn was not seen")
    assert door.punched(site) == []
    # Someone else's badge is not taken for this face's PIN.
    user.type("PIN", "P2", enter=True)
    user.type("PIN", door.PIN, enter=True)
    user.sees("Person 2")
    assert [punch.method for punch in door.punched(site)] == ["PIN"]


def test_a_twin_is_not_named_until_the_pin_says_which(open_window, site):
    one, other = door.enrol(site, 1, 2)
    samples.mark_twins(site, one, other)
    pins.set_pin(site, other, "7777")
    door.add_camera(site, door.film(site, 1), turn=False)
    user = open_window(kiosk=True)
    user.sees("needs a PIN as well")
    assert "Person" not in user.text() + str(user.window.context.cameras.at_kiosk.overlay)
    press(user, "7777")
    user.sees("Person 2")


def test_leaving_needs_the_password_and_the_door_goes_on_recording(open_window, site):
    [person] = door.enrol(site, 1)
    video = door.film(site, 13)
    door.add_camera(site, video, turn=False, always=False)
    user = open_window(kiosk=True)
    assert not user.window.close()
    user.type("Password", "guess", enter=True)
    user.sees("not the password")
    user.click("Open the kiosk")
    user.click("Administration")
    user.type("Password", user.password, enter=True)
    user.click("Review")
    user.sees("Nothing to review")
    assert not user.window.isFullScreen()
    assert door.punched(site) == []
    door.film(site, 1).replace(video)
    user.until(lambda: [punch.person for punch in door.punched(site)] == [person.uuid])

    user.window.desk.idleness.since -= 3600
    user.find("ID and PIN")
    assert user.window.isFullScreen()


def test_an_unexpected_error_is_logged_and_leaves_the_kiosk_open(open_window, monkeypatch, caplog):
    from gui import app

    user = open_window(kiosk=True)
    monkeypatch.setattr("sys.excepthook", None)
    monkeypatch.setattr("threading.excepthook", None)
    app.catch_errors(user.window)
    user.window.jobs.soon(lambda: 1 / 0)
    user.sees("did not expect (ZeroDivisionError)")
    assert "ZeroDivisionError" in caplog.text
    assert "Type your ID" in user.text()
    assert QApplication.activeModalWidget() is None
    caplog.clear()


def test_a_badge_alone_records_nothing_and_the_next_badge_takes_its_place(open_window, site):
    ana, bo = (roster.save(site, roster.Person(number, number)) for number in ("1001", "1002"))
    pins.set_pin(site, ana, "7777")
    pins.set_pin(site, bo, door.PIN)
    user = open_window(kiosk=True)
    user.type("ID", "1001", enter=True)
    # She walks off without giving her PIN.
    user.type("PIN", "1002", enter=True)
    user.settle()
    assert door.punched(site) == []
    user.type("PIN", door.PIN, enter=True)
    user.sees("In at", 3)
    assert [punch.person for punch in door.punched(site)] == [bo.uuid]


def test_a_face_is_not_asked_again_once_its_id_and_pin_have_been_given(open_window, site):
    door.enrol(site, 1, engine="basic")
    door.add_camera(site, door.film(site, 1, (3,)))
    user = open_window(kiosk=True)
    user.sees("not sure that it is you")
    user.type("PIN", "P1", enter=True)
    user.type("PIN", door.PIN, enter=True)
    user.sees("In at")
    frames = []
    user.window.context.cameras.at_kiosk.stepped.connect(frames.append)
    user.until(lambda: len(frames) > 3)
    assert "Type your PIN" not in user.text()


def test_no_one_fails_a_prompt_that_the_keypad_hides(open_window, site, monkeypatch):
    monkeypatch.setattr(prompts, "MOVE_SECONDS", 0.2)
    monkeypatch.setattr(prompts, "choose", lambda among: among[0])
    door.enrol(site, 1, 2)
    video = door.film(site, 13)
    door.add_camera(site, video)
    user = open_window(kiosk=True)
    user.click("ID and PIN")
    user.type("ID", "P2")
    # The one who types is looking down, so the camera sees only the next in line.
    door.film(site, 1).replace(video)
    states = []
    feed = user.window.context.cameras.at_kiosk
    feed.stepped.connect(lambda news: states.extend(view.state for view in news.step.views if view.label))
    user.until(lambda: len(states) > 10)
    assert ({*states}, review.waiting(site)) == ({"waiting"}, [])
    user.click("Cancel")
    user.until(lambda: "turn" in states)
