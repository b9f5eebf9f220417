"""Reads what was recorded at class meetings, for any number of them at once. Times are Unix seconds."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from storage import values
from storage.database import Store
from storage.records import Records
from storage.tables.punches import STANDING

PHOTO_CAMERA = "Photo"
_LISTED = "IN (SELECT value FROM json_each(?1))"
# For a reviewed sighting, only its camera's name tells that it came from a photo.
IN_PHOTO = f"(liveness IS 'photo' OR liveness IS 'reviewed' AND camera = '{PHOTO_CAMERA}')"
# By row number, which every index holds. A class's punch is never replaced, and its void names the same meeting.
_VOIDED = f"""SELECT old.rowid FROM punches later INDEXED BY voids_by_meeting
    CROSS JOIN punches old ON old.uuid = later.corrects WHERE later.void AND later.meeting {_LISTED}"""


@dataclass(frozen=True, slots=True)
class FinishedRoll:
    meeting: str
    at: datetime


FINISHED = Records("finished_rolls", FinishedRoll, key="meeting")


@dataclass(slots=True)
class Recorded:
    """What is stored about one meeting. Each mapping is by person."""

    live: dict[str, int] = field(default_factory=dict)
    """Their first check-in at a roll call's camera or keypad."""
    at_door: dict[str, int] = field(default_factory=dict)
    """Their first check-in at the room's door."""
    in_photo: dict[str, int] = field(default_factory=dict)
    """When they were first found in a photo."""
    by_hand: dict[str, tuple[Any, int, str]] = field(default_factory=dict)
    """The status, time and reason of their latest entry, which may be "cleared"."""
    sighted: dict[str, int] = field(default_factory=dict)
    """Their latest sighting that waits for review."""
    finished: bool = False


def recorded(store: Store, meetings: Collection[str]) -> defaultdict[str, Recorded]:
    """Returns what is stored about each of the meetings, by its UUID."""
    wanted = [json.dumps([*meetings])]
    found = _marked(store, wanted)
    sql = f"""SELECT meeting, candidate, max(at) FROM sightings WHERE state = 'open' AND meeting {_LISTED}
        AND at > coalesce((SELECT value + 0 FROM settings WHERE name = 'unsure marks after'), 0) GROUP BY 1, 2"""
    for meeting, person, at in store.rows(sql, wanted):
        found[meeting].sighted[person] = at
    for (meeting,) in store.rows(f"SELECT meeting FROM finished_rolls WHERE meeting {_LISTED}", wanted):
        found[meeting].finished = True
    return found


def _marked(store: Store, wanted: list[str]) -> defaultdict[str, Recorded]:
    """Returns only the check-ins and hand marks."""
    found: defaultdict[str, Recorded] = defaultdict(Recorded)
    # Gathered in SQL, since a row for each punch takes several times as long to reach Python.
    sql = f"""SELECT meeting, {IN_PHOTO}, room, group_concat(person), json_group_array(at) FROM punches
        WHERE meeting {_LISTED} AND NOT void AND rowid NOT IN ({_VOIDED})
        GROUP BY meeting, liveness, camera, room"""
    for meeting, in_photo, room, people, times in store.rows(sql, wanted):
        one = found[meeting]
        earliest = one.at_door if room else one.in_photo if in_photo else one.live
        _keep_earliest(earliest, people.split(","), json.loads(times))
    sql = f"""SELECT meeting, person, status, at, reason FROM marks WHERE meeting {_LISTED}
        ORDER BY meeting, position, uuid"""
    for meeting, person, status, at, reason in store.rows(sql, wanted):
        found[meeting].by_hand[person] = status, at, reason
    return found


def _keep_earliest(earliest: dict[str, int], people: list[str], times: list[int]) -> None:
    """Adds each person's time, unless they have an earlier one."""
    before = [*earliest.items()]
    earliest.update(zip(people, times, strict=True))
    # Two stations that were apart may both have recorded someone.
    if len(earliest) < len(before) + len(people):
        earliest.update(sorted([*before, *zip(people, times, strict=True)], reverse=True))


def came_and_away(store: Store, meeting: str) -> tuple[set[str], set[str]]:
    """Returns who has a mark that says that they were at a meeting, and whose mark by hand says otherwise."""
    one = _marked(store, [json.dumps([meeting])])[meeting]
    seen = one.live, one.at_door, one.in_photo
    away = {
        person
        for person, (status, at, _) in one.by_hand.items()
        if status not in ("present", "late") and all(times.get(person, at) <= at for times in seen)
    }
    return set(one.by_hand).union(*seen) - away, away


def exits_from_rooms(store: Store, start: datetime, end: datetime) -> list[tuple[str, int, str]]:
    """Returns the room, time and person of each punch at a room's exit."""
    sql = f"""SELECT room, at, person FROM punches
        WHERE at >= ? AND at < ? AND room != '' AND direction = 'out' AND {STANDING}"""
    return store.rows(sql, [values.seconds(start), values.seconds(end)])


def classes_in_rooms(store: Store, rooms: Collection[str]) -> set[str]:
    """Returns the UUIDs of the classes that have ever met in any of these rooms."""
    sql = f"SELECT course FROM timetable WHERE room {_LISTED} UNION SELECT course FROM meetings WHERE room {_LISTED}"
    return {uuid for (uuid,) in store.rows(sql, [json.dumps([*rooms])])}


def members(
    store: Store, courses: Collection[str], first: date, last: date
) -> Iterator[tuple[str, date, date, set[str]]]:
    """Yields a class, a first and last date within these, and the people whose membership covers just those."""
    sql = f"""SELECT course, max(first, ?2), min(coalesce(last, ?3), ?3), group_concat(person) FROM memberships
        WHERE course {_LISTED} AND first <= ?3 AND (last IS NULL OR last >= ?2) GROUP BY 1, 2, 3"""
    for course, since, until, people in store.rows(sql, [json.dumps([*courses]), str(first), str(last)]):
        yield course, date.fromisoformat(since), date.fromisoformat(until), {*people.split(",")}
