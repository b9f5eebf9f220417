"""The site's settings: each is declared once, with its default and its check."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from attendance.errors import AttendanceError
from attendance.site import Site
from storage import settings as stored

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
        try:
            value = self.parse(text.strip())
        except ValueError as error:
            raise AttendanceError(f"{self.name} cannot be {text!r}: {error}.") from None
        with site.store.write():
            stored.put(site.store, self.name, value)
            site.audit("change setting", f"{self.name} = {value}")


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
COOL_DOWN_MINUTES = Setting("cool-down", 2, whole_number(0, 120))
EARLY_COUNTS = Setting("early-counts", "yes", one_of("yes", "no"))
MINIMUM_OVERTIME = Setting("minimum-overtime", 0, whole_number(0, 600))
OVERTIME_BASIS = Setting("overtime-basis", "daily", one_of("daily", "weekly"))
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
WEEK_START = Setting("week-start", "mon", one_of(*WEEKDAYS))
ROUNDING = Setting("rounding", 0, whole_number(0, 60))
ATTENDANCE_LEVEL = Setting("attendance-level", 75, whole_number(0, 100))
