"""When each station had no camera working, and whose arrival that may have hidden."""

from collections.abc import Iterable

from attendance.clock import DAY, EARLIEST, Clock, unix_minute
from attendance.rules import downtime
from attendance.rules.model import Day, Span
from attendance.site import Site
from attendance.timekeeping.planner import grouped
from storage.tables import punch_times, settings, uptime
from storage.tables.stations import STATIONS

_HABIT = 14 * DAY
"""The doors that someone has used within this time are the ones at which they may arrive."""


class Outages:
    """Reads the cameras' uptime once. One door that works does not hide another's outage."""

    def __init__(self, site: Site, clock: Clock) -> None:
        self._site, self._clock = site, clock
        spans = uptime.between(site.store, clock.midnight(EARLIEST), site.now() + DAY)
        up = [span for span in spans if not span.room]
        now, by_station = unix_minute(site.now()), grouped(up, "station")
        self._everywhere = _gaps(up, now)
        current = {
            settings.get(site.store, "station"),
            *(one.uuid for one in STATIONS.find(site.store, revoked_at=None)),
        }
        # A station that has been retired, or has joined again under a new UUID, is not down ever since.
        self._by_station = {
            station: _gaps(its, now if station in current else 0) for station, its in by_station.items()
        }
        self.anywhere = [gap for gaps in (self._everywhere, *self._by_station.values()) for gap in gaps]

    def during_arrival(self, person: str, day: Day) -> Span | None:
        """Returns the outage that could explain why someone is late, absent or has no punch in."""
        found = {station: downtime.during_arrival(day, gaps) for station, gaps in self._by_station.items()}
        if len(found) > 1 and any(found.values()):
            end = self._clock.midnight(day.day + DAY)
            if used := sorted(
                found.keys() & punch_times.stations(self._site.store, person, end - _HABIT, end)
            ):
                return next(filter(None, map(found.get, used)), None)
        return downtime.during_arrival(day, self._everywhere)


def _gaps(up: Iterable[uptime.Span], until: int) -> list[Span]:
    return downtime.gaps(((unix_minute(span.since), unix_minute(span.until)) for span in up), until)
