"""Which dates are holidays: the public ones of a country and region, and the site's own."""

import os
import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache
from itertools import pairwise

from attendance.clock import DAY, Clock
from attendance.site import Right, Site
from resources.language import spoken
from storage.tables import settings
from storage.tables.hours.schedules import HOLIDAYS

_FIRST_REGION, _LATER_REGIONS = "holiday region", "holiday region changes"
_MAKE_UP_FROM = "make-up days from"
"""Set by the upgrade from version 1, whose past days had no make-up days. Choosing a region again moves it back."""
Region = tuple[str, str]
"""The codes of a country and its region. Either may be empty."""


def _history(site: Site) -> list[tuple[date, Region]]:
    """Returns each region with its first date, in order."""
    first = settings.get(site.store, _FIRST_REGION, ["", ""])
    stored = [(str(date.min), *first), *settings.get(site.store, _LATER_REGIONS, [])]
    return [(date.fromisoformat(since), (country, part)) for since, country, part in stored]


def region(site: Site, day: date | None = None) -> Region:
    """Returns whose public holidays apply on a date, today unless given."""
    day = day or Clock(site).today()
    return [chosen for since, chosen in _history(site) if since <= day][-1]


def store_region(site: Site, chosen: Region, since: date | None) -> None:
    """Stores the region from a date on, or with None for all dates."""
    site.require(Right.SCHEDULES)
    if kept_from := settings.get(site.store, _MAKE_UP_FROM):
        settings.put(site.store, _MAKE_UP_FROM, since and min(kept_from, str(since)))
    if since is None:
        settings.put(site.store, _FIRST_REGION, chosen)
        settings.put(site.store, _LATER_REGIONS, [])
    else:
        kept = [(str(day), *old) for day, old in _history(site)[1:] if day < since]
        settings.put(site.store, _LATER_REGIONS, [*kept, (str(since), *chosen)])


def weekend(country: str) -> set[int]:
    """Returns a country's usual days off, with Monday as 0. With no country, they are Saturday and Sunday."""
    if not country:
        return {5, 6}
    import holidays

    return set(holidays.country_holidays(country).weekend)


def _language(offered: Sequence[str], native: str | None) -> str | None:
    """Returns the user's language if the names come in it, or else English."""
    setting = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    chosen = [] if spoken() == "en" else [spoken()]
    for wanted in (*chosen, *re.sub(r"[.@][^:]*", "", setting).split(":"), "en"):
        for code in (wanted, native or "", *offered):
            if code in offered and code.partition("_")[0] == wanted.partition("_")[0]:
                return code
    return native


@lru_cache(maxsize=64)
def _published(chosen: Region, year: int, language: str | None) -> tuple[dict[date, str], dict[date, date]]:
    """Returns a year's public holidays, and the day off that each make-up day in or near that year is for."""
    import holidays

    near = range(year - 1, year + 2)
    its = holidays.country_holidays(chosen[0], chosen[1] or None, years=near, language=language)
    # The library's set of make-up days does not say which day off each is for, but its table of moves does.
    swaps = {}
    for one_year in near:
        moves = getattr(its, "special_public_holidays", {}).get(one_year, ())
        for move in moves if moves and isinstance(moves[0], tuple) else [moves]:
            if len(move) > 3:
                worked = date(move[4] if len(move) > 4 else one_year, *move[2:4])
                if worked in its.weekend_workdays and worked not in its:
                    swaps[worked] = date(one_year, *move[:2])
    return {day: name for day, name in its.items() if day.year == year}, swaps


def _by_year(
    site: Site, first: date, last: date
) -> Iterator[tuple[date, date, dict[date, str], dict[date, date]]]:
    """Yields what is published for each year and region, after the first and last dates for which it applies."""
    for (since, chosen), (until, _) in pairwise([*_history(site), (date.max, ("", ""))]):
        start, end = max(first, since), min(last, until - DAY)
        if chosen[0] and start <= end:
            import holidays

            country = holidays.country_holidays(chosen[0])
            language = _language(country.supported_languages, country.default_language)
            for year in range(start.year, end.year + 1):
                span = max(start, date(year, 1, 1)), min(end, date(year, 12, 31))
                yield *span, *_published(chosen, year, language)


def public(site: Site, first: date, last: date) -> dict[date, str]:
    """Returns the public holidays, each from the region that applies on its date."""
    return {
        day: name
        for start, end, named, _ in _by_year(site, first, last)
        for day, name in named.items()
        if start <= day <= end
    }


def _swaps(site: Site, first: date, last: date) -> Iterator[tuple[date, date, date, date]]:
    """Yields each make-up day and its day off, after the first and last dates for which they apply."""
    since = date.fromisoformat(settings.get(site.store, _MAKE_UP_FROM) or str(first))
    for start, end, _, swaps in _by_year(site, max(first, since), last):
        for worked, off in sorted(swaps.items()):
            yield start, end, worked, off


def make_up_days(site: Site, first: date, last: date) -> dict[date, date]:
    """Returns the weekend dates that are working days, as in China, each with the day off that it makes up for.

    One that the site has made a holiday or an ordinary day is left out.
    """
    found = {worked: off for start, end, worked, off in _swaps(site, first, last) if start <= worked <= end}
    return {worked: off for worked, off in found.items() if not HOLIDAYS.one(site.store, day=worked)}


def moved_days_off(site: Site, first: date, last: date) -> dict[date, date]:
    """Returns the public days off that are made up for, each with its make-up day."""
    return {off: worked for start, end, worked, off in _swaps(site, first, last) if start <= off <= end}


def between(site: Site, first: date, last: date) -> dict[date, str]:
    """The holidays that the site keeps, in order of date."""
    found = public(site, first, last)
    for own in HOLIDAYS.find(site.store):
        if not own.observed:
            found.pop(own.day, None)
        elif first <= own.day <= last:
            found[own.day] = own.name
    return dict(sorted(found.items()))
