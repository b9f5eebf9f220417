"""What exceptions and their fixes say, which are still open, and how a day is explained and exported."""

import pytest

from attendance import fixes, reports
from attendance.reports.explanation import explanation
from attendance.schedules import leave, shifts
from attendance.timekeeping import days, exceptions, periods
from tests.attendance.office import on
from tests.attendance.test_mishaps import MONDAY, plant, worker  # noqa: F401

pytest_plugins = ["tests.attendance.office"]
pytestmark = pytest.mark.usefixtures("plant")

DAY = on(MONDAY)


@pytest.mark.parametrize(
    ("shift", "times", "detail", "words", "effect"),
    [
        ("Early", "06:00, 10:00, 10:30", "No out after 10:30. Early ends at 14:30.",
         "Out at 14:30, as scheduled", "No hours → 8:00"),
        ("Early", "10:00, 10:30, 14:30", "No in before 10:00. Early starts at 06:00.",
         "In at 06:00, as scheduled", "No hours → 8:00"),
        ("Early", "06:00, 14:30, 22:45, 22:46", "The punch at 22:45 has no partner. Early ends at 14:30.",
         "The 22:45 punch was not work", "No hours → 8:00"),
        ("Early", "06:00, 08:00", "Worked 2:00 of the 8:00 scheduled.", "It is right", "Stays at 2:00"),
        ("Early", "06:00, 17:00", "Worked 10:30, which is 2:30 more than the 8:00 scheduled.",
         "It is right", "Stays at 10:30"),
        ("Early", "22:00, +06:30", "Worked 22:00–06:30 next day, but Early is 06:00–14:30.",
         "They worked Late night instead", "8:30 → 8:00, overtime 0:30 → 0:00"),
        ("Whole", "06:00, 09:00, 12:00, 14:30",
         "Punched out 09:00–12:00, but Whole pays from the first punch to the last.",
         "It is right", "Stays at 8:00"),
    ],
)  # fmt: skip
def test_an_exception_says_what_is_wrong_and_what_a_fix_does(office, shift, times, detail, words, effect):
    worker(office, shift, times)
    [item] = office.exceptions(MONDAY)
    first = fixes.offered(office.site, item)[0]
    assert (item.detail, first.words, first.effect) == (detail, words, effect)


def test_accepting_a_missing_punch_does_not_call_it_right(office):
    worker(office, "Early", "06:00")
    [item] = office.exceptions(MONDAY)
    [accept] = [fix for fix in fixes.offered(office.site, item) if fix.change.kind == "accept"]
    assert (accept.words, accept.effect) == ("Leave the day with no hours", "Stays at no hours")


def test_a_fix_shows_the_overtime_that_the_week_will_have(office):
    office.set("2026-01-01", overtime_basis="weekly")
    ana = worker(office, "Early", "06:00, 14:30, 22:00, +06:30")
    for day in range(3, 7):
        office.punch(ana, f"2026-03-0{day}", *(["06:00", "14:30"] if day > 3 else ["07:00", "14:30"]))
    [item] = office.exceptions(MONDAY)
    fix = fixes.offered(office.site, item)[0]

    def overtime():
        return sum(day.overtime for day in office.days(ana, MONDAY, "2026-03-08"))

    before = overtime()
    fixes.apply(office.site, item, fix, fix.reason)
    assert fix.overtime == (before, overtime()) == (450, 0)
    assert "the week's overtime 7:30 → 0:00" in fix.effect


@pytest.mark.parametrize(
    ("times", "on_leave", "verb"),
    [("22:00, +06:30", False, "Fixed"), ("06:00, 14:30", True, "Fixed"), ("06:00, 08:00", False, "Accepted")],
)
def test_reasons_stay_visible_after_closing(office, times, on_leave, verb):
    site, ana = office.site, worker(office, "Early", times)
    if on_leave:
        leave.save(site, leave.Leave(ana.uuid, "annual", DAY, DAY))
    [item] = office.exceptions(MONDAY)
    fixes.apply(site, item, fixes.offered(site, item)[0], "Agreed with Sam", author="Mia")
    periods.close(site, DAY, DAY)
    assert f"{verb} by Mia: Agreed with Sam" in reports.explain(site, ana, DAY).note


def test_the_list_has_all_that_is_open_and_skips_what_is_closed(office, monkeypatch):
    site, early = office.site, shifts.require(office.site, "Early")
    ana, ben = office.hire("1", early), office.hire("2", early)
    office.punch(ana, "1999-05-03", "06:00")
    office.punch(ana, "2026-03-10", "06:00", "08:00")
    exceptions.acknowledge(site, office.exceptions("2026-03-10"), "Dentist")
    office.it_is("2026-12-02 09:00")
    periods.close(site, on("2026-03-01"), on("2026-03-31"))
    office.punch(ben, "2026-03-17", "06:00", "14:30")
    office.punch(ana, "2026-04-01", "06:00")
    asked, between = [], days.between
    monkeypatch.setattr(days, "MOST_DAYS", 50)
    monkeypatch.setattr(
        days, "between", lambda site, *piece, **how: asked.append(piece) or between(site, *piece, **how)
    )
    found = exceptions.between(site)
    assert [(str(item.day), item.person_id, item.kind) for item in found] == [
        ("1999-05-03", "1", "incomplete"),
        ("2026-03-17", "2", "after closing"),
        ("2026-04-01", "1", "incomplete"),
    ]
    assert not [1 for whom, first, last in asked if ana in whom and first <= on("2026-03-10") <= last]
    assert found == exceptions.between(site, on("1999-01-01"), on("2026-12-02"))
    assert found[1:2] == exceptions.between(site, chosen=[ben])
    assert [item.kind for item in exceptions.between(site, acknowledged=True) if item.acknowledged] == [
        "short"
    ]


def test_the_sum_adds_up(office):
    office.set("2026-01-01", rounding=15, early_counts="no")
    ana = worker(office, "Early", "05:40, 05:42, 10:00, 10:10, 15:34")
    explained = explanation(office.site, ana, DAY)
    assert explained.lines == [
        ("05:40–10:00", "4:20"),
        ("10:10–15:34", "5:24"),
        ("Unpaid break taken off", "-0:20"),
        ("Before the shift, not counted", "-0:20"),
        ("Rounding", "-0:04"),
        ("Worked", "9:00"),
        ("of which overtime", "1:00"),
    ]
    assert [row["state"] for row in explained.punches.records()][:3] == [
        "counted as in",
        "within the cool-down",
        "counted as out",
    ]


@pytest.mark.parametrize(
    ("shift", "times", "frappe", "odoo", "note"),
    [
        ("Early", "06:00, 06:02, 10:00, 10:30, 14:30, 14:31", "06:00 IN, 10:00 OUT, 10:30 IN, 14:30 OUT",
         "06:00-10:00, 10:30-14:30", ""),
        ("Whole", "06:00, 10:00, 10:30, 14:30", "06:00 IN, 14:30 OUT", "06:00-14:30", ""),
        ("Whole", "06:00, 10:00, 14:30", "06:00 IN, 14:30 OUT", "06:00-14:30", ""),
        ("Early", "06:00, 10:00, 10:30", "06:00 IN", "", ""),
        ("Early", "10:00, 10:30, 14:30", "14:30 OUT", "", ""),
        ("Early", "06:00, 14:30, 18:30, 20:00", "06:00 IN, 14:30 OUT, 18:30 IN, 20:00 OUT",
         "06:00-14:30, 18:30-20:00", "punches outside any shift"),
    ],
)  # fmt: skip
def test_exports_and_notes_follow_the_stints(office, shift, times, frappe, odoo, note):
    worker(office, shift, times)
    site = office.site
    assert ", ".join(f"{at:%H:%M} {way}" for _, at, way, _ in reports.frappe(site, DAY, DAY).rows) == frappe
    assert ", ".join(f"{a:%H:%M}-{b:%H:%M}" for _, a, b in reports.odoo(site, DAY, DAY).rows) == odoo
    assert reports.daily(site, DAY, DAY).records()[0]["note"] == note
