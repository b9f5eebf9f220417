"""Keeps and recalls the days of closed periods."""

import json
from collections.abc import Iterable
from datetime import date
from typing import Any

from attendance.rules.model import Day
from attendance.site import Site
from storage.tables import periods

_FIGURES = slice(1, Day._fields.index("leave"))
_DETAIL = slice(_FIGURES.stop, Day._fields.index("faults"))


def keep(site: Site, period: str, person: str, days: Iterable[Day]) -> None:
    rows = (
        (day.day.isoformat(), *list(day)[_FIGURES], json.dumps(day[_DETAIL], separators=(",", ":")))
        for day in days
    )
    periods.freeze(site.store, period, person, rows)


def recall(site: Site, person: str, first: date, last: date) -> dict[date, Day]:
    rows = periods.frozen(site.store, person, first, last)
    details = json.loads(f"[{','.join([row[-1] for row in rows])}]")
    days = {}
    for row, detail in zip(rows, details, strict=True):
        day = date.fromisoformat(row[0])
        parts: list[Any] = [tuple(map(tuple, part)) if part else () for part in detail]
        days[day] = Day._make((day, *row[1:-1], *parts, (), False, True))
    return days
