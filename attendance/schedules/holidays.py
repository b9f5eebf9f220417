"""Choosing public holidays, and adding and removing the site's own."""

import re
from datetime import date
from functools import partial
from typing import Any

from attendance import names
from attendance.clock import LATEST, Clock, check_dates, dates, has_past
from attendance.errors import AttendanceError
from attendance.site import Right, Site
from attendance.timekeeping import changes, holiday_calendar
from attendance.timekeeping.holiday_calendar import between as between
from attendance.timekeeping.holiday_calendar import make_up_days as make_up_days
from attendance.timekeeping.holiday_calendar import region as region
from resources.language import mark, tr
from storage.tables.hours.schedules import ASSIGNMENTS, HOLIDAYS, Holiday

LONGEST = 366
NEED_A_REGION = ("GB",)
"""The countries whose national list is right nowhere. The United Kingdom's has no August bank holiday."""


def countries() -> dict[str, str]:
    """The name for each country's code."""
    from holidays.registry import COUNTRIES

    return {codes[1]: re.sub(r"(?<=[a-z])(?=[A-Z])", " ", codes[0]) for codes in COUNTRIES.values()}


def regions(country: str) -> dict[str, str]:
    """The name for each code of a country's regions."""
    import holidays

    found = holidays.country_holidays(country_code(country))
    known = {code: name for name, code in reversed(found.subdivisions_aliases.items())}
    return {code: known.get(code, code) for code in found.subdivisions}


def _code(text: str, choices: dict[str, str]) -> str | None:
    wanted = names.tidy(text).casefold()
    return next(
        (code for code, name in choices.items() if wanted in (code.casefold(), name.casefold())), None
    )


def country_code(country: str) -> str:
    code = _code("GB" if country.upper() == "UK" else country, countries())
    if code is None:
        cause = tr("No holidays are known for {country}.").format(country=country)
        raise AttendanceError(cause, tr("Give a two-letter code, such as GB or US."))
    return code


def caution(chosen: holiday_calendar.Region) -> str:
    """Says that holidays are missing if a country that needs a region has none. Otherwise it is empty."""
    if chosen[0] in NEED_A_REGION and not chosen[1]:
        return tr("Without a region, some of the public holidays of {country} are missing.").format(
            country=chosen[0]
        )
    return ""


def set_region(
    site: Site, country: str, part: str = "", since: date | None = None, *, preview: bool = False
) -> changes.Effect:
    """Chooses whose public holidays apply, by code or name. No country means none.

    It holds from ``since``, today unless given. With no earlier punches, it holds for all dates.
    """
    site.require(Right.SCHEDULES)
    code, part_code = country and country_code(country), ""
    if country and part:
        known = regions(country)
        part_code = _code(part, known) or ""
        if not part_code:
            cause = tr("{part} is not a region of {country}.").format(part=part, country=country)
            remedy = tr("There are: {names}.") if known else tr("There are none.")
            raise AttendanceError(cause, remedy.format(names=", ".join(known)))
    chosen, action = (code, part_code), mark("choose public holidays")
    if cause := caution(chosen):
        raise AttendanceError(cause, tr("Give one of {choices}.").format(choices=", ".join(regions(code))))
    facts: dict[str, Any] = {"name": " ".join(chosen).strip(), "code": not country and mark("none")}
    if since or has_past(site):
        since = since or Clock(site).today()
        write = partial(holiday_calendar.store_region, site, chosen, since)
        return changes.make(site, action, write, since, preview=preview, **facts)

    def write_for_all_dates() -> None:
        holiday_calendar.store_region(site, chosen, None)
        site.audit(action, **facts, all_dates=True)

    # Even with no punches, people who have a shift have past days.
    first = min((one.first for one in ASSIGNMENTS.find(site.store)), default=LATEST)
    return changes.compare(site, write_for_all_dates, first, None, None, preview)


def _dates(first: date, last: date) -> list[date]:
    check_dates(first, last)
    if (last - first).days >= LONGEST:
        cause = tr("A holiday can last up to {most} days.").format(most=LONGEST)
        raise AttendanceError(cause, tr("Check the dates."))
    return dates(first, last)


def add(
    site: Site, name: str, first: date, last: date | None = None, *, preview: bool = False
) -> changes.Effect:
    """Adds a holiday of the site's own, or renames the one on that date."""
    site.require(Right.SCHEDULES)
    name, last = (
        names.checked(name, tr("Give the holiday a name, of at most {most} characters.")),
        last or first,
    )
    write = partial(HOLIDAYS.save, site.store, [Holiday(day, name) for day in _dates(first, last)])
    return changes.make(site, mark("add holiday"), write, first, last, preview=preview, name=name)


def remove(site: Site, first: date, last: date | None = None, *, preview: bool = False) -> changes.Effect:
    """Makes these ordinary days, even a public holiday or a make-up working day."""
    site.require(Right.SCHEDULES)
    last = last or first
    span = _dates(first, last)
    kept, public = between(site, first, last), holiday_calendar.public(site, first, last)
    worked = dict.fromkeys(make_up_days(site, first, last), tr("Make-up working day"))
    kept, public = kept | worked, public | worked
    if not kept:
        raise AttendanceError(tr("There is no holiday then."))

    def write() -> None:
        for day in span:
            if day in public:
                HOLIDAYS.save(site.store, [Holiday(day, public[day], observed=False)])
            else:
                HOLIDAYS.delete(site.store, day=day)

    name = ", ".join(dict.fromkeys(kept.values()))
    return changes.make(site, mark("remove holiday"), write, first, last, preview=preview, name=name)
