from dataclasses import replace
from datetime import timedelta

import pytest

from attendance import reports
from attendance.clock import Clock
from attendance.errors import AttendanceError
from attendance.people import roster
from attendance.schedules import holidays, leave, shifts, zone
from attendance.timekeeping import corrections, exceptions, periods
from storage.tables import sightings, uptime
from tests.attendance.office import at, on

pytest_plugins = ["tests.attendance.office"]

MONDAY = "2026-03-02"
MARCH = on("2026-03-01"), on("2026-03-31")


def kinds(office, day=MONDAY):
    return [item.kind for item in office.exceptions(day)]


def test_corrections_keep_who_why_and_what_was_there(office):
    site, ana = office.site, office.hire(schedule=office.day)
    late, wrong = office.punch(ana, MONDAY, "09:30:12", "22:00")
    corrections.void(site, wrong.uuid, "someone else")
    assert kinds(office) == ["incomplete"]
    corrections.add(site, ana, at(f"{MONDAY} 17:00"), "forgot", author="Mia")
    corrections.replace(
        site, corrections.at(site, ana, at(f"{MONDAY} 09:30")).uuid, at(f"{MONDAY} 09:00"), "queue"
    )
    assert (office.figures(ana, MONDAY), kinds(office)) == (("present", 450, 0, 0), [])
    rows = reports.explain(site, ana, on(MONDAY)).records()
    assert [row["state"] for row in rows] == [
        "counted as in",
        "replaced",
        "counted as out",
        "voided",
        "voids another",
    ]
    assert (rows[2]["author"], rows[2]["reason"]) == ("Mia", "forgot")
    for attempt, message in (
        (lambda: corrections.void(site, late.uuid, "again"), "already been"),
        (lambda: corrections.add(site, ana, at(f"{MONDAY} 18:00"), " "), "reason"),
        (lambda: corrections.add(site, ana, at(f"{MONDAY} 17:00"), "twice"), "already have"),
        (lambda: corrections.add(site, ana, at("2027-03-02 17:00"), "typo"), "not come yet"),
    ):
        with pytest.raises(AttendanceError, match=message):
            attempt()


def test_an_acknowledgement_covers_only_the_punches_that_were_seen(office):
    ana = office.hire(schedule=office.day)
    office.punch(ana, MONDAY, "09:00")
    exceptions.acknowledge(office.site, office.exceptions(MONDAY), "left ill")
    assert kinds(office) == []
    assert office.exceptions(MONDAY, acknowledged=True)[0].acknowledged.reason == "left ill"
    office.punch(ana, MONDAY, "09:10", "09:20")
    assert kinds(office) == ["incomplete"]


@pytest.mark.parametrize(
    ("times", "worked"), [(["01:00", "03:00", "09:00", "17:00"], 570), (["13:00", "23:30"], 600)]
)
def test_work_outside_the_shift_is_flagged_until_someone_accepts_it(office, times, worked):
    ana = office.hire(schedule=office.day)
    office.punch(ana, MONDAY, *times)
    [item] = office.exceptions(MONDAY)
    exceptions.acknowledge(office.site, [item], "called out", as_work=True)
    assert (office.figures(ana, MONDAY)[1::2], kinds(office)) == ((worked, worked - 450), [])
    exceptions.withdraw(office.site, exceptions.require(office.site, item.key))
    assert kinds(office) == ["outside shift"]


def test_accepting_a_call_out_does_not_accept_punches_that_come_later(office):
    ana = office.hire(schedule=office.day)
    office.punch(ana, MONDAY, "01:00", "02:00", "09:00", "17:00")
    exceptions.acknowledge(office.site, office.exceptions(MONDAY), "called out")
    office.punch(ana, MONDAY, "19:00", "20:00")
    assert (office.figures(ana, MONDAY)[1], kinds(office)) == (570, ["outside shift"])


def test_a_trailing_in_is_an_exception(office):
    office.punch(office.hire(schedule=office.day), MONDAY, "09:00 in", "12:00 out", "13:00 in")
    assert kinds(office) == ["incomplete"]


def test_downtime_is_listed_only_for_those_it_may_have_harmed(office):
    site, clock = office.site, Clock(office.site)
    early, late, _ = (office.hire(str(n), office.day) for n in range(3))
    office.punch(early, MONDAY, "08:40", "17:00")
    office.punch(late, MONDAY, "09:21", "17:00")
    assert kinds(office) == []
    for since, minutes in (("08:00", 50), ("09:20", 5)):
        for minute in range(minutes + 1):
            uptime.beat(
                site.store, "Door", clock.instant(at(f"{MONDAY} {since}")) + timedelta(minutes=minute)
            )
    items = office.exceptions("2026-02-23", MONDAY)
    assert [(item.person_id, item.kind) for item in items] == [("1", "kiosk down"), ("2", "kiosk down")]
    assert "08:50 to 09:20" in items[0].detail


def test_an_unsure_sighting_holds_up_closing(office):
    site, ana = office.site, office.hire()
    seen = Clock(site).instant(at(f"{MONDAY} 09:00"))
    sightings.add(site.store, sightings.Sighting(seen, ana.uuid, "Door", "in", None, "neural", 0.4, "unsure"))
    with pytest.raises(AttendanceError, match="1 exception"):
        periods.close(site, *MARCH)
    exceptions.acknowledge(site, office.exceptions(MONDAY), "not her")
    assert sightings.still_open(site.store) == []
    periods.close(site, *MARCH)


def test_a_period_waits_for_its_last_night(office):
    ana = office.hire(schedule=office.night)
    office.punch(ana, "2026-03-31", "22:00")
    for now, message in (("2026-03-31 23:00", "not over"), ("2026-04-01 06:05", "Ana")):
        office.it_is(now)
        with pytest.raises(AttendanceError, match=message):
            periods.close(office.site, *MARCH)
    office.punch(ana, "2026-04-01", "06:04")
    periods.close(office.site, *MARCH)
    with pytest.raises(AttendanceError, match="is closed"):
        corrections.add(office.site, ana, at("2026-04-01 05:00"), "belongs to March")


def test_a_closed_period_is_frozen_until_it_is_reopened(office):
    site, ana = office.site, office.hire(schedule=office.day)
    first, _ = office.punch(ana, MONDAY, "09:00", "17:07")
    before = reports.daily(site, *MARCH).rows
    period = periods.close(site, *MARCH)
    office.set("2026-04-01", rounding=15)
    holidays.set_region(site, "IE")
    assert reports.daily(site, *MARCH).rows == before
    for attempt in (
        lambda: corrections.void(site, first.uuid, "why"),
        lambda: corrections.add(site, ana, at("2026-03-03 09:00"), "why"),
        lambda: office.assign(ana, office.night, "2026-02-01"),
        lambda: shifts.edit(site, replace(office.day, grace=0), on("2026-03-31")),
        lambda: leave.save(site, leave.Leave(ana.uuid, "sick", on("2026-03-31"), on("2026-04-02"))),
        lambda: office.set("2026-03-31", rounding=15),
        lambda: holidays.add(site, "Fair", on(MONDAY)),
        lambda: zone.change(site, "Asia/Tokyo", on(MONDAY)),
        lambda: roster.archive(site, ana, on(MONDAY)),
        lambda: periods.close(site, on("2026-03-31"), on("2026-04-30")),
    ):
        with pytest.raises(AttendanceError, match="closed"):
            attempt()
    roster.save(site, replace(office.hire("2"), employed_from=on("2026-04-01")))
    office.punch(ana, MONDAY, "19:00", "20:00")
    assert (office.figures(ana, MONDAY)[1], kinds(office)) == (457, ["after closing"])
    periods.reopen(site, period, "late punch")
    assert (office.figures(ana, MONDAY)[1], kinds(office)) == (517, ["outside shift"])
    assert office.log()[-1] == ("reopen period", "from 2026-03-01, to 2026-03-31, reason: late punch")


def test_a_week_across_a_closed_period_pays_its_overtime_once(office):
    ana = office.hire(schedule=office.day)
    office.set(overtime_basis="weekly")
    office.it_is("2026-04-01 08:00")
    for day in ("2026-03-30", "2026-03-31"):
        office.punch(ana, day, "09:00", "18:00")
    periods.close(office.site, *MARCH)
    office.it_is("2026-04-10 08:00")
    for day in ("2026-04-01", "2026-04-02", "2026-04-03"):
        office.punch(ana, day, "09:00", "17:00")
    assert sum(day.overtime for day in office.days(ana, "2026-03-30", "2026-04-05")) == 120


def test_the_reason_for_accepting_a_day_stays_after_closing(office):
    ana = office.hire(schedule=office.day)
    office.punch(ana, MONDAY, "09:00", "09:02", "12:00")
    before = office.days(ana, MONDAY)[0]
    exceptions.acknowledge(office.site, office.exceptions(MONDAY), "went home ill")
    periods.close(office.site, *MARCH)
    assert office.days(ana, MONDAY) == [before._replace(closed=True)]
    [item] = office.exceptions(MONDAY, acknowledged=True)
    assert (item.kind, item.acknowledged.reason) == ("short", "went home ill")
