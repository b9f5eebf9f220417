import json
from dataclasses import replace

import pytest

from attendance.access import accounts
from attendance.access.accounts import Account
from attendance.errors import AttendanceError
from attendance.pay import adjustments, leave_balances, leave_types, leave_year
from attendance.pay.leave_types import Terms
from attendance.people import roster
from attendance.reports.payroll import pay
from attendance.roles import NotAllowed
from attendance.schedules import assignments, holidays, leave
from attendance.schedules.leave import Leave
from attendance.timekeeping import exceptions, periods
from tests.attendance.office import on

pytest_plugins = ["tests.attendance.office"]

HOUR, SHIFT = 60, 450
WEEK = on("2026-11-02"), on("2026-11-08")


@pytest.fixture
def ana(office):
    leave_types.save(office.site, "annual", yearly=150 * HOUR, carry_over=20 * HOUR)
    return office.hire("1", office.day, employed_from=on("2020-01-01"))


def book(office, person, first, last=None, kind="annual", **more):
    booked = Leave(person.uuid, kind, on(first), on(last or first), **more)
    leave.save(office.site, booked)
    return booked


def balance(office, person, year=None):
    [found] = leave_balances.of(office.site, [person], year)
    return found


def close_the_week(office):
    if items := exceptions.between(office.site, *WEEK):
        exceptions.acknowledge(office.site, items, "Seen")
    periods.close(office.site, *WEEK)


def paid(office, first, last):
    return pay.statements(office.site, first, last)[0].minutes


def test_a_balance_counts_what_pay_does(office, ana):
    site = office.site
    holidays.add(site, "Fair", on("2026-11-04"))
    book(office, ana, "2026-10-30", "2026-11-08")
    book(office, ana, "2026-12-01", half="first")
    book(office, ana, "2026-12-30", "2027-01-01")
    book(office, ana, "2026-11-10", kind="sick")
    close_the_week(office)
    adjustments.add(site, ana, on("2026-11-03"), "leave:annual", -2 * HOUR, "Came in")
    found = balance(office, ana)
    assert (found.taken, found.booked) == (5.5 * SHIFT - 2 * HOUR, 2 * SHIFT)
    codes = paid(office, on("2026-01-01"), on("2026-12-31"))
    assert found.left == 150 * HOUR - codes["leave:annual"] - codes["adjustment:leave:annual"]


def test_carry_over_is_limited_and_starts_with_the_allowance(office, ana):
    assert (balance(office, ana).carried, leave_balances.of(office.site, year=2025)) == (0, [])
    assert balance(office, ana, 2027).carried == 20 * HOUR
    book(office, ana, "2026-06-01", "2026-06-25")
    assert balance(office, ana, 2027).carried == SHIFT
    leave_types.save(office.site, "annual", 2027, yearly=200 * HOUR)
    assert [balance(office, ana, year).left for year in (2026, 2027)] == [SHIFT, 200 * HOUR + SHIFT]
    book(office, ana, "2026-07-01", "2026-07-02")
    assert balance(office, ana, 2027).carried == -SHIFT


def test_joiners_and_leavers_get_their_share(office, ana):
    ben = office.hire("2", employed_from=on("2026-10-20"), employed_to=on("2027-03-14"))
    assert [balance(office, ben, year).allowance for year in (2026, 2027)] == [30 * HOUR, 30 * HOUR]
    assert leave_balances.of(office.site, [ben], 2028) == []
    leave_types.allow(office.site, [ben], "annual", 100 * HOUR)
    assert [balance(office, one).allowance for one in (ana, ben)] == [150 * HOUR, 20 * HOUR]
    leave_types.allow(office.site, [ben], "annual", None, 2027)
    assert [balance(office, ben, year).allowance for year in (2026, 2027)] == [20 * HOUR, 30 * HOUR]


def test_someone_with_no_start_date_carries_nothing_from_before_they_were_added(office, ana):
    office.it_is("2027-02-01 12:00")
    assert [balance(office, one).carried for one in (ana, office.hire("2"))] == [20 * HOUR, 0]


def test_a_running_balance_holds_whatever_earlier_leave_is_entered(office, ana):
    leave_types.set_left(office.site, ana, "annual", 16 * HOUR)
    book(office, ana, "2026-11-30", "2026-12-01")
    assert (balance(office, ana).left, balance(office, ana, 2027).carried) == (16 * HOUR - SHIFT,) * 2
    leave_types.set_left(office.site, ana, "annual", None)
    assert balance(office, ana).left == 150 * HOUR - 2 * SHIFT


def test_moving_the_leave_year_invents_no_earlier_year(office, ana):
    leave_year.start_on(office.site, 4, 6)
    book(office, ana, "2027-04-05", "2027-04-06")
    found = balance(office, ana)
    assert (found.year_name, found.carried, found.booked) == ("2026–27", 0, SHIFT)
    with pytest.raises(AttendanceError, match="every year"):
        leave_year.start_on(office.site, 2, 29)


def test_a_forecast_is_the_balance_after_saving(office, ana):
    old = book(office, ana, "2026-12-07", "2026-12-11")
    longer = replace(old, first=on("2026-12-02"), last=on("2027-01-04"))
    forecast = leave_balances.forecast(office.site, longer)
    assert (forecast.minutes, forecast.unscheduled, forecast.is_overdrawn) == (24 * SHIFT, 0, True)
    assert "15:00 more than they have" in forecast.balances[0].sentence
    leave.save(office.site, longer)
    assert forecast.balances == [balance(office, ana, year) for year in (2026, 2027)]


def test_dates_with_no_shift_are_worth_the_hours_given(office, ana):
    ben = office.hire("2")
    booked = book(office, ben, "2026-12-07", "2026-12-08", minutes=4 * HOUR)
    assert balance(office, ben).booked == 8 * HOUR
    kinds = "annual", "sick", "unpaid"
    asked = [leave_balances.forecast(office.site, replace(booked, kind=kind)).unscheduled for kind in kinds]
    assert asked == [2, 2, 0]
    with pytest.raises(AttendanceError, match="0 to 24"):
        book(office, ben, "2026-12-09", minutes=-1)


@pytest.mark.parametrize("closed_by_version_1", [False, True])
def test_changing_a_type_leaves_closed_pay_alone(office, ana, closed_by_version_1):
    site = office.site
    holidays.add(site, "Fair", on("2026-11-05"))
    book(office, ana, "2026-10-30", "2026-11-03")
    book(office, ana, "2026-11-04", "2026-11-06", kind="unpaid")
    book(office, ana, "2026-11-09")
    close_the_week(office)
    if closed_by_version_1:
        with site.store.write() as db:
            for day, detail in site.store.rows("SELECT day, detail FROM frozen_days"):
                old = [json.loads(detail).get("leave", []), [], [], [], []]
                db.execute("UPDATE frozen_days SET detail = ? WHERE day = ?", [json.dumps(old), day])
    leave_types.save(site, "annual", name="Vacation", paid=False)
    leave_types.save(site, "unpaid", paid=True)
    assert paid(office, *WEEK) == {"leave:annual": 2 * SHIFT, "unpaid_leave:unpaid": 2 * SHIFT}
    book(office, ana, "2026-11-10", kind="annual")
    assert paid(office, on("2026-11-09"), on("2026-11-10")) == {"unpaid_leave:vacation": 2 * SHIFT}
    assert (balance(office, ana).kind, balance(office, ana).taken) == ("vacation", 5 * SHIFT)
    assert leave.kinds(site) == ["sick", "unpaid", "vacation"]


def test_types_are_not_merged_or_removed_from_under_leave(office, ana):
    site = office.site
    book(office, ana, "2026-11-09", kind="jury")
    leave_types.add(site, Terms("Study", yearly=HOUR))
    leave_types.save(site, "sick", name="ill")
    for act, message in (
        (lambda: leave_types.save(site, "study", name="Jury"), "already in use"),
        (lambda: leave_types.add(site, Terms("annual")), "already in use"),
        (lambda: leave_types.add(site, Terms("sick")), "earlier name of ill"),
        (lambda: leave_types.remove(site, "jury"), "has to stay"),
        (lambda: leave_types.save(site, "study", name="course", yearly=-1), "from 0 to"),
        (lambda: leave_types.allow(site, [ana], "anual", HOUR), "no type of leave"),
    ):
        with pytest.raises(AttendanceError, match=message):
            act()
    leave_types.remove(site, "study")
    assert [one.name for one in leave_types.listing(site)] == ["annual", "ill", "jury", "unpaid"]
    assert balance(office, ana).kind == "annual"
    assert ("set leave type", "ill, formerly sick, paid") in office.log()


def test_balances_keep_to_an_accounts_reach(office, ana):
    site, ben = office.site, office.hire("2")
    accounts.set_password(site, "the owner's own")
    sam, _ = accounts.add(site, Account("Sam", "supervisor"), "long enough")
    manager, _ = accounts.add(site, Account("Ana", "manager", person=ana.uuid), "long enough")
    accounts.set_supervisors(site, [ben], sam)
    assert [one.person for one in leave_balances.of(site.signed_in_as(sam))] == [ben]
    with pytest.raises(NotAllowed):
        leave_balances.of(site.signed_in_as(sam), [ana])
    with pytest.raises(NotAllowed):
        leave_types.set_left(site.signed_in_as(manager), ana, "annual", 999 * HOUR)


def test_another_office_has_the_same_balances(firm):
    firm.start()
    site = firm.office
    other, ben = firm.join("Branch", "office"), roster.save(site, roster.Person("2", "Ben"))
    leave_types.save(site, "annual", yearly=100 * HOUR)
    leave_types.set_left(other, ben, "annual", 30 * HOUR)
    leave_types.save(site, "annual", name="vacation")
    firm.sync()
    for station in (site, other):
        assert [(one.kind, one.left) for one in leave_balances.of(station)] == [("vacation", 30 * HOUR)]


def test_time_away_earns_no_leave_but_time_with_no_shift_does(office, ana):
    site = office.site
    assignments.assign(site, None, [ana], on("2026-01-05"), on("2026-01-30"))
    assert balance(office, ana).allowance == 150 * HOUR
    roster.archive(site, ana, on("2026-02-28"))
    roster.restore(site, roster.require(site, "1"), on("2026-05-13"))
    # 73 days are a fifth of the year.
    assert balance(office, roster.require(site, "1")).allowance == 120 * HOUR


@pytest.mark.parametrize(
    ("country", "first", "last", "doubted"),
    [("", 2, 9, [7, 8]), ("", 2, 6, []), ("", 8, 8, [8]), ("EG", 2, 9, [6, 7])],
)
def test_with_no_shift_leave_that_runs_over_a_weekend_is_an_exception(
    office, ana, country, first, last, doubted
):
    holidays.set_region(office.site, country)
    for person in ana, office.hire("2"):
        book(office, person, f"2026-11-{first:02}", f"2026-11-{last:02}", minutes=8 * HOUR)
    found = exceptions.between(office.site)
    assert [(item.person_id, item.day.day) for item in found] == [("2", day) for day in doubted]


def test_a_weekend_of_leave_holds_up_closing_until_each_day_is_settled(office):
    ben = office.hire("2")
    book(office, ben, "2026-11-02", "2026-11-09", minutes=8 * HOUR)
    with pytest.raises(AttendanceError, match="2 exceptions"):
        periods.close(office.site, *WEEK)
    saturday, sunday = exceptions.between(office.site, *WEEK)
    exceptions.acknowledge(office.site, [saturday], "Works Saturdays")
    leave.remove(office.site, ben, sunday.day, sunday.day)
    periods.close(office.site, *WEEK)
    assert paid(office, *WEEK) == {"leave:annual": 48 * HOUR}
