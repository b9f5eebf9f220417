"""Which dates are holidays: the public ones of a country and region, and the site's own."""

from datetime import date

from attendance.site import Site
from storage.tables import settings
from storage.tables.schedules import HOLIDAYS

REGION_SETTING = "holiday region"


def region(site: Site) -> tuple[str, str]:
    """The codes of the country and its region. Either may be empty."""
    country, part = settings.get(site.store, REGION_SETTING, ["", ""])
    return country, part


def public(site: Site, first: date, last: date) -> dict[date, str]:
    country, part = region(site)
    if not country:
        return {}
    import holidays

    found = holidays.country_holidays(country, part or None, years=range(first.year, last.year + 1))
    return {day: name for day, name in found.items() if first <= day <= last}


def between(site: Site, first: date, last: date) -> dict[date, str]:
    """The holidays that the site keeps, in order of date."""
    found = public(site, first, last)
    for own in HOLIDAYS.find(site.store):
        if not own.observed:
            found.pop(own.day, None)
        elif first <= own.day <= last:
            found[own.day] = own.name
    return dict(sorted(found.items()))
