"""Figures for the overview page: who is in today, and attendance over recent weeks."""

from collections import Counter
from datetime import date, datetime
from typing import NamedTuple

from attendance.classes import courses, marks, meetings, school_day, school_hours
from attendance.clock import DAY, Clock, dates
from attendance.people import roster, search
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.site import Right, Site
from attendance.timekeeping import days

Trend = dict[date, Counter[str]]
"""For each date, how many were present, late, absent and on leave. An excuse counts as leave."""

_IN_TREND = {"in": "present", "incomplete": "present", "excused": "leave"}


class Standing(NamedTuple):
    person: Person
    words: str
    day: days.Day
    """Today's, or last night's while they are still at work."""


class Turnout(NamedTuple):
    """A class meeting with its marks counted."""

    course: courses.Course
    roll: marks.Roll
    counts: Counter[str]


class Arrival(NamedTuple):
    person: Person
    words: str
    mark: school_day.DayMark


class GateToday(NamedTuple):
    arrivals: list[Arrival]
    """Everyone who is due or has checked in, the latest to arrive first."""
    is_set: bool
    """Whether the school has a school day."""
    has_school: bool


def at_the_gate(site: Site, progress: Progress = silent) -> GateToday:
    site.require(Right.ATTENDANCE)
    today, whom = Clock(site).today(), roster.everyone(site, Right.ATTENDANCE)
    found = school_day.between(site, whom, today, today, progress, other_dates=True)
    arrivals = [Arrival(one, search.words_of(one), mark) for one in whom for mark in found[one.uuid]]
    arrivals.sort(key=lambda one: -(one.mark.at or 0))
    return GateToday(
        arrivals, bool(school_hours.current(site)), bool(school_hours.between(site, today, today))
    )


def gate_trend(site: Site, first: date, last: date, progress: Progress = silent) -> Trend:
    site.require(Right.ATTENDANCE)
    trend: Trend = {day: Counter() for day in dates(first, last)}
    whom = roster.everyone(site, Right.ATTENDANCE)
    for its in school_day.between(site, whom, first, last, progress, other_dates=True).values():
        for mark in its:
            trend[mark.day][_IN_TREND.get(mark.status, mark.status)] += 1
    return trend


def standings(site: Site, progress: Progress = silent) -> list[Standing]:
    """Everyone who is employed today or has punched, the latest punch first."""
    site.require(Right.ATTENDANCE)
    today, found = Clock(site).today(), []
    whom = roster.everyone(site, Right.ATTENDANCE)
    for person, its in days.between(site, whom, today - DAY, today + DAY, progress, whole_weeks="never"):
        latest = next((day for day in reversed(its) if day.counted), None)
        day = latest if latest and latest.inside else next((day for day in its if day.day == today), None)
        if day:
            found.append(Standing(person, search.words_of(person), day))
    return sorted(found, key=lambda one: -one.day.counted[-1].minute if one.day.counted else 0)


def trend_status(day: days.Day) -> str:
    return "late" if day.late else _IN_TREND.get(day.status, day.status)


def door_trend(site: Site, first: date, last: date, progress: Progress = silent) -> Trend:
    site.require(Right.ATTENDANCE)
    trend: Trend = {day: Counter() for day in dates(first, last)}
    whom = roster.everyone(site, Right.ATTENDANCE)
    for _, its in days.between(site, whom, first, last, progress, whole_weeks="never"):
        for day in its:
            trend[day.day][trend_status(day)] += 1
    return trend


def turnouts_of(site: Site, course: courses.Course, first: date, last: date) -> list[Turnout]:
    site.require(Right.REPORTS, course=course.uuid)
    return [_turnout(course, roll) for roll in marks.between(site, course, first, last)]


def _turnout(course: courses.Course, roll: marks.Roll) -> Turnout:
    return Turnout(course, roll, Counter(mark.status for mark in roll.members) if roll.counts else Counter())


def turnouts(site: Site, first: date, last: date, progress: Progress = silent) -> list[Turnout]:
    """Returns the meetings of every class with their marks counted, in order of time."""
    site.require(Right.ATTENDANCE)
    found, listed = [], courses.listing(site)
    for done, rolls in enumerate(marks.of_classes(site, listed, first, last)):
        progress(done, len(listed))
        found += [_turnout(listed[done], roll) for roll in rolls]
    return sorted(found, key=lambda one: one.roll.meeting.starts_at)


def class_trend(site: Site, first: date, last: date, progress: Progress = silent) -> Trend:
    site.require(Right.ATTENDANCE)
    trend: Trend = {day: Counter() for day in dates(first, last)}
    listed = courses.listing(site)
    sheets = marks.Sheets(site, listed, meetings.of_classes(site, listed, first, last))
    for done, course in enumerate(listed):
        progress(done, len(listed))
        for sheet in sheets.of(course):
            for status, whom in sheet.having.items() if sheet.counts else ():
                if count := len(whom & sheet.members):
                    trend[sheet.meeting.day][_IN_TREND.get(status, status)] += count
    return trend


def missing_punch(site: Site, person: Person, day: date) -> datetime | None:
    """The local time to offer for a new punch: whichever end of the shift is further from their punches."""
    for found in days.of(site, person, day, day):
        if found.start and found.end:
            punched = [stamp.minute for stamp in found.counted] or [found.end]
            ends = found.start, found.end
            return Clock(site).wall(max(ends, key=lambda end: min(abs(end - at) for at in punched)))
    return None
