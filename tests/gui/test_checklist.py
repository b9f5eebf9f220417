from datetime import time, timedelta

from attendance import settings
from attendance.access import accounts, pins
from attendance.access.accounts import Account
from attendance.backup import backups
from attendance.classes import courses, school_hours, terms, timetable
from attendance.clock import Clock
from attendance.faces import models
from attendance.maintenance import checklist
from attendance.people import roster
from attendance.schedules import assignments, shifts
from attendance.timekeeping import corrections
from tests.gui import door
from tests.support import faces


def left(site):
    return [step.key for step in checklist.steps(site) if not step.is_done]


def hire(site, *ids):
    return [roster.save(site, roster.Person(one, f"Person {one}")) for one in ids]


def test_each_step_leaves_the_list_as_it_is_done_and_the_list_never_returns(site, tmp_path, monkeypatch):
    monkeypatch.setattr(
        backups, "on_different_disks", lambda *folders: any("disk" in one.parts for one in folders)
    )
    order = ["people", "shifts", "camera", "models", "enrol", "kiosk", "backups"]
    [owner] = hire(site, "1")
    pins.set_pin(site, owner, "4821")
    assert left(site) == order
    [other] = hire(site, "2")
    (tmp_path / "disk").mkdir()
    day = shifts.add(site, shifts.Shift("Day", time(9), time(17)))
    for act in (
        lambda: assignments.assign(site, day, [owner, other]),
        lambda: door.add_camera(site, door.film(site, 1)),
        lambda: models.install(site, faces.MODELS),
        lambda: pins.set_pin(site, other, "4821"),
        lambda: corrections.add(site, other, site.now() - timedelta(minutes=5), "Forgot"),
        lambda: backups.choose_folder(site, tmp_path / "disk"),
    ):
        order.pop(0)
        assert left(site) == order
        act()
    assert checklist.steps(site) == []
    hire(site, "3")
    assert checklist.steps(site) == []


def test_a_school_needs_a_term_and_classes_or_else_only_a_school_day(site):
    settings.KIND.set(site, "school")
    students, today = hire(site, "1", "2"), Clock(site).today()
    assert left(site)[:4] == ["term", "timetable", "members", "camera"]
    terms.save(site, terms.Term("Spring", today, today + timedelta(60)))
    school_hours.change(site, school_hours.SchoolHours())
    assert left(site)[0] == "camera"
    course = courses.save(site, courses.Course("Maths"))
    assert left(site)[0] == "timetable"
    timetable.add(site, course, [0], time(9), time(10))
    assert left(site)[0] == "members"
    courses.join(site, course, students)
    assert left(site)[0] == "camera"


def test_a_manager_is_not_given_the_owners_step(site):
    accounts.set_password(site, "long enough")
    manager, _ = accounts.add(site, Account("Mo", "manager"), "long enough")
    assert left(site.signed_in_as(manager)) == left(site)[:-1]
    checklist.dismiss(site.signed_in_as(manager))
    assert left(site) == ["backups"]


def test_someone_who_has_left_holds_no_step_back(site):
    for person in hire(site, "1", "2"):
        pins.set_pin(site, person, "4821")
    roster.save(site, roster.Person("3", "Gone", employed_to=Clock(site).today() - timedelta(1)))
    assert "enrol" not in left(site)


def test_today_leads_to_each_step_and_lets_one_or_all_be_skipped(user, site):
    user.sees("7 steps")
    user.click("Go to People")
    user.until(lambda: "people" in user.window.shell.pages)
    hire(site, "1", "2")
    user.go("today")
    user.sees("2. Give people their shifts")
    user.click("Skip")
    user.sees("5 steps")
    user.click("5. Enrol everyone")
    user.sees("2 people have neither a face nor a PIN")
    user.click("7. Back up to another disk")
    user.click("Go to Backups")
    user.sees("Daily backups")
    user.go("today")
    user.click("Hide this list for good")
    user.sees("Last four weeks")
    assert "Left to set up" not in user.text() and checklist.steps(site) == []


def test_a_step_stays_until_it_is_done_for_everyone_and_on_another_disk(site, tmp_path):
    one, _ = hire(site, "1", "2")
    assignments.assign(site, shifts.add(site, shifts.Shift("Day", time(9), time(17))), [one])
    backups.choose_folder(site, tmp_path)
    assert {"shifts", "backups"} <= {*left(site)}
    assert checklist.steps(site)[1].advice.endswith("1 person has none.")


def test_a_schools_steps_open_their_own_tabs_and_the_window_keeps_its_size(open_window, site):
    settings.KIND.set(site, "school")
    user = open_window()
    user.click("2. Add this term")
    user.click("Go to Terms")
    user.sees("No terms yet")
    user.go("today")
    user.click("3. Add classes and their timetable")
    user.click("Go to Classes")
    user.sees("No classes yet")
    assert user.window.height() == 730
