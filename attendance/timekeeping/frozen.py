"""Keeps and recalls the days of closed periods."""

import json
from collections.abc import Iterable
from datetime import date
from typing import Any

from attendance.rules.model import Day
from attendance.site import Site
from storage.tables import periods

_DETAIL = "leave", "spans", "counted", "repeats", "unpaid"
"""The fields of a ``Day`` that are stored together as a JSON list. Stored rows depend on this order."""


def keep(site: Site, period: str, person: str, days: Iterable[Day]) -> None:
    def row(day: Day) -> dict[str, Any]:
        detail = json.dumps([getattr(day, name) for name in _DETAIL], separators=(",", ":"))
        return day._asdict() | {"day": day.day.isoformat(), "detail": detail}

    periods.freeze(site.store, period, person, map(row, days))


def recall(site: Site, person: str, first: date, last: date) -> dict[date, Day]:
    days = {}
    for row in periods.frozen(site.store, person, first, last):
        for name, part in zip(_DETAIL, json.loads(row.pop("detail")), strict=True):
            row[name] = tuple(map(tuple, part))
        day = date.fromisoformat(row.pop("day"))
        days[day] = Day(day, closed=True, **row)
    return days
