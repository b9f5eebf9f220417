"""Who stayed in a room from one class to the next, and so had no door to pass."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Set
from datetime import date, timedelta

from attendance.classes import rooms
from attendance.classes.doors.door import CHANGEOVER
from attendance.clock import DAY, Clock
from storage import values
from storage.database import Store
from storage.tables.school import marks as stored
from storage.tables.school.classes import Meeting
from storage.tables.school.marks import Recorded

_LONGEST_BREAK = timedelta(minutes=15)
"""After a longer break between two meetings, everyone has to check in again."""
_LATE_RETURN = timedelta(minutes=15)
"""A check-in up to this long after the start is someone coming back. A later one may be their way out."""


class Stays:
    """Works out who stayed. It reads a meeting's check-ins only if the next one shares members with it."""

    def __init__(
        self,
        store: Store,
        clock: Clock,
        held: Iterable[Meeting],
        members_on: Callable[[str, date], frozenset[str]],
    ) -> None:
        """``held`` must have all the meetings in the rooms and on the dates that will be asked about."""
        self._store, self._members_on = store, members_on
        self._in_room: defaultdict[tuple[str, date], list[Meeting]] = defaultdict(list)
        for meeting in held:
            if meeting.room and not meeting.cancelled:
                self._in_room[rooms.key(meeting.room), meeting.day].append(meeting)
        self._exits: defaultdict[tuple[str, date], list[tuple[int, str]]] = defaultdict(list)
        if days := [day for _, day in self._in_room]:
            span = clock.midnight(min(days)), clock.midnight(max(days) + DAY)
            for room, at, person in stored.exits_from_rooms(store, *span):
                self._exits[rooms.key(room), clock.local(values.instant(at)).date()].append((at, person))
        self._attended: dict[str, frozenset[str]] = {}

    def of(self, meeting: Meeting, recorded: Recorded, late: Set[str]) -> set[str]:
        """Returns the members who stayed for a meeting. A mark by hand, or coming back late, says that they did not."""
        members = self._members_on(meeting.course, meeting.day)
        until = (meeting.starts_at + _LATE_RETURN).timestamp()
        unseen = members.difference(recorded.at_door, recorded.live)
        on_the_way_out = {person for person in members & late if recorded.at_door.get(person, until) >= until}
        return self._carried_over(
            meeting, (unseen | on_the_way_out).difference(recorded.by_hand, recorded.in_photo)
        )

    def _carried_over(self, meeting: Meeting, among: Set[str]) -> set[str]:
        """Returns those of these people who were at the meeting just before, and were not seen to leave."""
        place, start, stayed = (rooms.key(meeting.room), meeting.day), meeting.starts_at, set[str]()
        earliest, latest = start - _LONGEST_BREAK, start + _LONGEST_BREAK
        for before in self._in_room.get(place, ()) if among else ():
            follows = earliest <= before.ends_at <= latest and before.starts_at < start
            if follows and not self._members_on(before.course, before.day).isdisjoint(among):
                # Someone who went out earlier and came back has no second check-in to show for it.
                since = (min(start, before.ends_at) - CHANGEOVER).timestamp()
                until = (start + _LATE_RETURN).timestamp()
                left = {person for at, person in self._exits.get(place, ()) if since <= at < until}
                stayed |= (self._attended_by(before) & among) - left
        return stayed

    def _attended_by(self, meeting: Meeting) -> frozenset[str]:
        """Returns the members who were at a meeting."""
        if meeting.uuid not in self._attended:
            members = self._members_on(meeting.course, meeting.day)
            came, away = stored.came_and_away(self._store, meeting.uuid)
            self._attended[meeting.uuid] = (members & came) | self._carried_over(
                meeting, members - came - away
            )
        return self._attended[meeting.uuid]
