"""Each student's mark for a whole day, from the gate, from their classes and by hand."""

from collections import defaultdict
from collections.abc import Container, Sequence, Set
from datetime import date, datetime, timedelta
from functools import cache
from typing import Literal, NamedTuple

from attendance import names
from attendance.classes import school_hours
from attendance.classes.doors.door_means import NO_MEANS, Means
from attendance.classes.doors.door_uptime import AFTER_START, GATE, DoorUptime
from attendance.classes.school_hours import SchoolHours
from attendance.clock import DAY, LATEST, Clock, check_dates, dates, unix_minute
from attendance.errors import AttendanceError
from attendance.progress import Progress, silent
from attendance.rules.downtime import ARRIVAL
from attendance.site import Right, Site
from attendance.timekeeping import days
from attendance.timekeeping.planner import grouped, last_day_of
from attendance.vocabulary.leave_words import kind_text
from resources import language
from resources.language import tr
from storage import values
from storage.database import Store
from storage.tables.hours import schedules
from storage.tables.hours.schedules import Leave
from storage.tables.people import Person
from storage.tables.school import school_days
from storage.tables.school.classes import MarkStatus as MarkStatus
from storage.tables.school.school_days import AT_GATE, DAY_MARKS, IN_CLASS, HandDayMark

Status = Literal["present", "late", "excused", "absent", "expected", "unmarked", "in"]
"""The first four count in percentages. "in" is a check-in on a date with no school, or with no school day set."""
_NOT_LATE = tr("The gate was not working at the start of the day, so this is not counted as late.")
_HABIT = 14 * DAY
"""The gate that someone last used within this time is the one at which they are expected."""
_RUSH = timedelta(minutes=10)
"""Nearly everyone who comes has come by this long after the start."""


class DayMark(NamedTuple):
    day: date
    status: Status
    source: str = ""
    """One of gate, class, hand and leave, or nothing for someone who has not been marked."""
    at: int | None = None
    """The Unix minute of their first check-in. ``Clock.wall`` gives its local time."""
    late: int = 0
    """Minutes after the start."""
    note: str = ""


def between(
    site: Site,
    whom: Sequence[Person],
    first: date,
    last: date,
    progress: Progress = silent,
    *,
    other_dates: bool = False,
) -> dict[str, list[DayMark]]:
    """Returns, by their UUID, each person's mark for each date with school while they are enrolled, in order.

    The lists are empty if no school day is set. ``other_dates`` adds an "in" for each other date with a check-in.
    """
    days.require_sight_of(site, whom)
    hours = school_hours.between(site, first, last)
    found: dict[str, list[DayMark]] = {person.uuid: [] for person in whom}
    if hours or other_dates:
        wanted = dates(first, last) if other_dates else [*hours]
        if len(whom) * len(wanted) > days.MOST_DAYS:
            cause = tr("That is more than {most:,} days in all.").format(most=days.MOST_DAYS)
            raise AttendanceError(cause, tr("Choose fewer dates or people."))
        reader = _Reader(site, whom, first, last)
        for done, day in enumerate(wanted):
            progress(done, len(wanted))
            for uuid, one in reader.marks_on(day, hours.get(day)).items():
                if other_dates or one.status != "in":
                    found[uuid].append(one)
    return found


def mark(site: Site, whom: Sequence[Person], day: date, status: MarkStatus | None, reason: str = "") -> None:
    """Marks people's day by hand, overriding the gate. None takes such a mark away again."""
    site.require(Right.CORRECT)
    for person in whom:
        site.require(Right.CORRECT, person=person.uuid)
    check_dates(day)
    if status and not school_hours.between(site, day, day):
        raise AttendanceError(tr("There is no school on {day}.").format(day=day), tr("Check the date."))
    if status not in (None, "excused") and day > Clock(site).today():
        raise AttendanceError(tr("A day that has not come yet can only be excused."))
    if reason := names.tidy(reason):
        names.checked(reason, tr("Give a reason for the correction, of at most {most} characters."))
    with site.store.write():
        for person in whom:
            if status:
                DAY_MARKS.save(
                    site.store, [HandDayMark(person.uuid, day, status, site.actor, reason, site.now())]
                )
                site.audit("mark school day", person=person.uuid, code=status, on=day)
            else:
                DAY_MARKS.delete(site.store, person=person.uuid, day=day)
                site.audit("clear school day's mark", person=person.uuid, on=day)


class _Reader:
    """Reads what a range of dates has in common once, and then works out one date at a time."""

    def __init__(self, site: Site, whom: Sequence[Person], first: date, last: date) -> None:
        store, clock = self._store, self._clock = site.store, Clock(site)
        self._now = unix_minute(site.now())
        self._uptime = DoorUptime(site, clock, first - _HABIT, last)
        self._means = Means(store)
        known = school_days.known_since(store)
        self._enrolled = {
            one.uuid: (
                one.employed_from or clock.local(values.instant(known.get(one.uuid, 0))).date(),
                last_day_of(one, clock) or LATEST,
            )
            for one in whom
        }
        # Someone who left and came back has an assignment to no shift for their time away.
        assigned = schedules.assignments_between(store, first, last)
        self._gaps = [one for one in assigned if one.last and not (one.schedule or one.one_date)]
        self._leave = schedules.leave_between(store, first, last)
        self._by_hand = school_days.marked_between(store, first, last)
        self._in_class = defaultdict(list)
        for day, person in school_days.marked_in_class(store, first, last):
            self._in_class[day].append(person)

    def marks_on(self, day: date, hours: SchoolHours | None) -> dict[str, DayMark]:
        """Returns the marks for a date, by person. ``hours`` is None if there is no school."""
        midnights = self._clock.midnight(day), self._clock.midnight(day + DAY)
        # Arriving when school is over is not attending, but a class or the way out shows that they were there.
        start, gate_closes = self._clock.between(day, hours.start, hours.end) if hours else midnights
        rush_ends = start + _RUSH if hours else gate_closes
        seen = school_days.first_check_ins(self._store, self._enrolled, *midnights, gate_closes, rush_ends)
        marks = self._of_school_day(day, hours, seen) if hours else {}
        for person, minute, kind in seen:
            if person not in marks:
                marks[person] = DayMark(day, "in", _source(kind), minute)
        return marks

    def _of_school_day(
        self, day: date, hours: SchoolHours, seen: list[tuple[str, int, int]]
    ) -> dict[str, DayMark]:
        start, end = map(unix_minute, self._clock.between(day, hours.start, hours.end))
        away = {gap.person for gap in self._gaps if gap.first <= day <= (gap.last or LATEST)}
        due = {uuid for uuid, (since, until) in self._enrolled.items() if since <= day <= until} - away
        leave = [one for one in self._leave if one.first <= day <= one.last and one.person in due]
        excused_morning = {one.person for one in leave if one.half != "second"}
        gate = _Gate(self._store, self._uptime, self._clock.midnight(day), start, end, hours.grace)
        # Thousands arrive within a few minutes, and so share a mark.
        present = cache(lambda minute, kind: DayMark(day, "present", _source(kind), minute))
        marks = {person: present(minute, kind) for person, minute, kind in seen if person in due}
        late_after = start + hours.grace
        for person, minute, kind in seen:
            if minute > late_after and kind == AT_GATE and person in due and person not in excused_morning:
                marks[person] = (
                    DayMark(day, "late", "gate", minute, minute - start)
                    if gate.worked_for(person)
                    else marks[person]._replace(note=_NOT_LATE)
                )
        for person in due.intersection(self._in_class.get(str(day), ())):
            marks.setdefault(person, DayMark(day, "present", "class"))
        for person, reason in _whole_days(leave, marks):
            marks[person] = DayMark(day, "excused", language.mark("leave"), note=kind_text(reason))
        missing = DayMark(day, "absent" if self._now >= end else "expected")
        unmarked = DayMark(day, "unmarked")
        unseen = due - marks.keys()
        for person in unseen:
            marks[person] = missing if self._now < start or gate.worked_for(person) else unmarked
        if self._now >= start:
            marks |= dict.fromkeys(gate.without_means(unseen, self._means), unmarked._replace(note=NO_MEANS))
        for entry in self._by_hand:
            if entry.day == day and entry.person in self._enrolled:
                marks[entry.person] = _overridden(marks.get(entry.person, missing), entry)
        return marks


class _Gate:
    """Says for whom the gate worked on one morning."""

    def __init__(
        self, store: Store, uptime: DoorUptime, midnight: datetime, start: int, end: int, grace: int
    ) -> None:
        self._store, self._midnight, self._start = store, midnight, values.instant(start * 60)
        self._arrivals = (start - ARRIVAL) * 60, (start + max(grace, AFTER_START)) * 60
        self._sources = uptime.working(GATE, start, end, grace)
        self._any = self._sources is not None or school_days.has_imported(store, *self._arrivals)
        self._down = {
            one for one in uptime.stations(GATE) if uptime.working(GATE, start, end, grace, one) is None
        }

    def without_means(self, people: Set[str], means: Means) -> set[str]:
        """Returns those whom the working gate could not have recorded. Another system's terminal can record anyone."""
        found = set() if self._sources is None else means.lacking(people, self._sources, self._start)
        return set() if found and school_days.has_imported(self._store, *self._arrivals) else found

    def worked_for(self, person: str) -> bool:
        """Whether a gate worked, and the one that this person last used was not down."""
        if not (self._any and self._down):
            return self._any
        return (
            school_days.last_gate(self._store, person, self._midnight - _HABIT, self._midnight)
            not in self._down
        )


def _source(kind: int) -> str:
    return language.mark("class") if kind == IN_CLASS else language.mark("gate")


def _whole_days(leave: list[Leave], marked: Container[str]) -> list[tuple[str, str]]:
    """Returns each unmarked person whose leave covers the whole day, with its type."""
    return [
        (person, its[0].kind)
        for person, its in grouped(leave, "person").items()
        if person not in marked and (len(its) > 1 or not its[0].half)
    ]


def _overridden(recorded: DayMark, entry: HandDayMark) -> DayMark:
    """Applies a mark by hand. Someone who was written down as away, and then walked in, was there."""
    if entry.status in ("absent", "excused") and recorded.at and recorded.at > unix_minute(entry.at):
        return recorded
    late = recorded.late if entry.status == "late" else 0
    return DayMark(entry.day, entry.status, language.mark("hand"), recorded.at, late, entry.reason)
