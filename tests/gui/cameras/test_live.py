import threading
from datetime import timedelta

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from attendance.checkin import punching, review
from attendance.checkin.watching import Watcher
from attendance.classes import courses, meetings
from attendance.faces import models
from attendance.people import roster
from gui.feeds import hub
from gui.live.roll_call import RollCall
from storage.tables.punches import Punch
from tests.gui import door
from tests.support import faces


def sighting(site, person, camera="Door", direction="unspecified"):
    seen = punching.Sighting(site.now(), person.uuid, camera, direction, None, "basic", 0.6, "unsure")
    assert punching.queue(site, seen)


def test_a_sighting_is_shown_beside_the_enrolled_picture_and_accepted(open_window, site):
    [person] = door.enrol(site, 1, engine="basic")
    door.add_camera(site, door.film(site, 1, (3,)))
    user = open_window()
    page = user.go("review")
    user.sees("Is this Person 1?")
    user.until(lambda: page.seen.picture and page.enrolled.picture)
    assert door.punched(site) == []
    user.click("Yes, it is them")
    user.sees("Nothing to review")
    assert [(punch.person, punch.liveness) for punch in door.punched(site)] == [(person.uuid, "reviewed")]
    user.until(lambda: not user.window.context.cameras.crops)


def test_sightings_are_given_to_someone_else_or_dismissed_together(user, site, qtbot):
    ana, bo, cy = (roster.save(site, roster.Person(name, name)) for name in ("Ana", "Bo", "Cy"))
    for person in (ana, bo, cy):
        sighting(site, person)
    page = user.go("review")
    user.sees("There is no picture")
    user.click("It is someone else…")
    user.settle()
    user.type("Search", "cy")
    user.click("Record them")
    user.until(lambda: len(page.table.rows) == 1)
    assert [punch.person for punch in door.punched(site)] == [cy.uuid]
    sighting(site, bo, direction="out")
    user.window.context.changed.emit()
    user.until(lambda: len(page.table.rows) == 2)
    qtbot.keyClick(page.table, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    user.click("Dismiss")
    user.sees("Nothing to review")
    assert (review.waiting(site), len(door.punched(site))) == ([], 1)


def test_only_the_newest_crops_are_kept(window):
    cameras = window.context.cameras
    for number in range(hub.MOST_CROPS + 5):
        cameras.keep_crops({str(number): QImage()})
    assert list(cameras.crops) == [str(number) for number in range(5, hub.MOST_CROPS + 5)]


def test_installing_the_models_from_the_notice_upgrades_the_running_camera(open_window, site):
    door.enrol(site, 1, engine="basic")
    door.add_camera(site, door.film(site, 1), turn=False)
    user = open_window()
    user.go("live")
    user.sees("basic engine")
    user.will_choose(faces.MODELS)
    user.click("From a folder…")
    user.until(lambda: door.punched(site))
    assert (models.best_engine(site), door.punched(site)[0].engine) == ("neural", "neural")
    assert "basic engine" not in user.text()


def test_roll_call_borrows_the_camera_and_gives_it_back(open_window, site):
    [person] = door.enrol(site, 1)
    meeting = meetings.start(site, courses.save(site, courses.Course("Maths")))
    door.add_camera(site, door.film(site, 1), always=False)
    user = open_window(unlock=False)
    roll, marks = RollCall(user.window.context), []
    roll.marked.connect(marks.append)
    roll.take(meeting.uuid)
    user.until(lambda: marks)
    assert [(p.person, p.meeting, p.liveness) for p in door.punched(site)] == [
        (person.uuid, meeting.uuid, "supervised")
    ]
    feed = roll.feed
    roll.deleteLater()
    user.until(lambda: feed.state == "off")


def test_a_forgotten_roll_call_gives_the_camera_back_when_the_class_ends(open_window, site):
    meeting = meetings.start(site, courses.save(site, courses.Course("Maths")))
    door.add_camera(site, door.film(site, 1), always=False)
    site.now = lambda: meeting.ends_at - timedelta(seconds=0.3)
    user = open_window(unlock=False)
    roll = RollCall(user.window.context)
    roll.take(meeting.uuid)
    feed = roll.feed
    assert feed.borrowed
    user.until(lambda: not feed.borrowed)
    roll.deleteLater()


def test_the_picture_goes_on_while_recognition_is_stuck(open_window, site, monkeypatch):
    stuck, go_on, drawn = threading.Event(), threading.Event(), []
    step = Watcher.step

    def slow(watcher, frame):
        stuck.set()
        go_on.wait(20)
        return step(watcher, frame)

    monkeypatch.setattr(Watcher, "step", slow)
    door.add_camera(site, door.film(site, 1))
    user = open_window(kiosk=True)
    user.until(stuck.is_set)
    user.window.context.cameras.at_kiosk.drawn.connect(lambda: drawn.append(1))
    user.until(lambda: len(drawn) >= 5)
    go_on.set()


def test_people_whose_scores_sink_are_offered_fresh_samples(open_window, site):
    [person] = door.enrol(site, 1)
    scores = [0.9] * 10 + [0.5] * 10
    for hours, score in enumerate(scores, 1):
        at = site.now() + timedelta(hours=hours)
        punching.record(site, Punch(at, person.uuid, "face", engine="neural", score=score))
    user = open_window()
    user.go("live")
    user.sees("1 person is getting harder to recognise: Person 1")
    user.click("Add fresh samples")
    user.sees("Fresh samples for Person 1")


def test_a_click_meant_for_a_sighting_that_has_just_gone_does_not_accept_the_next(user, site):
    ana, bo = (roster.save(site, roster.Person(name, name)) for name in ("Ana", "Bo"))
    for person in (ana, bo):
        sighting(site, person)
    page = user.go("review")
    shown = page.table.current().candidate
    # At the door, they give their PIN.
    punching.record(site, Punch(site.now(), shown.uuid, "PIN"))
    user.window.context.recorded.emit()
    user.until(lambda: len(page.table.rows) == 1)
    user.click("Yes, it is them")
    user.settle()
    assert [punch.person for punch in door.punched(site)] == [shown.uuid]
    user.qtbot.wait(2 * QApplication.doubleClickInterval())
    user.click("Yes, it is them")
    user.until(lambda: len(door.punched(site)) == 2)
