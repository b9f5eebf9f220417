from dataclasses import replace
from datetime import time

import pytest

from attendance import reports
from attendance.clock import Clock
from attendance.errors import AttendanceError
from attendance.people import roster
from attendance.schedules import assignments, leave, rotations, shifts, zone
from attendance.schedules.leave import Leave
from attendance.schedules.rotations import Rotation
from tests.attendance.office import at, on

pytest_plugins = ["tests.attendance.office"]


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("mon-fri", (0, 1, 2, 3, 4)),
        ("Sun - Tue", (0, 1, 6)),
        ("Monday, thurs", (0, 3)),
        ("daily", (*range(7),)),
    ],
)
def test_days_of_the_week(text, days):
    assert shifts.parse_days(text) == days


def test_the_latest_assignment_wins(office):
    ana = office.hire(schedule=office.day)
    office.assign(ana, office.night, "2026-03-03", "2026-03-04")
    office.assign(ana, None, "2026-03-04", "2026-03-04")
    assert [day.shift for day in office.days(ana, "2026-03-02", "2026-03-05")] == ["Day", "Night", "", "Day"]
    assignments.remove(office.site, assignments.listing(office.site, ana)[-1])
    assert office.days(ana, "2026-03-04")[0].shift == "Night"


def test_crews_follow_a_rotation_on_both_sides_of_its_anchor(office):
    steps = rotations.steps_from(office.site, ["day", "Night", "off"])
    rota = rotations.add(office.site, Rotation("Rota", on("2026-03-07"), steps, (("A", 0), ("B", 1))))
    worked = []
    for crew in "ab":
        person = office.hire(crew)
        office.assign(person, rota, "2026-03-01", crew=crew)
        worked.append([day.shift for day in office.days(person, "2026-03-06", "2026-03-09")])
    assert worked == [["", "Day", "Night", ""], ["Night", "", "Day", "Night"]]
    with pytest.raises(AttendanceError, match="A, B"):
        office.assign(person, rota, "2026-03-01")
    with pytest.raises(AttendanceError, match="crew B"):
        rotations.edit(office.site, replace(rota, crews=(("A", 0),)))
    with pytest.raises(AttendanceError, match="part of the rotation"):
        shifts.remove(office.site, office.night)


def test_a_shift_changes_from_its_date_and_back_dating_shows_the_days(office):
    ana = office.hire(schedule=office.day)
    for day in ("2026-03-02", "2026-03-03"):
        office.punch(ana, day, "09:10", "17:00")
    assert shifts.edit(office.site, replace(office.day, end=time(18))).changed == ()
    for preview in (True, False):
        assert office.figures(ana, "2026-03-03")[0] == "late"
        effect = shifts.edit(office.site, replace(office.day, grace=15), on("2026-03-03"), preview=preview)
        assert [(c.day, c.before.status, c.after.status) for c in effect.changed] == [
            (on("2026-03-03"), "late", "present")
        ]
    assert office.figures(ana, "2026-03-02")[0] == "late"
    today = shifts.require(office.site, "day")
    assert (today.grace, today.end) == (15, time(18))
    assert office.log().count(("edit shift", "Day, from 2026-03-03, back-dated")) == 1


def test_the_zone_covers_all_dates_until_there_are_punches(office):
    site = office.site
    zone.change(site, "new york")
    assert Clock(site).instant(at("2020-01-01 09:00")).hour == 14
    ana = office.hire(schedule=office.day)
    office.punch(ana, "2026-03-02", "09:00", "17:00")
    zone.change(site, "Asia/Tokyo")
    assert office.figures(ana, "2026-03-02") == ("present", 450, 0, 0)
    assert zone.current(site) == "Asia/Tokyo"
    assert zone.change(site, "Europe/London", on("2026-03-01")).changed[0].after.late == 300
    assert zone.current(site) == "Europe/London"
    with pytest.raises(AttendanceError, match="not a time zone"):
        zone.change(site, "../etc/passwd")


def test_leave_is_counted_by_type_on_working_days_only(office):
    site, ana = office.site, office.hire(schedule=office.day)
    leave.save(site, Leave(ana.uuid, "annual", on("2026-03-05"), on("2026-03-10")))
    leave.remove(site, ana, on("2026-03-06"), on("2026-03-06"))
    leave.save(site, Leave(ana.uuid, "sick", on("2026-03-06"), on("2026-03-06"), "first"))
    with pytest.raises(AttendanceError, match="have sick leave"):
        leave.save(site, Leave(ana.uuid, "annual", on("2026-03-06"), on("2026-03-06")))
    [row] = reports.timesheet(site, on("2026-03-05"), on("2026-03-10")).records()
    assert [row[f"{name}_days"] for name in ("leave", "leave_annual", "leave_sick", "absent")] == [
        3.5,
        3,
        0.5,
        0.5,
    ]


def test_someone_who_left_and_came_back_was_not_absent_meanwhile(office):
    site, ana = office.site, office.hire(schedule=office.day)
    assert roster.archive(site, ana, on("2026-03-02")).changed[0].after is None
    ana = roster.require(site, "1")
    assert len(office.days(ana, "2026-03-02", "2026-03-05")) == 1
    roster.restore(site, ana, on("2026-03-05"))
    found = office.days(roster.require(site, "1"), "2026-03-02", "2026-03-05")
    assert [day.status for day in found] == ["absent", "off", "off", "absent"]
