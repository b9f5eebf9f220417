"""The site's settings: each is declared once, with its default and its check."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Generic, TypeVar

from attendance.clock import Clock, check_dates, has_past
from attendance.errors import AttendanceError
from attendance.site import Site
from attendance.timekeeping import frozen
from storage.tables import settings as stored

T = TypeVar("T")


@dataclass(frozen=True)
class Setting(Generic[T]):
    name: str
    default: T
    parse: Callable[[str], T]
    """Turns what was typed into the value, or raises ValueError saying what is wanted."""

    def get(self, site: Site) -> T:
        value: T = stored.get(site.store, self.name, self.default)
        return value

    def set(self, site: Site, text: str) -> None:
        value = self._checked(text)
        with site.store.write():
            stored.put(site.store, self.name, value)
            site.audit("change setting", f"{self.name} = {value}")

    def _checked(self, text: str) -> T:
        try:
            return self.parse(text.strip())
        except ValueError as error:
            raise AttendanceError(f"{self.name} cannot be {text!r}: {error}.") from None


class DatedSetting(Setting[T]):
    """One that hours depend on, so that changing it leaves earlier days as they were."""

    @property
    def _changes_name(self) -> str:
        return f"{self.name} changes"

    def history(self, site: Site) -> list[tuple[date, T]]:
        """Each value with its first date, in order."""
        later = stored.get(site.store, self._changes_name, [])
        return [(date.min, super().get(site)), *((date.fromisoformat(day), value) for day, value in later)]

    def get(self, site: Site, day: date | None = None) -> T:
        """As it is on a date, today unless given."""
        day = day or Clock(site).today()
        return [value for since, value in self.history(site) if since <= day][-1]

    def set(self, site: Site, text: str, since: date | None = None) -> None:
        """From today unless given. With no punches before today it covers all dates, ready for imports."""
        check_dates(since)
        with site.store.write():
            if not since and not has_past(site):
                super().set(site, text)
                stored.put(site.store, self._changes_name, [])
                return
            value, today = self._checked(text), Clock(site).today()
            since = since or today
            frozen.refuse_if_closed(site, since, None)
            kept = [(str(day), old) for day, old in self.history(site)[1:] if day < since]
            stored.put(site.store, self._changes_name, [*kept, (str(since), value)])
            back_dated = ", back-dated" if since < today else ""
            site.audit("change setting", f"{self.name} = {value}, from {since}{back_dated}")


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise ValueError(f"give a whole number from {least} to {most}")
        return int(text)

    return parse


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"give one of {', '.join(choices)}")
        return text.lower()

    return parse


ORGANISATION = Setting("organisation", "", str)
KIND = Setting("kind", "workplace", one_of("workplace", "school"))
COOL_DOWN_MINUTES = DatedSetting("cool-down", 2, whole_number(0, 120))
EARLY_COUNTS = DatedSetting("early-counts", "yes", one_of("yes", "no"))
MINIMUM_OVERTIME = DatedSetting("minimum-overtime", 0, whole_number(0, 600))
OVERTIME_BASIS = DatedSetting("overtime-basis", "daily", one_of("daily", "weekly"))
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
WEEK_START = DatedSetting("week-start", "mon", one_of(*WEEKDAYS))
ROUNDING = DatedSetting("rounding", 0, whole_number(0, 60))
ATTENDANCE_LEVEL = Setting("attendance-level", 75, whole_number(0, 100))
