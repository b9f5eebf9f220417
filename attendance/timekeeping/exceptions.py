"""One list of everything that needs a look before payroll."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import NamedTuple

from attendance import names
from attendance.clock import DAY, EARLIEST, LATEST, Clock, check_dates, hours_and_minutes
from attendance.errors import AttendanceError
from attendance.progress import Progress, silent
from attendance.rules.model import Day, Span, exception_key
from attendance.rules.pay_codes import LEAVE
from attendance.site import Right, Site
from attendance.timekeeping import corrections, days, holiday_calendar, unmatched
from attendance.timekeeping.outages import Outages
from attendance.timekeeping.planner import Planner
from attendance.timekeeping.wording import Wording
from attendance.vocabulary.exception_kinds import SIGHTING_CAUSES
from resources.language import mark, tr, trn
from storage.tables import people, punch_times, punches, sightings
from storage.tables.hours import periods, schedules
from storage.tables.hours.periods import Acknowledgement
from storage.tables.people import Person
from storage.tables.punches import Punch
from storage.tables.school.classes import COURSES, MEETINGS

_LONGEST_PIECE = 366
"""The most dates that are worked out at once."""
_REACH = 2 * DAY
"""How far from a punch a date can be and still be flagged for it."""
_FIXED = "fixed-"
"""Starts the key under which a fix's reason is kept. No exception has such a key, so it accepts none."""


@dataclass(frozen=True, slots=True)
class Item:
    key: str
    kind: str
    """A key of ``exception_kinds.KINDS``."""
    day: date
    person: Person | None
    person_id: str
    detail: str
    punches: tuple[str, ...] = ()
    """UUIDs, for ``corrections``."""
    sighting: str | None = None
    """A UUID, for ``review.accept`` and ``review.dismiss``."""
    depends_on: str = ""
    """The key of the exception that caused this one. Accepting that settles this too."""
    acknowledged: Acknowledgement | None = None
    was_unpaid: bool = False
    """Under schema v1, someone let this work outside a shift stand unpaid."""
    course: str | None = None
    """The UUID of the class, if it is about a class mark and not about hours."""
    may_be_day_off: bool = False
    """It is about paid leave on a date that they may not have been due to work."""

    def is_in(self, department: str | None) -> bool:
        """Whether it is about someone in that department. None stands for all departments."""
        if department is None:
            return True
        return bool(
            self.person and people.department_key(self.person.department) == people.department_key(department)
        )


class _Piece(NamedTuple):
    """Some people's days that are to be worked out."""

    whom: Sequence[Person]
    first: date
    last: date


def in_order(items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=lambda item: (item.day, item.person_id))


def between(
    site: Site,
    first: date | None = None,
    last: date | None = None,
    chosen: Sequence[Person] | None = None,
    *,
    acknowledged: bool = False,
    progress: Progress = silent,
) -> list[Item]:
    """Returns the exceptions in order of date, without the acknowledged ones unless asked.

    Either date may be left open. With neither, it is the to-do list.
    """
    site.require(Right.ATTENDANCE)
    check_dates(first, last)
    # A period is closed only once its exceptions are settled, so years of them need not be worked out again.
    skips_closed = first is None and not acknowledged
    clock, first, last = Clock(site), first or EARLIEST, last or LATEST
    if chosen is None and site.is_limited:
        chosen = site.within_reach(Right.ATTENDANCE, people.everyone(site.store), lambda person: person.uuid)
    whom = people.everyone(site.store) if chosen is None else chosen
    days.require_sight_of(site, whom)
    outages = Outages(site, clock)
    everything = _Piece(whom, first, last)
    wanted = _pieces_not_settled_by_closing(site, clock, everything) if skips_closed else [everything]
    pieces = [
        piece for large in wanted for piece in _pieces_with_activity(site, clock, large, outages.anywhere)
    ]
    items: list[Item] = []
    done, total = 0, sum(len(piece.whom) for piece in pieces)
    for piece in pieces:
        for person, found in days.between(site, *piece, whole_weeks="never"):
            progress(done := done + 1, total)
            items += _of_person(person, found, outages, clock)
    if skips_closed:
        closed = periods.overlapping(site.store, first, last)
        items = [
            item
            for item in items
            if item.kind == "after closing" or not any(one.first <= item.day <= one.last for one in closed)
        ]
    # A teacher finds their classes' exceptions on the review list instead.
    items += _from_records(
        site, clock, whom, first, last, classes=not site.is_limited, unknown_ids=chosen is None
    )
    return _with_decisions(site, items, first, last, acknowledged)


def of_days(
    site: Site,
    whom: Sequence[Person],
    first: date,
    last: date,
    found: Sequence[list[Day]],
    *,
    whole_site: bool = False,
) -> list[Item]:
    """Returns the open exceptions between two dates, given each person's days already worked out.

    ``whole_site`` adds those that are about no one's hours: of classes, and of unknown IDs.
    """
    site.require(Right.PAYROLL if whole_site else Right.ATTENDANCE)
    days.require_sight_of(site, whom)
    clock = Clock(site)
    outages = Outages(site, clock)
    items = [
        item
        for person, its in zip(whom, found, strict=True)
        for item in _of_person(person, its, outages, clock)
    ]
    items += _from_records(site, clock, whom, first, last, classes=whole_site, unknown_ids=whole_site)
    return _with_decisions(site, items, first, last, False)


def flagged_pins(site: Site) -> list[Item]:
    """Returns the open exceptions of the kind "other face" that the actor may settle, of work and of classes."""
    site.require(Right.CORRECT)
    clock = Clock(site)
    items = [
        item
        for item in _other_faces(site, clock, clock.midnight(EARLIEST), clock.midnight(LATEST))
        if item.person and site.may(Right.CORRECT, person=item.person.uuid, course=item.course)
    ]
    return _with_decisions(site, items, items[0].day, items[-1].day, False) if items else []


def _with_decisions(site: Site, items: list[Item], first: date, last: date, acknowledged: bool) -> list[Item]:
    """Sorts exceptions, and either marks those that were acknowledged or leaves them out."""
    seen = {entry.key: entry for entry in periods.acknowledged(site.store, first - DAY, last)}
    return in_order(
        replace(item, acknowledged=seen[item.key]) if item.key in seen else _with_old_decision(item, seen)
        for item in items
        if (acknowledged or item.key not in seen) and item.depends_on not in seen
    )


def _with_old_decision(item: Item, seen: dict[str, Acknowledgement]) -> Item:
    """Recalls an acceptance from schema v1, under which accepted work outside a shift was not paid."""
    old = (
        seen.get(exception_key(item.kind, item.day, *item.punches)) if item.kind == "outside shift" else None
    )
    if old is None or old.as_work:
        return item
    text = tr("{name} had left this unpaid: {reason}. Void the punches to keep it so.")
    detail = f"{item.detail} {text.format(name=old.author, reason=old.reason)}"
    return replace(item, detail=detail, was_unpaid=True)


def _pieces_not_settled_by_closing(site: Site, clock: Clock, within: _Piece) -> Iterator[_Piece]:
    """Yields the open dates for everyone, and each closed period for those with punches that came after it."""
    whom, first, last = within
    waiting = {punch.person for punch in site.backlog.waiting(Punch)}
    closed = periods.overlapping(site.store, first, last)
    starts, ends = {period.first for period in closed}, {period.last for period in closed}
    for period in closed:
        # A change of schedule can move an open day's punches to the closed date next to it.
        since = period.first if period.first - DAY in ends else period.first + DAY
        until = period.last if period.last + DAY in starts else period.last - DAY
        since, until = max(since, first), min(until, last)
        if since <= until:
            span = clock.midnight(since - DAY), clock.midnight(until + _REACH)
            # For one person, working the period out is quicker than going through everyone's punches.
            late = waiting | (
                punch_times.people_recorded_since(site.store, period.closed_at, *span)
                if len(whom) > 1
                else {person.uuid for person in whom}
            )
            yield _Piece(whom, first, since - DAY)
            yield _Piece([person for person in whom if person.uuid in late], since, until)
            first = until + DAY
    yield _Piece(whom, first, last)


def _pieces_with_activity(site: Site, clock: Clock, within: _Piece, down: list[Span]) -> Iterator[_Piece]:
    """Cuts a range into pieces small enough to work out, and drops the dates far from any punch or downtime."""
    whom, first, last = within
    length = max(min(days.MOST_DAYS // max(len(whom), 1), _LONGEST_PIECE), 1) * DAY
    others = [(clock.wall(since).date(), clock.wall(until).date()) for since, until in down]
    others += [(day := clock.local(punch.at).date(), day) for punch in site.backlog.waiting(Punch)]
    while whom and first <= last:
        until = min(first + length - DAY, last)
        span = clock.midnight(first - _REACH), clock.midnight(until + _REACH + DAY)
        busy = [clock.local(at).date() for at in punch_times.first_and_last(site.store, *span)]
        busy += [day for a, b in others if a <= until + _REACH and b >= first - _REACH for day in (a, b)]
        if busy:
            yield _Piece(whom, max(first, min(busy) - _REACH), min(until, max(busy) + _REACH))
        first = until + DAY


def _of_person(person: Person, found: list[Day], outages: Outages, clock: Clock) -> Iterator[Item]:
    for day in found:
        if day.flag or day.after_closing or outages.anywhere:
            yield from _of_day(person, day, outages, clock)


def _of_day(person: Person, day: Day, outages: Outages, clock: Clock) -> Iterator[Item]:
    for flag in day.flags:
        key, detail = day.key_of(flag), Wording(day, clock).what_is_wrong(flag)
        uuids = tuple(stamp.uuid for stamp in flag.stamps)
        yield Item(
            key, flag.fault, day.day, person, person.person_id, detail, uuids, depends_on=flag.depends_on
        )
    if not day.closed and (gap := outages.during_arrival(person.uuid, day)):
        since, until = map(Wording(day, clock).time, gap)
        late = trn("They are {count} minute late.", "They are {count} minutes late.", day.late)
        detail = tr("No camera was working from {since} to {until}.").format(since=since, until=until)
        detail += " " + (late if day.late else tr("They have no punch in."))
        yield Item(_downtime_key(person, day), "kiosk down", day.day, person, person.person_id, detail)


def _downtime_key(person: Person, day: Day) -> str:
    return exception_key("kiosk down", day.day, person.uuid)


def _from_records(
    site: Site,
    clock: Clock,
    whom: Sequence[Person],
    first: date,
    last: date,
    *,
    classes: bool,
    unknown_ids: bool,
) -> Iterator[Item]:
    """Yields the exceptions that are read from stored leave, sightings and punches, with no day worked out."""
    span, by_uuid = (
        (clock.midnight(first), clock.midnight(last + DAY)),
        {person.uuid: person for person in whom},
    )
    yield from _leave_at_weekends(site, clock, first, last, whom)
    yield from _sightings(site, clock, *span, by_uuid)
    for item in _other_faces(site, clock, *span):
        if item.person and item.person.uuid in by_uuid and (classes or not item.course):
            yield item
    if unknown_ids:
        yield from _unknown_ids(site, clock, *span)


def _leave_at_weekends(
    site: Site, clock: Clock, first: date, last: date, whom: Sequence[Person]
) -> Iterator[Item]:
    """Yields the open weekend dates that leave pays for people with no shift, who may not work weekends."""
    booked = [one for one in schedules.leave_between(site.store, first, last) if one.minutes]
    if not booked:
        return
    first, last = max(first, min(one.first for one in booked)), min(last, max(one.last for one in booked))
    planner, closed = Planner(site, clock, first, last), periods.overlapping(site.store, first, last)
    weekend, on_leave = (
        holiday_calendar.weekend(holiday_calendar.region(site)[0]),
        {one.person for one in booked},
    )
    text = tr(
        "Leave pays {hours} on this day of the weekend. With no shift, it may have been a day off anyway."
    )
    for person in (one for one in whom if one.uuid in on_leave):
        for plan in planner.plans(person):
            if not (plan.leave and plan.kind == "no shift" and plan.day.weekday() in weekend):
                continue
            paid = sum(minutes for code, minutes in plan.leave_hours if code.startswith(LEAVE))
            if paid and not any(one.first <= plan.day <= one.last for one in closed):
                key = exception_key("doubtful", plan.day, person.uuid, str(paid))
                detail = text.format(hours=hours_and_minutes(paid))
                yield Item(key, "doubtful", plan.day, person, person.person_id, detail, may_be_day_off=True)


def _sightings(
    site: Site, clock: Clock, start: datetime, end: datetime, whom: dict[str, Person]
) -> Iterator[Item]:
    is_limited = site.is_limited
    for sighting in sightings.between(site.store, start, end):
        # A roll call's sighting is for the class's teacher, who has it on the review list.
        if is_limited and sighting.meeting:
            continue
        if sighting.state == "open" and (person := whom.get(sighting.candidate)):
            seen = clock.local(sighting.at)
            kind, day = "unsure sighting", seen.date()
            key = exception_key(kind, day, sighting.uuid)
            text = tr("May have been seen at {time}. Sighting {sighting} counts only if accepted.")
            detail = text.format(time=f"{seen:%H:%M}", sighting=sighting.uuid[:8])
            detail = f"{detail} {SIGHTING_CAUSES.get(sighting.cause, '')}".strip()
            yield Item(key, kind, day, person, person.person_id, detail, sighting=sighting.uuid)


def _other_faces(site: Site, clock: Clock, start: datetime, end: datetime) -> Iterator[Item]:
    # A tap on a punch's direction adds a second with the same time. They are kept or voided together.
    together = defaultdict(list)
    for punch in punches.with_other_face(site.store, start, end):
        together[punch.person, punch.at, punch.meeting].append(punch)
    for same in together.values():
        punch = min(same, key=lambda one: one.direction != "unspecified")
        if not (person := people.by_uuid(site.store, punch.person)):
            continue
        typed = clock.local(punch.at)
        meeting = MEETINGS.one(site.store, uuid=punch.meeting) if punch.meeting else None
        course = COURSES.one(site.store, uuid=meeting.course) if meeting else None
        at_work = tr("Their PIN was typed at {time} while the camera showed another enrolled person.")
        in_class = tr(
            "Their PIN was typed for {name} at {time} while the camera showed another enrolled person."
        )
        what = (in_class if course else at_work).format(time=f"{typed:%H:%M}", name=course and course.name)
        detail = (
            what
            + " "
            + tr("That person may only have been standing by. The punch counts unless it is voided.")
        )
        key = exception_key("other face", typed.date(), punch.uuid)
        uuids = tuple(one.uuid for one in same)
        item = Item(key, "other face", typed.date(), person, person.person_id, detail, uuids)
        yield replace(item, course=course.uuid) if course else item


def _unknown_ids(site: Site, clock: Clock, start: datetime, end: datetime) -> Iterator[Item]:
    groups = defaultdict(list)
    for punch in periods.unmatched_between(site.store, start, end):
        groups[punch.person_id, clock.local(punch.at).date()].append(punch)
    for (person_id, day), found in groups.items():
        times = ", ".join(f"{clock.local(punch.at):%H:%M}" for punch in found)
        key = exception_key("unknown ID", day, *(punch.uuid for punch in found))
        detail = tr("No one has the ID {id}. Imported punches at {times}.").format(id=person_id, times=times)
        yield Item(key, "unknown ID", day, None, person_id, detail)


def require(site: Site, key: str) -> Item:
    site.require(Right.ATTENDANCE)
    try:
        day = datetime.strptime(key.partition("-")[0], "%Y%m%d").date()
    except ValueError:
        cause = tr("{key} is not an exception's key.").format(key=key)
        raise AttendanceError(cause, tr("Copy one from the list.")) from None
    for item in between(site, day, day, acknowledged=True):
        if item.key == key:
            return item
    raise AttendanceError(tr("There is no exception {key}. It may have been resolved.").format(key=key))


def require_settling(site: Site, item: Item) -> None:
    """Raises unless the actor may settle an exception. One that is about no known person is for payroll."""
    if item.person:
        site.require(Right.CORRECT, person=item.person.uuid, course=item.course)
    else:
        site.require(Right.PAYROLL)


def acknowledge(
    site: Site, items: Sequence[Item], reason: str, *, as_work: bool = False, author: str = ""
) -> None:
    """Accepts exceptions as they are, and dismisses sightings. ``as_work`` takes only work outside a shift."""
    site.require(Right.CORRECT)
    reason = names.checked(reason, tr("Give a reason, of at most {most} characters."))
    author = site.author(author)
    with site.store.write():
        for item in items:
            require_settling(site, item)
            if as_work and item.kind != "outside shift":
                raise AttendanceError(tr("Only punches outside a shift can be confirmed as work."))
            uuid = item.person.uuid if item.person else None
            entry = Acknowledgement(item.key, uuid, item.day, as_work, author, reason, site.now())
            periods.ACKNOWLEDGEMENTS.save(site.store, [entry])
            if item.sighting:
                sightings.close(site.store, item.sighting, "dismissed")
            action = mark("count as work") if as_work else mark("acknowledge exception")
            site.audit(action, code=item.kind, on=item.day, person=uuid)


def void(site: Site, item: Item, reason: str, *, author: str = "") -> None:
    """Voids the punch of an exception of the kind "other face". A teacher may void their own classes'."""
    require_settling(site, item)
    if item.kind != "other face":
        raise AttendanceError(
            tr("Only a PIN that was typed with another face in view can be voided this way.")
        )
    corrections.void(site.unchecked(), item.punches[0], reason, author=author)


def keep_reason(site: Site, item: Item, reason: str, *, author: str = "") -> None:
    """Keeps the reason for a fix that has no punch to carry it, such as a change of shift."""
    require_settling(site, item)
    reason = names.checked(reason, tr("Give a reason, of at most {most} characters."))
    uuid, author = item.person.uuid if item.person else None, site.author(author)
    entry = Acknowledgement(_FIXED + item.key, uuid, item.day, False, author, reason, site.now())
    periods.ACKNOWLEDGEMENTS.save(site.store, [entry])


def accepted_by(entry: Acknowledgement) -> str:
    fixed, accepted = tr("Fixed by {name}: {reason}"), tr("Accepted by {name}: {reason}")
    return (fixed if entry.key.startswith(_FIXED) else accepted).format(
        name=entry.author, reason=entry.reason
    )


def reasons(site: Site, person: Person, day: Day) -> list[str]:
    """Returns who accepted or fixed a day's exceptions, and why. Acceptances that have lapsed are left out."""
    site.require(Right.REPORTS, person=person.uuid)
    standing = {_downtime_key(person, day), *map(day.key_of, day.flags)}
    clock = Clock(site)
    standing |= {
        item.key for item in _other_faces(site, clock, clock.midnight(day.day), clock.midnight(day.day + DAY))
    }
    return [
        accepted_by(entry)
        for entry in periods.acknowledged(site.store, day.day, day.day)
        if entry.person == person.uuid
        # Days that were closed under schema v1 kept no flags to tell by.
        and (entry.key in standing or entry.key.startswith(_FIXED) or (day.closed and not day.flag))
    ]


def withdraw(site: Site, item: Item) -> None:
    """Takes back an acknowledgement."""
    require_settling(site, item)
    with site.store.write():
        if item.acknowledged is None:
            raise AttendanceError(tr("That exception has not been acknowledged."))
        periods.ACKNOWLEDGEMENTS.delete(site.store, key=item.key)
        site.audit("withdraw acknowledgement", code=item.kind, on=item.day, person=item.acknowledged.person)


def match(site: Site, unknown_id: str, person: Person) -> int:
    """Gives a person all the punches that were imported under an unknown ID. Returns how many were new."""
    site.require(Right.PAYROLL)
    site.require(Right.CORRECT, person=person.uuid)
    unknown_id = names.tidy(unknown_id)
    # With the server, so that two offices cannot give them to two people.
    with site.store.write():
        if unknown_id not in periods.unmatched_ids(site.store):
            raise AttendanceError(
                tr("No imported punches are waiting under the ID {id}.").format(id=unknown_id)
            )
        return unmatched.assign_to(site, unknown_id, person)
