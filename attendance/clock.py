"""The site's local time."""

from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

from attendance.site import Site
from storage import settings


class Clock:
    """Converts between instants and the site's wall clock. Reads the zone once, when it is made."""

    def __init__(self, site: Site) -> None:
        self._now = site.now
        self._zone = ZoneInfo(settings.get(site.store, "timezone"))

    def local(self, instant: datetime) -> datetime:
        return instant.astimezone(self._zone)

    def instant(self, moment: datetime) -> datetime:
        """In UTC. A time without an offset is the site's local time."""
        return (moment if moment.tzinfo else moment.replace(tzinfo=self._zone)).astimezone(UTC)

    def midnight(self, day: date) -> datetime:
        """The instant at which a local day starts."""
        return self.instant(datetime.combine(day, time()))

    def today(self) -> date:
        return self.local(self._now()).date()
