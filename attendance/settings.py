"""The site's settings: each is declared once, with its default, what it allows and its description."""

from dataclasses import dataclass
from datetime import date
from typing import Generic, TypeVar

from attendance.clock import Clock, check_dates, has_past, refuse_if_closed
from attendance.errors import AttendanceError
from attendance.site import Right, Site
from resources.language import LANGUAGES, tr
from storage import kinds
from storage.tables import settings as stored
from storage.tables.people import Person

T = TypeVar("T")


@dataclass(frozen=True)
class Setting(Generic[T]):
    name: str
    default: T
    allowed: range | tuple[str, ...] = ()
    """Its whole numbers or its choices. Empty for any text."""
    description: str = ""

    def get(self, site: Site) -> T:
        value: T = stored.get(site.store, self.name, self.default)
        return value

    def set(self, site: Site, text: str) -> None:
        site.require(Right.SETTINGS if kinds.needs_server("settings", self.name) else Right.THIS_STATION)
        value = self._checked(text)
        with site.store.write_to("settings", self.name):
            stored.put(site.store, self.name, value)
            site.audit("change setting", setting=self.name, value=value)

    def _checked(self, text: str) -> int | str:
        typed, allowed = text.strip(), self.allowed
        if not allowed:
            return typed
        if isinstance(allowed, range):
            if typed.isdecimal() and len(typed) < 100 and int(typed) in allowed:
                return int(typed)
            remedy = tr("Give a whole number from {least} to {most}.").format(
                least=allowed[0], most=allowed[-1]
            )
        elif typed.lower() in allowed:
            return typed.lower()
        else:
            remedy = tr("Give one of {choices}.").format(choices=", ".join(allowed))
        raise AttendanceError(tr("{name} cannot be {text!r}.").format(name=self.name, text=text), remedy)


class DatedSetting(Setting[T]):
    """A setting that hours depend on. It changes from a date, so earlier days stay as they were."""

    @property
    def _changes_name(self) -> str:
        return f"{self.name} changes"

    def history(self, site: Site) -> list[tuple[date, T]]:
        """Each value with its first date, in order."""
        later = stored.get(site.store, self._changes_name, [])
        return [(date.min, super().get(site)), *((date.fromisoformat(day), value) for day, value in later)]

    def get(self, site: Site, day: date | None = None) -> T:
        """Returns the value on a date, today unless given."""
        day = day or Clock(site).today()
        return [value for since, value in self.history(site) if since <= day][-1]

    def set(self, site: Site, text: str, since: date | None = None) -> None:
        """Sets it from a date, today unless given. With no earlier punches, it sets it for all dates."""
        site.require(Right.SETTINGS)
        check_dates(since)
        with site.store.write():
            if not since and not has_past(site):
                super().set(site, text)
                stored.put(site.store, self._changes_name, [])
                return
            value, today = self._checked(text), Clock(site).today()
            since = since or today
            refuse_if_closed(site, since, None)
            kept = [(str(day), old) for day, old in self.history(site)[1:] if day < since]
            stored.put(site.store, self._changes_name, [*kept, (str(since), value)])
            site.audit(
                "change setting", setting=self.name, value=value, first=since, back_dated=since < today
            )


WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
ORGANISATION = Setting("organisation", "", description=tr("The name printed on reports"))
KIND = Setting("kind", "workplace", ("workplace", "school"), tr("Which pages and reports are offered"))
LANGUAGE = Setting("language", "en", tuple(LANGUAGES), tr("The language of the kiosk and consent notice"))
COOL_DOWN_MINUTES = DatedSetting(
    "cool-down", 5, range(121), tr("Minutes in which a second punch adds nothing")
)
EARLY_COUNTS = DatedSetting("early-counts", "yes", ("yes", "no"), tr("Whether arriving early is work"))
MINIMUM_OVERTIME = DatedSetting("minimum-overtime", 0, range(601), tr("Fewest minutes that are overtime"))
OVERTIME_BASIS = DatedSetting("overtime-basis", "daily", ("daily", "weekly"), tr("How overtime is totalled"))
WEEK_START = DatedSetting("week-start", "mon", WEEKDAYS, tr("The first day of the week, for weekly overtime"))
ROUNDING = DatedSetting("rounding", 0, range(61), tr("Minutes to round each day to; 0 for none"))
ATTENDANCE_LEVEL = Setting("attendance-level", 75, range(101), tr("A register flags percentages under this"))
ABSENCES_RUNNING = Setting(
    "absences-running", 3, range(100), tr("This many absences in a row put a student at risk; 0 for never")
)


def language_for(site: Site, person: Person | None = None) -> str:
    """Returns a person's language, or else the site's. One that this computer lacks is passed over."""
    wanted = (person.language if person else "", LANGUAGE.get(site))
    return next((code for code in wanted if code in LANGUAGES), "en")
