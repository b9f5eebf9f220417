"""Time cards, and approvals that any later change withdraws."""

import random
from dataclasses import replace
from datetime import UTC, datetime, time
from itertools import pairwise

import pypdf
import pytest

from attendance.access import accounts
from attendance.access.accounts import Account
from attendance.errors import AttendanceError
from attendance.pay import adjustments, calendar, policies
from attendance.people import roster
from attendance.roles import NotAllowed
from attendance.schedules import assignments, holidays, leave
from attendance.schedules.leave import Leave
from attendance.time_cards import approvals, cards, pay_periods
from attendance.time_cards.layout import layout
from attendance.timekeeping import corrections, exceptions, periods
from tests.attendance.pay.test_pay import close, day, under, work
from tests.support.firm import punch

pytest_plugins = ["tests.attendance.office"]


def card_of(office, person, first=0, last=13):
    return cards.of(office.site, person, day(first), day(last))


def approve(office, person, first=0, last=13):
    approvals.approve(office.site, [card_of(office, person, first, last)])


def at(number, hour, minute=0):
    return datetime.combine(day(number), time(hour, minute))


def settle(office):
    if found := exceptions.between(office.site):
        exceptions.acknowledge(office.site, found, "seen")


@pytest.fixture
def ana(office):
    """Has 9:30 on each of five days, and then 7:30 on one."""
    ana = under(office, "us-federal", office.day)
    for number in range(5):
        office.punch(ana, day(number), "09:00", "19:00")
    office.punch(ana, day(7), "09:00", "17:00")
    settle(office)
    return ana


def test_a_card_shows_days_weeks_adjustments_and_who_made_a_punch(office, ana):
    site = office.site.acting_as("Max")
    close(office, -14, -1)
    adjustments.add(site, ana, day(-3), "regular", 90, "Training")
    office.punch(ana, day(8), "09:20")
    corrections.add(site, ana, at(8, 17), "Forgot")
    [stray] = office.punch(ana, day(9), "03:00")
    corrections.void(site, stray.uuid, "Not her")
    leave.save(site, Leave(ana.uuid, "sick", day(10), day(10)))
    shown = layout(site, card_of(office, ana))
    rows = [shown.cells(line) for line in shown.lines]
    assert shown.headings[3:-1] == ["Worked", "Regular", "Overtime", "Sick leave"]
    assert rows[4] == ["Fri 2026-11-06", "Day 09:00–17:00", "09:00–19:00", "9:30", "2:00", "7:30", "", ""]
    assert rows[9][2:] == ["09:20–17:00*", "7:10", "7:10", "", "", "Late 0:20; *17:00 by Max: Forgot"]
    assert rows[10][-1] == "Absent; 03:00 voided by Max: Not her"
    assert [
        [row[0], *row[3:]] for row, line in zip(rows, shown.lines, strict=True) if line.kind != "day"
    ] == [
        ["Week total", "47:30", "40:00", "7:30", "", ""],
        ["Week total", "14:40", "14:40", "", "7:30", ""],
        ["Total", "62:10", "54:40", "7:30", "7:30", ""],
        ["Adjustment", "1:30", "1:30", "", "", "For 2026-10-30, by Max: Training"],
        ["Adjusted total", "63:40", "56:10", "7:30", "7:30", ""],
    ]
    assert shown.to_pay == "Hours to pay: 71:10"
    assert "Draft" in shown.subtitle


def test_subtotals_follow_the_overtime_week(office):
    office.set(since="2026-01-01", week_start="wed")
    ana = under(office, "us-federal")
    work(office, ana, *[9] * 7)
    weeks = [line for line in layout(office.site, card_of(office, ana)).lines if line.kind == "week"]
    assert [(line.worked / 60, bool(line.notes)) for line in weeks] == [(18, True), (45, False), (0, True)]


CHANGES = {
    "punch": lambda office, ana: office.punch(ana, day(8), "09:00", "17:00"),
    "correction": lambda office, ana: corrections.replace(
        office.site, corrections.at(office.site, ana, at(7, 17)).uuid, at(7, 17), "The same time, by hand"
    ),
    "leave": lambda office, ana: leave.save(office.site, Leave(ana.uuid, "sick", day(9), day(9))),
    "holiday": lambda office, _: holidays.add(office.site, "Founders' day", day(9)),
    "schedule": lambda office, ana: assignments.give_day_off(office.site, [ana], day(9)),
    "policy": lambda office, _: policies.edit(
        office.site, replace(policies.require(office.site, "For 1"), weekly=35 * 60), day(0)
    ),
    "adjustment": lambda office, ana: adjustments.add(office.site, ana, day(-2), "night", 60, "Missed"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_any_change_withdraws_an_approval_and_refuses_the_card_that_was_seen(office, ana, change):
    close(office, -14, -1)
    seen = card_of(office, ana)
    approvals.approve(office.site, [seen])
    assert card_of(office, ana).state == "approved"
    CHANGES[change](office, ana)
    settle(office)
    assert card_of(office, ana).status == "Changed since approved"
    with pytest.raises(AttendanceError, match="changed since it was shown"):
        approvals.approve(office.site, [seen])
    approve(office, ana)
    assert card_of(office, ana).is_approved


def test_what_leaves_the_figures_alone_leaves_the_approval(office, ana):
    approve(office, ana)
    office.punch(ana, day(7), "09:01")
    office.punch(ana, day(14), "09:00", "17:00")
    ana = roster.save(office.site, replace(ana, name="Ana Lee"))
    period = close(office, 0, 13)
    assert card_of(office, ana).is_approved
    office.punch(ana, day(12), "09:00", "12:00")
    assert card_of(office, ana).is_approved
    periods.reopen(office.site, period, "To count them")
    assert card_of(office, ana).state == "changed"


@pytest.mark.parametrize("seed", range(4))
def test_closing_withdraws_no_approval_wherever_weeks_are_cut(office, seed):
    chance = random.Random(seed)
    office.set(since="2026-01-01", overtime_basis="weekly")
    holidays.add(office.site, "Fair", day(8))
    for number, preset in enumerate(("california", "us-federal", "schedule")):
        person = under(office, preset, office.day, str(number), night_start=time(22), night_end=time(7))
        work(office, person, *chance.choices((0, 4, 8, 11, 13), k=21))
        leave.save(office.site, Leave(person.uuid, "annual", day(9), day(10)))
    settle(office)
    cuts = [0, *sorted(chance.sample(range(2, 20), 2)), 21]
    spans = [(first, end - 1) for first, end in pairwise(cuts)]
    chance.shuffle(spans)
    for first, last in spans:
        approvals.approve(office.site, cards.between(office.site, day(first), day(last)))
        close(office, first, last)
    for first, last in spans:
        assert [card.state for card in cards.between(office.site, day(first), day(last))] == ["approved"] * 3


def test_closing_keeps_an_approval_that_covers_a_straddling_week(office):
    ana = under(office, "us-federal")
    work(office, ana, 10, 10, 10, 10, 10)
    close(office, 3, 6)
    corrections.add(office.site, ana, at(0, 17), "Came back", "in")
    corrections.add(office.site, ana, at(0, 19), "Came back", "out")
    settle(office)
    approve(office, ana, 0, 2)
    close(office, 0, 2)
    card = card_of(office, ana, 0, 2)
    assert (card.is_approved, card.carried) == (True, {"regular": -120, "overtime": 120})


def test_an_open_exception_or_an_unfinished_shift_stops_every_approval_of_the_batch(office, ana):
    ben = office.hire("2", office.day, "Ben")
    office.punch(ben, day(0), "09:00")
    with pytest.raises(AttendanceError, match=r"Ben cannot be approved yet\. 1 open exception"):
        approvals.approve(office.site, cards.between(office.site, day(0), day(13)))
    assert card_of(office, ana).state == "ready"
    office.punch(ana, day(11), "09:00", "12:30")
    office.it_is(f"{day(11)} 12:45")
    with pytest.raises(AttendanceError, match="A shift is not over"):
        approve(office, ana)
    office.punch(ana, day(11), "13:00", "17:00")
    office.it_is(f"{day(11)} 17:10")
    approve(office, ana)
    office.it_is(f"{day(20)} 09:00")
    assert card_of(office, ana).is_approved


def test_who_may_approve_whose_card(office, ana):
    site, password = office.site, "long enough"
    accounts.set_password(site, password)
    people = {name: office.hire(name, name=name) for name in ("Sam", "Max", "Olive")}
    for name, role in (("Sam", "supervisor"), ("Max", "manager"), ("Olive", "owner")):
        account, _ = accounts.add(site, Account(name, role, person=people[name].uuid), password)
        for member in (ana, people["Sam"]) if name == "Sam" else ():
            accounts.set_supervisors(site, [member], account)
    every, allowed = cards.between(site, day(0), day(13)), {}
    for name in people:
        signed_in, allowed[name] = accounts.sign_in(site, name, password), set()
        if name == "Sam":
            assert [one.person.name for one in cards.between(signed_in, day(0), day(13))] == ["Ana", "Sam"]
        for card in every:
            try:
                approvals.approve(signed_in, [card])
            except NotAllowed:
                continue
            assert card_of(office, card.person).status == f"Approved by {name}"
            approvals.withdraw(signed_in, card)
            allowed[name].add(card.person.name)
    assert allowed == {"Sam": {"Ana"}, "Max": {"Ana", "Sam", "Olive"}, "Olive": {"Ana", *people}}


def test_a_punch_from_a_door_withdraws_an_approval_at_every_office(office, ana, firm):
    firm.start()
    desk, door = firm.join("Desk", "office"), firm.join("Gate", "door")
    approve(office, ana)
    firm.sync()
    desk.now = office.site.now
    assert cards.of(desk, ana, day(0), day(13)).state == "approved"
    punch(door, ana, at(8, 9).replace(tzinfo=UTC))
    firm.sync()
    assert cards.of(desk, ana, day(0), day(13)).state == card_of(office, ana).state == "changed"


def test_the_period_that_is_due_is_the_last_until_that_is_closed(office):
    calendar.choose(office.site, calendar.Calendar("fortnightly", day(0)))
    assert pay_periods.due(pay_periods.recent(office.site)) == (day(14), day(27), False)
    close(office, 14, 27)
    assert pay_periods.due(pay_periods.recent(office.site)) == (day(28), day(41), False)


def test_the_commands_show_approve_print_and_close(office, rollbook, qapp, tmp_path):
    march = "--month", "2026-03"
    for id_, name in (("1", "<b>Ana"), ("2", "Ben")):
        person = office.hire(id_, office.day, name)
        for number in range(2, 32):
            office.punch(person, f"2026-03-{number:02}", "09:00", "13:00")
            corrections.add(office.site, person, datetime(2026, 3, number, 13, 30), "The clock was down")
            office.punch(person, f"2026-03-{number:02}", "17:00")
    settle(office)
    assert "09:00–13:00, 13:30*–17:00" in rollbook("card", "show", "1", *march).out
    [shown] = rollbook("card", "show", "1", *march, "--json").rows
    assert "changed since" in rollbook("card", "approve", "1", *march, "--seen", "older", code=1).err
    rollbook("card", "approve", "1", *march, "--seen", shown["fingerprint"])
    assert "1 time card is not approved: Ben." in rollbook("period", "close", *march).err
    assert [row["state"] for row in rollbook("card", "list", *march, "--json").rows] == ["approved", "ready"]
    rollbook("card", "print", *march, "-o", tmp_path / "cards.pdf")
    first, second = (
        " ".join(page.extract_text().split()) for page in pypdf.PdfReader(tmp_path / "cards.pdf").pages
    )
    for text in ("<b>Ana", "Closed", "Approved by", "225:00", "Employee's signature", "clock was down"):
        assert text in first
    assert "Ben" in second and "Not approved" in second
    assert "Approved 1 time card" in rollbook("card", "approve", "--all", *march).err

    rollbook("card", "print", "1", "--from", "2026-01-01", "--to", "2026-06-30", "-o", tmp_path / "long.pdf")
    pages = [page.extract_text() for page in pypdf.PdfReader(tmp_path / "long.pdf").pages]
    assert len(pages) > 1 and "2026-06-30" in "".join(pages) and "signature" in pages[-1]


def test_a_closed_periods_approval_cannot_be_taken_back(office, ana):
    settle(office)
    approve(office, ana)
    close(office, 0, 13)
    with pytest.raises(AttendanceError, match="is closed"):
        approvals.withdraw(office.site, card_of(office, ana))
    assert card_of(office, ana).is_approved
