from datetime import date

import pytest

from attendance.people import roster
from attendance.schedules import assignments, holidays, shifts
from tests.attendance.office import Office
from tests.gui.admin_user import Administrator


@pytest.fixture
def office(site):
    made = Office(site)
    made.it_is("2026-03-18 08:00")
    made.ana = made.hire(schedule=made.day, employed_from=date(2026, 3, 2))
    made.punch(made.ana, "2026-03-02", "09:00", "17:00")
    return made


def test_a_shift_is_given_other_hours_and_a_threshold(office, open_window):
    me = Administrator(open_window())
    me.click("Shifts")
    me.open("Shifts", "Day")
    me.click("Other hours on Sat")
    me.fill(Sat_ends="9:20", Break_is_taken_after="300")
    me.click("Save")
    me.sees("Check its hours on sat")
    me.fill(Sat_ends="1pm", Sat_break="0")
    me.click("Save")
    assert me.row("Shifts", "Day")[1:3] == ["09:00–17:00, Sat 09:00–13:00", "Mon–Sat"]
    saved = shifts.require(office.site, "Day")
    assert (saved.other_hours, saved.break_after) == (((5, "09:00", "13:00", 0),), 300)
    me.open("Shifts", "Day")
    me.click("Other hours on Sat")
    me.click("Save")
    assert shifts.require(office.site, "Day").other_hours == ()


def test_one_date_is_changed_and_a_needless_assignment_says_so(office, open_window):
    me = Administrator(open_window())
    me.click("People")
    me.select("People", "Ana")
    me.click("Assign a shift…")
    me.click("Assign")
    me.sees("Nothing changes for Ana: they already have that.")
    me.choose("Shift", "Night")
    me.choose("For", "One date only")
    me.click("As well as the shift that they have")
    me.click("Assign")
    assert "Day + Night" in me.row("People", "Ana")
    me.click("Assign a shift…")
    me.choose("For", "One date only")
    me.choose("Shift", "Day off")
    me.fill(Date="2026-03-19")
    me.click("Assign")
    me.click("Shifts")
    me.tab("Assignments")
    assert [row[2] for row in me.rows("Assignments")] == ["Day off", "Night (as well)", "Day"]
    me.select("Assignments", "Day off")
    me.click("Undo this assignment…")
    me.click("Undo it")
    assert len(assignments.listing(office.site)) == 2


def test_those_left_out_of_an_assignment_are_named(office, open_window):
    office.hire("2", name="Ben")
    me = Administrator(open_window())
    me.click("Shifts")
    me.select("Shifts", "Day")
    me.click("Assign people…")
    me.click("Choose all shown")
    me.click("Assign")
    me.sees("Nothing changes for Ana")
    assert len(assignments.listing(office.site)) == 2


def test_back_dated_public_holidays_ask_first(office, open_window):
    me = Administrator(open_window())
    me.click("Time off")
    me.tab("Holidays")
    me.click("Public holidays…")
    me.choose("Country", "Ireland")
    me.fill(From="2026-03-01")
    me.click("Save")
    assert [row[0] for row in me.rows("Days affected")] == ["2026-03-17"]
    assert holidays.region(office.site) == ("", "")
    me.click("Change these days")
    assert holidays.region(office.site, date(2026, 3, 1)) == ("IE", "")


def test_a_rehire_shows_the_past_days_first(office, open_window, tmp_path):
    roster.archive(office.site, office.ana, date(2026, 3, 6))
    me = Administrator(open_window())
    me.click("People")
    me.give(tmp_path / "staff.csv", "ID,Name,Start Date\n1,Ana,2026-03-17\n")
    me.click("Import…")
    me.sees("1 day in the past would change")
    assert [row[-1] for row in me.rows("Preview")] == [
        "2026-03-17: not employed → Day, absent",
        "back on 2026-03-17",
    ]
    me.click("Cancel")
    me.choose("Show", "Archived")
    me.open("People", "Ana")
    me.menu("More", "Bring back…")
    me.fill(First_day_back="2026-03-17")
    me.click("Bring back")
    assert [row[0] for row in me.rows("Days affected")] == ["2026-03-17"]
    assert roster.require(office.site, "1").archived_at
    me.click("Change these days")
    assert not roster.require(office.site, "1").archived_at
