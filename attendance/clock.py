"""The site's local time."""

import re
from bisect import bisect_right
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from attendance.errors import AttendanceError
from attendance.site import Site
from resources.language import tr
from storage.tables import punches, settings
from storage.tables.hours import periods
from storage.tables.hours.schedules import ZONES

DAY = timedelta(days=1)
EARLIEST, LATEST = date(1971, 1, 1), date(2199, 12, 31)


def unix_minute(instant: datetime) -> int:
    """Returns the whole minutes since 1970. The rules count in these, so seconds never affect them."""
    return int(instant.timestamp() // 60)


def dates(first: date, last: date) -> list[date]:
    return [date.fromordinal(number) for number in range(first.toordinal(), last.toordinal() + 1)]


def check_dates(first: date | None, last: date | None = None) -> None:
    for day in (first, last):
        if day and not EARLIEST <= day <= LATEST:
            cause = tr("{day} is not between {first} and {last}.")
            raise AttendanceError(
                cause.format(day=day, first=EARLIEST.year, last=LATEST.year), tr("Check the year.")
            )
    if first and last and last < first:
        cause = tr("The last date, {last}, is before the first, {first}.")
        raise AttendanceError(cause.format(last=last, first=first))


def refuse_if_closed(site: Site, first: date, last: date | None) -> None:
    """Raises if any of the dates is in a closed pay period. With no ``last``, all later dates count."""
    for period in periods.overlapping(site.store, first, last or date.max):
        cause = tr("The pay period {period.first} to {period.last} is closed, and this would change it.")
        remedy = tr("Choose a later date, or adjust the closed day's hours. Failing that, reopen the period.")
        raise AttendanceError(cause.format(period=period), remedy)


def hours_and_minutes(minutes: int) -> str:
    return f"{'-' if minutes < 0 else ''}{abs(minutes) // 60}:{abs(minutes) % 60:02}"


def minutes_in(hours: str) -> int:
    """Reads hours as people type them: 8, 7:30, 7.5, 7,5 or -0:45. Raises ``ValueError`` for anything else."""
    found = re.fullmatch(r"([-+−]?)(\d{1,5})(?::([0-5]\d)|[.,](\d{1,2}))?", hours.strip())
    if not found:
        raise ValueError(hours)
    sign, whole, minutes, fraction = found.groups()
    amount = int(whole) * 60 + int(minutes or 0) + round(float(f"0.{fraction or 0}") * 60)
    return -amount if sign in ("-", "−") else amount


class Clock:
    """Converts between instants and the site's wall clock. Reads the zones once, when it is made."""

    def __init__(self, site: Site) -> None:
        self._now = site.now
        changes = ZONES.find(site.store)
        names = [settings.get(site.store, "timezone"), *(change.zone for change in changes)]
        self._zones = [ZoneInfo(name) for name in names]
        self._change_days = [change.since for change in changes]
        self._change_instants = [self.midnight(day) for day in self._change_days]
        self._walls: dict[int, datetime] = {}

    def zone(self, day: date) -> ZoneInfo:
        return self._zones[bisect_right(self._change_days, day)]

    def local(self, instant: datetime) -> datetime:
        return instant.astimezone(self._zones[bisect_right(self._change_instants, instant)])

    def wall(self, minute: int) -> datetime:
        """Returns the local time, without an offset, at a Unix minute."""
        if minute not in self._walls:
            self._walls[minute] = self.local(datetime.fromtimestamp(minute * 60, UTC)).replace(tzinfo=None)
        return self._walls[minute]

    def instant(self, moment: datetime) -> datetime:
        """Returns a time in UTC. One without an offset is taken as the site's local time.

        A local time that occurs twice is the first, and one that does not exist moves forward.
        """
        return (moment if moment.tzinfo else moment.replace(tzinfo=self.zone(moment.date()))).astimezone(UTC)

    def steady_offset(self, day: date) -> int | None:
        """Returns how many seconds the day is ahead of UTC, or None if the clocks change on it."""
        ends = (
            datetime.combine(day, at.replace(fold=fold)) for at in (time.min, time.max) for fold in (0, 1)
        )
        offset, *others = {self.zone(day).utcoffset(moment) for moment in ends}
        return None if others or offset is None else int(offset.total_seconds())

    def doubt(self, moment: datetime) -> str:
        """Returns why a local time does not name exactly one instant, or nothing if it does."""
        if moment.tzinfo:
            return ""
        zone = self.zone(moment.date())
        before, after = zone.utcoffset(moment), zone.utcoffset(moment.replace(fold=1))
        if before is None or after is None or before == after:
            return ""
        twice = tr("{time} came twice as the clocks went back; the first was taken")
        never = tr("{time} did not exist as the clocks went forward; it was moved forward")
        return (twice if before > after else never).format(time=f"{moment:%Y-%m-%d %H:%M}")

    def midnight(self, day: date) -> datetime:
        """Returns the instant at which a local day starts."""
        return self.instant(datetime.combine(day, time()))

    def between(self, day: date, start: time, end: time) -> tuple[datetime, datetime]:
        """Returns the instants of two times of day. An end that is not after the start is on the next day."""
        first = self.instant(datetime.combine(day, start))
        last = self.instant(datetime.combine(day if end > start else day + DAY, end))
        # A start in the hour that the clocks skip can move past its own end.
        return first, max(first, last)

    def today(self) -> date:
        return self.local(self._now()).date()


def has_past(site: Site) -> bool:
    """Whether there is a closed period or a punch before today, which a change for all dates would affect."""
    clock, earliest = Clock(site), punches.earliest(site.store)
    return bool(periods.PERIODS.one(site.store) or (earliest and earliest < clock.midnight(clock.today())))
