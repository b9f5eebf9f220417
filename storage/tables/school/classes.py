"""Terms, classes, their members, timetables and meetings, and marks made by hand."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Literal

from storage import values
from storage.database import Store
from storage.records import Editable, Records

MarkStatus = Literal["present", "late", "excused", "absent"]
_OF_CLASSES = "course IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True, slots=True)
class Course(Editable):
    """A class. It has this name because ``class`` is a keyword."""

    name: str
    grace: int = 5
    archived: bool = False
    teachers: tuple[str, ...] = ()
    """Their names. The accounts that may mark it are in ``accounts.TEACHING``."""
    uuid: str = field(default_factory=values.new_uuid)


@dataclass(frozen=True, slots=True)
class Term(Editable):
    name: str
    first: date
    last: date
    uuid: str = field(default_factory=values.new_uuid)


@dataclass(frozen=True, slots=True)
class Membership:
    course: str
    person: str
    first: date
    last: date | None
    uuid: str = field(default_factory=values.new_uuid)


@dataclass(frozen=True, slots=True)
class Lesson:
    """One line of a weekly timetable."""

    course: str
    weekday: int
    start: time
    end: time
    first: date
    last: date | None
    room: str = ""
    uuid: str = field(default_factory=values.new_uuid)

    @property
    def days(self) -> range:
        """The dates that it falls on, as ordinals."""
        first = self.first.toordinal() + (self.weekday - self.first.weekday()) % 7
        return range(first, (self.last or date.max).toordinal() + 1, 7)

    def overlaps(self, other: "Lesson") -> bool:
        """Whether the two are ever on at once."""
        if self.weekday != other.weekday or self.end <= other.start or other.end <= self.start:
            return False
        return max(self.days.start, other.days.start) < min(self.days.stop, other.days.stop)


@dataclass(frozen=True, slots=True)
class Meeting:
    course: str
    day: date
    starts_at: datetime
    ends_at: datetime
    opened_at: datetime | None = None
    cancelled: bool = False
    note: str = ""
    room: str = ""
    uuid: str = field(default_factory=values.new_uuid)


@dataclass(frozen=True, slots=True)
class HandMark:
    meeting: str
    person: str
    status: MarkStatus | Literal["cleared"]
    author: str
    reason: str
    at: datetime
    position: int
    """Of one person's marks, the highest stands."""
    uuid: str = field(default_factory=values.new_uuid)


COURSES = Records("classes", Course, order="name")
TERMS = Records("terms", Term, order="first, last")
MEMBERSHIPS = Records("memberships", Membership, order="first")
TIMETABLE = Records("timetable", Lesson, order="weekday, start")
MEETINGS = Records("meetings", Meeting, order="starts_at")
MARKS = Records("marks", HandMark, order="position, uuid")


def memberships_between(store: Store, course: str, first: date, last: date) -> list[Membership]:
    condition = "course = ? AND first <= ? AND (last IS NULL OR last >= ?)"
    return MEMBERSHIPS.where(store, condition, course, last, first)


def joined_by(store: Store, people: Collection[str]) -> set[str]:
    """Returns the UUIDs of the classes of which any of these people has ever been a member."""
    query = "SELECT DISTINCT course FROM memberships WHERE person IN (SELECT value FROM json_each(?))"
    return {course for (course,) in store.rows(query, [json.dumps([*people])])}


def meetings_between(store: Store, courses: Collection[str], first: date, last: date) -> list[Meeting]:
    return MEETINGS.where(store, f"{_OF_CLASSES} AND day BETWEEN ? AND ?", tuple(courses), first, last)


def lessons_between(store: Store, courses: Collection[str], first: date, last: date) -> list[Lesson]:
    condition = f"{_OF_CLASSES} AND first <= ? AND (last IS NULL OR last >= ?)"
    return TIMETABLE.where(store, condition, tuple(courses), last, first)


def rooms(store: Store) -> list[str]:
    found = store.rows("SELECT room FROM timetable UNION SELECT room FROM meetings")
    return [room for (room,) in found if room]


def next_position(store: Store, meeting: str, now: datetime) -> int:
    """Returns the position for a new mark: above every known one, and by the clock against other stations'."""
    [(highest,)] = store.rows("SELECT max(position) FROM marks WHERE meeting = ?", [meeting])
    return max((highest or 0) + 1, int(now.timestamp() * 1000))
