"""Whether a room's door, or the gate, was working while people arrived."""

from bisect import bisect_right
from collections import defaultdict
from datetime import date

from attendance.classes import rooms
from attendance.clock import DAY, Clock, unix_minute
from attendance.rules.downtime import ARRIVAL, SHORTEST_GAP
from attendance.rules.model import Span
from attendance.site import Site
from storage.tables import uptime
from storage.tables.school.classes import Meeting
from storage.tables.uptime import Source

GATE = ""
"""The room of a door that belongs to none."""
BEFORE_START, AFTER_START = 5, 10
"""A door must work from this many minutes before the start to this many after it, or to the end of the grace."""
_LIVE: tuple[Source, ...] = "camera", "keypad"


class DoorUptime:
    """Reads every door's uptime once, for a range of dates. Times are Unix minutes."""

    def __init__(self, site: Site, clock: Clock, first: date, last: date) -> None:
        self._now = unix_minute(site.now())
        self._live: defaultdict[tuple[str, str | None], list[Span]] = defaultdict(list)
        """By room and station, where None is any station."""
        self._by_source: defaultdict[tuple[str, Source], list[Span]] = defaultdict(list)
        start, end = clock.midnight(first) - DAY, clock.midnight(last) + 2 * DAY
        for one in uptime.of_entrances(site.store, start, end):
            room, span = rooms.key(one.room), (unix_minute(one.since), unix_minute(one.until))
            _extend(self._by_source[room, one.source], span)
            if one.source != "recording":
                _extend(self._live[room, None], span)
                _extend(self._live[room, one.station], span)

    def working(
        self, room: str, start: int, end: int, grace: int, station: str | None = None, early: int = ARRIVAL
    ) -> set[Source] | None:
        """Returns None unless a room's doors, between them, worked all through the arrivals so far.

        Otherwise it returns the kinds of door that each did so alone. ``room`` is a ``rooms.key``. With ``station``,
        None also means that its own cameras and keypad did not. A recording need only show some of that time, or end
        up to ``early`` minutes before the start, since many recorders keep only the moments when someone moves.
        """
        until = min(start + max(grace, AFTER_START), end)

        def covers(spans: list[Span]) -> bool:
            span = _last_begun(spans, start - BEFORE_START + SHORTEST_GAP - 1)
            return bool(span and span[1] > min(until, self._now) - SHORTEST_GAP)

        sources = {one for one in _LIVE if covers(self._by_source[room, one])}
        recorded = _last_begun(self._by_source[room, "recording"], until)
        if recorded and recorded[1] >= start - early:
            return sources | {"recording"}
        return sources if covers(self._live.get((room, station), [])) else None

    def taking(self, meeting: Meeting, grace: int, anyone_came: bool) -> set[Source] | None:
        """Returns what ``working`` does for a meeting's room once the grace is over, and None until then."""
        start, end = unix_minute(meeting.starts_at), unix_minute(meeting.ends_at)
        is_due = self._now > start + grace or self._now >= end
        # A recording that ends before the start, with no one arriving, may be only that of the class before.
        room, early = rooms.key(meeting.room), ARRIVAL if anyone_came else 0
        return self.working(room, start, end, grace, early=early) if room and is_due else None

    def stations(self, room: str) -> list[str]:
        """Returns the UUIDs of the stations that have had a door of the room working."""
        return [station for its, station in self._live if its == room and station]


def _extend(spans: list[Span], span: Span) -> None:
    """Adds a span that starts no earlier than the others, and joins it to the last if there is no real gap."""
    if spans and span[0] - spans[-1][1] < SHORTEST_GAP:
        spans[-1] = spans[-1][0], max(spans[-1][1], span[1])
    else:
        spans.append(span)


def _last_begun(spans: list[Span], minute: int) -> Span | None:
    index = bisect_right(spans, minute, key=lambda span: span[0])
    return spans[index - 1] if index else None
