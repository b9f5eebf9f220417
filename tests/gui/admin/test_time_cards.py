"""From exceptions to a closed period, and adjusting it, in the window."""

from datetime import date, datetime

import pypdf
import pytest
from PySide6.QtWidgets import QAbstractButton, QTabBar

from attendance.access import accounts
from attendance.access.accounts import Account
from attendance.pay import adjustments, calendar, policies
from attendance.schedules import leave
from attendance.timekeeping import corrections, periods
from gui.access import Access
from tests.gui.admin_user import Administrator

pytest_plugins = ["tests.attendance.office"]

FIRST, LAST = date(2026, 11, 23), date(2026, 11, 29)


@pytest.fixture
def staff(office):
    """Ana, Ben and Sam have each worked 7:30 a day in the last pay period, which is a week."""
    calendar.choose(office.site, calendar.Calendar("weekly", FIRST))
    policies.assign(office.site, policies.add(office.site, policies.from_preset("us-federal")), None, FIRST)
    hired = [office.hire(str(n), office.day, name) for n, name in enumerate(("Ana", "Ben", "Sam"), 1)]
    for person in hired:
        for number in range(23, 28):
            office.punch(person, f"2026-11-{number}", "09:00", "17:00")
    return hired


def stay_late(office, person):
    """Adds half an hour, as another office might while this window is open."""
    out = corrections.at(office.site, person, datetime(2026, 11, 27, 17))
    corrections.replace(office.site, out.uuid, datetime(2026, 11, 27, 17, 30), "Stayed")


def statuses(me):
    return [row[-1] for row in me.rows("Time cards")]


def buttons(me):
    found = me.top.findChildren(QAbstractButton)
    return {one.accessibleName() for one in found if one.isVisible() and one.isEnabled()}


def test_a_manager_approves_closes_and_sees_the_totals(office, staff, open_window, tmp_path):
    ana, ben, _ = staff
    office.punch(ben, "2026-11-30", "09:00")
    me = Administrator(open_window())
    me.click("Payroll")
    assert me.find("Pay period").currentText() == "23 Nov – 29 Nov 2026"
    me.sees("1 is open on another date")
    me.click("Go on to the time cards")
    me.open("Time cards", "Ana")
    assert me.row("Time card", "Week total")[3] == "37:30"
    stay_late(office, ana)
    me.click("Approve")
    me.sees("has changed since it was shown")
    me.click("OK")
    assert me.row("Time card", "Week total")[3] == "38:00"
    me.click("Approve")
    me.sees("Approved by Owner")
    me.open("Time card", "Day 09:00–17:00")
    me.select("Punches", "17:00:00")
    me.click("Change")
    me.fill(Time="17:15", Reason="Stayed")
    me.click("Save")
    me.click("Close")
    me.sees("Changed since approved by Owner")
    me.click("Next card")
    me.sees("Ben (2)")
    me.click("Approve")
    me.click("Back")
    assert statuses(me) == ["Changed since approved", "Approved by Owner", "Ready to approve"]
    me.will_choose(tmp_path / "cards.pdf")
    me.click("Save all as PDF…")
    assert len(pypdf.PdfReader(tmp_path / "cards.pdf").pages) == 3

    me.tab("3. Close")
    assert [row[1] for row in me.rows("Not approved")] == ["Ana", "Sam"]
    me.click("Close the period…")
    me.sees("2 time cards are not approved: Ana, Sam.")
    stay_late(office, ben)
    me.click("Close without approval")
    me.sees("3 time cards are not approved")
    assert periods.listing(office.site) == []
    me.click("Close without approval")
    me.click("Go on to the payroll file")
    me.sees("these hours are final")
    assert me.rows("Totals")[-1] == ["Total to pay", "3", "113:45"]
    assert me.find("Pay period").currentText() == "23 Nov – 29 Nov 2026 · closed"


def test_a_supervisor_approves_their_team_but_not_themselves(office, staff, open_window):
    ana, _, sam = staff
    accounts.set_password(office.site, Administrator.password)
    account, _ = accounts.add(
        office.site, Account("Sam", "supervisor", person=sam.uuid), Administrator.password
    )
    for person in (ana, sam):
        accounts.set_supervisors(office.site, [person], account)
    me = Administrator(open_window(unlock=False))
    me.window.desk.unlock(Access.read(office.site.signed_in_as(account)))
    me.click("Payroll")
    assert me.find("Sections", QTabBar).count() == 2
    me.tab("2. Time cards")
    me.click("Approve all that are ready…")
    me.click("Approve")
    assert statuses(me) == ["Approved by Sam", "Ready to approve"]
    me.open("Time cards", "Sam")
    me.sees("someone else must approve it")
    assert "Approve" not in buttons(me)


def test_a_closed_day_is_adjusted_in_the_next_period(office, staff, open_window):
    periods.close(office.site, FIRST, LAST)
    office.punch(staff[1], "2026-11-28", "09:00", "13:00")
    me = Administrator(open_window())
    me.click("Payroll")
    me.sees("0:00 → 4:00")
    me.click("Pay the difference in the next period")
    me.sees("All clear")

    me.choose("Pay period", "23 Nov – 29 Nov 2026 · closed")
    me.tab("2. Time cards")
    me.open("Time cards", "Ana")
    me.open("Time card", "Day 09:00–17:00")
    assert "Add a punch" not in buttons(me)
    me.click("Adjust…")
    me.fill(Hours_really_worked="lots", Reason="Stocktaking")
    me.click("Adjust")
    me.sees("Type the hours like")
    me.fill(Hours_really_worked="11")
    me.sees("30 Nov – 6 Dec 2026 will pay:\nRegular +2:30, Overtime +1:00")
    me.click("Adjust")
    me.sees("Adjusted by Owner: Overtime +1:00")
    me.click("Adjust…")
    me.choose("Put right", "The hours of one pay code")
    me.choose("Pay code", "Sick leave")
    me.fill(Hours_to_add="-0:45", Reason="Booked twice")
    me.click("Adjust")
    made = adjustments.between(office.site, date(2026, 11, 30), date(2026, 12, 6))
    assert sorted((one.about.day, one.code, one.minutes) for one in made) == [
        (23, "leave:sick", -45),
        (23, "overtime", 60),
        (23, "regular", 150),
        (28, "overtime", 90),
        (28, "regular", 150),
    ]


def test_leave_on_a_day_off_is_taken_back_from_its_exception(office, staff, open_window):
    cleo = office.hire("4", name="Cleo")
    leave.save(office.site, leave.Leave(cleo.uuid, "annual", FIRST, LAST, minutes=480))
    me = Administrator(open_window())
    me.click("Payroll")
    for _ in range(2):
        me.click("It was a day off, so take back this day's leave")
    me.sees("All clear")
    assert [(one.first, one.last) for one in leave.between(office.site, FIRST, LAST)] == [
        (FIRST, date(2026, 11, 27))
    ]


def test_a_long_days_table_ends_above_its_buttons(office, staff, open_window):
    office.punch(
        staff[0], "2026-11-23", *(f"{hour}:{minute}" for hour in range(10, 16) for minute in (10, 40))
    )
    me = Administrator(open_window())
    me.click("Payroll")
    me.tab("2. Time cards")
    me.open("Time cards", "Ana")
    me.open("Time card", "Mon 2026-11-23")
    table, add = me.find("Punches"), me.find("Add a punch")
    assert table.verticalScrollBar().maximum() > 0
    assert table.mapTo(me.top, table.rect().bottomLeft()).y() < add.mapTo(me.top, add.rect().topLeft()).y()
