"""Choosing public holidays, and adding and removing the site's own."""

import re
from collections.abc import Callable
from datetime import date

from attendance import names
from attendance.clock import EARLIEST, check_dates, dates
from attendance.errors import AttendanceError
from attendance.site import Site
from attendance.timekeeping import changes, holiday_calendar
from attendance.timekeeping.holiday_calendar import between as between
from attendance.timekeeping.holiday_calendar import region as region
from storage.tables import settings
from storage.tables.schedules import HOLIDAYS, Holiday

LONGEST = 366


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
        raise AttendanceError(
            f"No holidays are known for {country}. Give a two-letter code, such as GB or US."
        )
    return code


def set_region(site: Site, country: str, part: str = "", *, preview: bool = False) -> changes.Effect:
    """By code or name. It holds for every date that is not closed. No country means no public holidays."""
    chosen = [country and country_code(country), ""]
    if country and part:
        known = regions(country)
        chosen[1] = _code(part, known) or ""
        if not chosen[1]:
            raise AttendanceError(
                f"{part} is not a region of {country}. There are: {', '.join(known) or 'none'}."
            )

    def write() -> None:
        settings.put(site.store, holiday_calendar.REGION_SETTING, chosen)
        site.audit("choose public holidays", " ".join(chosen).strip() or "none")

    return changes.compare(site, write, EARLIEST, None, None, preview)


def _change(
    site: Site,
    action: str,
    detail: str,
    write: Callable[[date], None],
    first: date,
    last: date,
    preview: bool,
) -> changes.Effect:
    check_dates(first, last)
    if (last - first).days >= LONGEST:
        raise AttendanceError(f"A holiday can last up to {LONGEST} days. Check the dates.")
    return changes.make(
        site, action, detail, lambda: [*map(write, dates(first, last))], first, last, None, preview
    )


def add(
    site: Site, name: str, first: date, last: date | None = None, *, preview: bool = False
) -> changes.Effect:
    """Adds a holiday of the site's own, or renames the one on that date."""
    name = names.checked(name, "the holiday a name")
    return _change(
        site,
        "add holiday",
        name,
        lambda day: HOLIDAYS.save(site.store, [Holiday(day, name)]),
        first,
        last or first,
        preview,
    )


def remove(site: Site, first: date, last: date | None = None, *, preview: bool = False) -> changes.Effect:
    """Makes these ordinary days, even a public holiday."""
    last = last or first
    check_dates(first, last)
    kept, public = between(site, first, last), holiday_calendar.public(site, first, last)
    if not kept:
        raise AttendanceError("There is no holiday then.")

    def write(day: date) -> None:
        if day in public:
            HOLIDAYS.save(site.store, [Holiday(day, public[day], observed=False)])
        else:
            HOLIDAYS.delete(site.store, day=day)

    return _change(
        site, "remove holiday", ", ".join(dict.fromkeys(kept.values())), write, first, last, preview
    )
