"""Works out how one class's lessons change to match a file. It reads and writes nothing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time

from attendance.classes import rooms
from attendance.classes.timetable import Lesson, part_of
from attendance.clock import DAY, EARLIEST, LATEST

Span = tuple[date, date]
"""A first and a last date. ``LATEST`` is no end."""
_Slot = tuple[int, time, time, str]


@dataclass(slots=True)
class Change:
    lessons: list[Lesson]
    """All that the class has afterwards. Those that are untouched keep their UUIDs."""
    started: list[Lesson] = field(default_factory=list)
    stopped: list[Lesson] = field(default_factory=list)
    """The parts of lessons that are no longer held."""


def span_of(lesson: Lesson) -> Span:
    return lesson.first, lesson.last or LATEST


def touches(lesson: Lesson, span: Span) -> bool:
    return lesson.first <= span[1] and span[0] <= (lesson.last or LATEST)


def slot(lesson: Lesson) -> _Slot:
    return lesson.weekday, lesson.start, lesson.end, rooms.key(lesson.room)


def _parts(lessons: Iterable[Lesson], first: date, last: date) -> list[Lesson]:
    return [part for lesson in lessons for part in part_of(lesson, first, last)]


def _by_slot(lessons: Iterable[Lesson]) -> dict[_Slot, list[Lesson]]:
    """Groups lessons by time and room, and joins those whose weeks follow on from each other."""
    found: dict[_Slot, list[Lesson]] = defaultdict(list)
    for lesson in sorted(lessons, key=lambda lesson: lesson.first):
        runs = found[slot(lesson)]
        if runs and lesson.days[0] <= runs[-1].days[-1] + 7:
            runs[-1] = replace(
                runs[-1], last=runs[-1].last and lesson.last and max(runs[-1].last, lesson.last)
            )
        else:
            runs.append(lesson)
    return found


def _joined(spans: Iterable[Span]) -> list[Span]:
    found: list[Span] = []
    for first, last in sorted(set(spans)):
        if found and first <= found[-1][1]:
            found[-1] = found[-1][0], max(last, found[-1][1])
        else:
            found.append((first, last))
    return found


def _with_known_room(lesson: Lesson, known: Sequence[Lesson]) -> Lesson:
    """Gives a lesson that has no room the one that the class last had at that time."""
    same_time = [] if lesson.room else sorted(filter(lesson.overlaps, known), key=span_of)
    return replace(lesson, room=same_time[-1].room) if same_time else lesson


def change(
    known: Sequence[Lesson],
    wanted: Sequence[Lesson],
    spans: Iterable[Span],
    since: date,
    now: datetime,
    watched: date,
    whole: bool,
) -> Change:
    """Makes the lessons within ``spans`` the wanted ones. Where the class has some already, only from ``since``.

    The same holds if a door of its rooms has worked in them, which it last did on the date ``watched``.
    ``now`` is local. Unless the wanted lessons are the ``whole`` of the class's, the others are kept.
    """
    result = Change([*known])
    for first, last in _joined(spans):
        if first <= watched or any(touches(lesson, (first, last)) for lesson in known):
            today = _parts([*known, *wanted], now.date(), now.date())
            has_begun = since == now.date() and any(lesson.start <= now.time() for lesson in today)
            first = max(first, since + DAY if has_begun else since)
        new = _by_slot(_with_known_room(lesson, known) for lesson in _parts(wanted, first, last))
        old = _by_slot(_parts(result.lessons, first, last))
        differing = {
            key for key in {*old, *new} if [one.days for one in old[key]] != [one.days for one in new[key]]
        }
        started = [lesson for key in sorted(differing) for lesson in new[key]]
        for lesson in [*result.lessons]:
            is_replaced = slot(lesson) in differing and (whole or any(map(lesson.overlaps, started)))
            if is_replaced and (stopped := part_of(lesson, first, last)):
                result.lessons.remove(lesson)
                result.lessons += part_of(lesson, EARLIEST, first - DAY) + part_of(lesson, last + DAY, LATEST)
                result.stopped += stopped
        result.lessons += started
        result.started += started
    return result
