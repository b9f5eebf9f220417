"""Setting the site's time zone."""

from datetime import date
from zoneinfo import available_timezones

from attendance.clock import LATEST, Clock, has_past
from attendance.errors import AttendanceError
from attendance.names import either
from attendance.site import Right, Site
from attendance.timekeeping import changes
from resources.language import mark, tr
from storage.tables import settings
from storage.tables.hours.schedules import ZONES, ZoneChange


def choices() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def current(site: Site, day: date | None = None) -> str:
    clock = Clock(site)
    return clock.zone(day or clock.today()).key


def _known(name: str) -> str:
    wanted = "_".join(name.split()).casefold()
    zones = choices()
    found = [zone for zone in zones if zone.casefold() == wanted]
    found = found or [zone for zone in zones if zone.casefold().endswith(f"/{wanted}")]
    if len(found) != 1:
        remedy = (
            tr("Give {zones}.").format(zones=either(found))
            if found
            else tr("Give a name such as Europe/London or America/New_York.")
        )
        raise AttendanceError(tr("{name} is not a time zone.").format(name=name), remedy)
    return found[0]


def change(site: Site, name: str, since: date | None = None, *, preview: bool = False) -> changes.Effect:
    """Sets the zone from a date, today unless given. With no earlier punches, it sets it for all dates."""
    site.require(Right.SETTINGS)
    name, store = _known(name), site.store
    first = since or Clock(site).today()
    always = not since and not has_past(site)

    def write() -> None:
        for later in ZONES.find(store):
            if always or later.since > first:
                ZONES.delete(store, since=later.since)
        if always:
            settings.put(store, "timezone", name)
            site.audit("change time zone", name=name, all_dates=True)
        else:
            ZONES.save(store, [ZoneChange(first, name)])

    if always:
        return changes.compare(site, write, LATEST, None, None, preview)
    return changes.make(site, mark("change time zone"), write, first, preview=preview, name=name)
