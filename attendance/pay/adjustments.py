"""Putting a closed period's mistake right in the next open one, with no reopening."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date

from attendance import names
from attendance.clock import DAY, check_dates, hours_and_minutes
from attendance.errors import AttendanceError
from attendance.pay import codes
from attendance.people import roster
from attendance.people.roster import Person
from attendance.site import Right, Site
from attendance.timekeeping import days, exceptions
from attendance.timekeeping.days import Day
from resources.language import tr
from storage.tables.hours import leave_types, pay, periods, schedules
from storage.tables.hours.pay import ADJUSTMENTS, Origin
from storage.tables.hours.pay import Adjustment as Adjustment

_MOST_MINUTES = 1000 * 60


def between(site: Site, first: date, last: date, person: Person | None = None) -> list[Adjustment]:
    """Returns those that are paid between two dates."""
    site.require(Right.REPORTS, person=person.uuid if person else None)
    found = site.within_reach(
        Right.REPORTS, pay.paid_between(site.store, first, last), lambda one: one.person
    )
    return [one for one in found if person is None or one.person == person.uuid]


def choices(site: Site) -> list[str]:
    """Returns the codes that can be adjusted by hand."""
    site.require(Right.PAYROLL)
    kind_named = leave_types.lookup(site.store)
    kinds = {"annual", "sick", *schedules.leave_kinds(site.store)}
    kinds |= {kind.name for kind in leave_types.LEAVE_TYPES.find(site.store)}
    leave = {
        (codes.LEAVE if kind.paid else codes.UNPAID_LEAVE) + kind.name for kind in map(kind_named, kinds)
    }
    return codes.in_order([*codes.FIXED, *leave])


def hours_of(site: Site, person: Person, day: date) -> tuple[int, int | None]:
    """Returns the minutes paid so far as worked on a closed date, and those that its punches show now.

    The second takes in punches that came after closing, and is None if one is missing.
    """
    site.require(Right.PAYROLL, person=person.uuid)
    return _paid(site, person, _as_closed(site, person, day)), _by_punches(site, person, day).worked


def _as_closed(site: Site, person: Person, day: date) -> Day:
    return next(iter(days.of(site, person, day, day)), Day(day, "off"))


def _paid(site: Site, person: Person, closed: Day) -> int:
    """Returns the minutes that were frozen as worked, with those of the adjustments since."""
    so_far = (
        _adjusted_so_far(site, person, closed.day, "hours"),
        _adjusted_so_far(site, person, closed.day, "hand"),
    )
    return (closed.worked or 0) + sum(map(codes.worked, so_far))


def _by_punches(site: Site, person: Person, day: date) -> Day:
    """Returns a closed date as it would be if it were open, apart from its overtime."""
    found = days.Calculator(site, day, day, whole_weeks="never", as_if_open=True).days(person)
    return next((one for one in found if one.day == day), Day(day, "off"))


def _adjusted_so_far(site: Site, person: Person, day: date, origin: Origin) -> Counter[str]:
    """Adds up, by code, a date's earlier adjustments of one origin."""
    minutes: Counter[str] = Counter()
    for one in ADJUSTMENTS.find(site.store, person=person.uuid, about=day, origin=origin):
        minutes[one.code] += one.minutes
    return minutes


def _changes(site: Site, person: Person, closed: Day, worked: int) -> Counter[str]:
    """Returns the minutes to add to each code, for a closed date to come to ``worked``."""
    day = closed.day
    so_far, by_punches = _adjusted_so_far(site, person, day, "hours"), _by_punches(site, person, day)
    more = worked - (closed.worked or 0) - codes.worked(so_far)
    minutes = Counter({codes.REGULAR: more})
    minutes.update(dict(days.Calculator(site, day, day, whole_weeks="always").owed_after(person, day, more)))
    was = Counter(dict(closed.beside))
    wanted = {
        codes.HOLIDAY_WORKED: worked if closed.holiday else 0,
        # Only punches tell when the hours were worked.
        codes.NIGHT: dict(by_punches.beside).get(codes.NIGHT, 0)
        if by_punches.worked == worked
        else min(was[codes.NIGHT], worked),
    }
    # Work takes the place of a whole day's leave.
    instead = worked if closed.status == "leave" else 0
    for code in (code for code in was if code.startswith((codes.LEAVE, codes.UNPAID_LEAVE))):
        wanted[code], instead = max(was[code] - instead, 0), max(instead - was[code], 0)
    minutes.update({code: amount - was[code] - so_far[code] for code, amount in wanted.items()})
    return minutes


def correct_hours(
    site: Site, person: Person, day: date, worked: int, reason: str, *, preview: bool = False
) -> list[Adjustment]:
    """Says how many minutes someone really worked on a closed date, and returns the adjustments that follow.

    The week is worked out again whole, so the difference may be overtime. It settles punches that came after closing.
    """
    _require_right_over(site, person)
    if not 0 <= worked <= 24 * 60:
        raise AttendanceError(tr("A day's work can last from 0 to 24 hours."))
    with site.store.write(preview=preview):
        paid_on, reason = _first_open_date_after(site, day), _checked_reason(reason, preview)
        closed = _as_closed(site, person, day)
        more = worked - _paid(site, person, closed)
        found = exceptions.of_days(site, [person], day, day, [[closed]]) if closed.after_closing else []
        late = [item for item in found if item.kind == "after closing"]
        if not (more or late):
            raise AttendanceError(tr("Those are the hours that have been paid."))
        # Hours that were added by hand are part of the figure that is now given.
        by_hand = _adjusted_so_far(site, person, day, "hand")
        parts: dict[Origin, Mapping[str, int]] = {
            "hand": {code: -by_hand[code] for code in codes.SHARES},
            "hours": _changes(site, person, closed, worked),
        }
        made = [
            Adjustment(person.uuid, paid_on, day, code, amount, origin, site.actor, reason, site.now())
            for origin, minutes in parts.items()
            for code, amount in minutes.items()
            if amount
        ]
        ADJUSTMENTS.save(site.store, made)
        if late:
            exceptions.acknowledge(site, late, reason)
        site.audit("correct closed day", person=person.uuid, on=day, minutes=more)
    return made


def add(site: Site, person: Person, day: date, code: str, minutes: int, reason: str) -> Adjustment:
    """Adds minutes of one code for a closed date, or takes them away. Overtime is not worked out again."""
    _require_right_over(site, person)
    if not 0 < abs(minutes) <= _MOST_MINUTES:
        raise AttendanceError(
            tr("Give the hours to add or take away, up to {most:,}.").format(most=_MOST_MINUTES // 60)
        )
    with site.store.write():
        if code not in (known := choices(site)):
            cause = tr("There is no pay code {code}.").format(code=code)
            raise AttendanceError(cause, tr("Give one of {choices}.").format(choices=", ".join(known)))
        paid_on, reason = _first_open_date_after(site, day), _checked_reason(reason, False)
        made = Adjustment(person.uuid, paid_on, day, code, minutes, "hand", site.actor, reason, site.now())
        ADJUSTMENTS.save(site.store, [made])
        site.audit("add adjustment", person=person.uuid, on=day, name=code, minutes=minutes)
    return made


def taken_back_notice(site: Site, taken_back: Sequence[Adjustment]) -> str:
    """Lists the adjustments that reopening a period took back. Empty if there were none."""
    site.require(Right.PAYROLL)
    named = {person.uuid: person.name for person in roster.everyone(site, Right.PAYROLL)}
    lines = [
        f"{named[one.person]}, {one.about}: {codes.label(one.code)} {hours_and_minutes(one.minutes)}"
        for one in taken_back
    ]
    heading = tr(
        "These adjustments are taken back. Correct those days, unless their punches already show the hours."
    )
    return "\n".join([heading, *lines]) if lines else ""


def _require_right_over(site: Site, person: Person) -> None:
    site.require(Right.PAYROLL, person=person.uuid)
    # No one but an owner adjusts their own pay.
    site.require(Right.CORRECT, person=person.uuid)


def _checked_reason(reason: str, preview: bool) -> str:
    request = tr("Give a reason for the adjustment, of at most {most} characters.")
    return names.checked(reason or ("-" if preview else ""), request)


def _first_open_date_after(site: Site, day: date) -> date:
    check_dates(day)
    after = day
    while closed := periods.overlapping(site.store, after, after):
        after = closed[0].last + DAY
    if after == day:
        raise AttendanceError(
            tr("{day} is not in a closed period.").format(day=day), tr("Correct the day itself.")
        )
    return after
