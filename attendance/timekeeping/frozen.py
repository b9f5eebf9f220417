"""Stores the days of a closed period, and reads them back."""

import json
from collections.abc import Iterable
from datetime import date
from typing import Any

from attendance.rules.model import Day, Flag, Stamp, Stint
from attendance.site import Site
from storage.tables.hours import periods

_DETAIL = (
    "leave",
    "spans",
    "stints",
    "break_taken",
    "too_early",
    "ignored",
    "flag",
    "double_time",
    "paid_breaks",
    "beside",
)
"""The fields of a ``Day`` that are stored together as JSON, with any at its default left out."""


def keep(site: Site, period: str, person: str, days: Iterable[Day]) -> None:
    def row(day: Day) -> dict[str, Any]:
        fields = day._asdict()
        detail = json.dumps({name: fields[name] for name in _DETAIL if fields[name]}, separators=(",", ":"))
        return fields | {"day": day.day.isoformat(), "detail": detail}

    periods.freeze(site.store, period, person, map(row, days))


def recall(site: Site, person: str, first: date, last: date) -> dict[date, Day]:
    days = {}
    for row in periods.frozen(site.store, person, first, last):
        day, detail = date.fromisoformat(row.pop("day")), json.loads(row.pop("detail"))
        if isinstance(detail, list):
            detail = _from_version_1(row["last_out"], *detail)
        days[day] = Day(day, closed=True, **row, **{name: _READERS[name](detail[name]) for name in detail})
    return days


def _stamps(stored: list[Any]) -> tuple[Stamp, ...]:
    return tuple([Stamp(*stamp) for stamp in stored])


def _stints(stored: list[Any]) -> tuple[Stint, ...]:
    return tuple([Stint(came and Stamp(*came), left and Stamp(*left), *rest) for came, left, *rest in stored])


_READERS: dict[str, Any] = {
    "leave": lambda stored: tuple(map(tuple, stored)),
    "spans": lambda stored: tuple(map(tuple, stored)),
    "stints": _stints,
    "beside": lambda stored: tuple(map(tuple, stored)),
    **dict.fromkeys(("break_taken", "too_early", "double_time", "paid_breaks"), int),
    "ignored": _stamps,
    "flag": lambda stored: Flag(stored[0], _stamps(stored[1]), stored[2]),
}


def _from_version_1(
    last_out: int | None, leave: Any, spans: Any, counted: Any, repeats: Any, unpaid: Any
) -> dict[str, Any]:
    """Reads a day that was closed under schema v1, which kept punches and paid spans but no stints."""
    at = {stamp[0]: stamp for stamp in counted}
    stints = [[at[came], at[left]] for came, left in spans] or [
        [None, s] if s[1] == "out" or s[0] == last_out else [s, None] for s in counted
    ]
    between = [stamp for stamp in counted if not any(stamp in stint for stint in stints)]
    unpaid = [[*stamp, "unpaid"] for stamp in unpaid]
    return {"leave": leave, "spans": spans, "stints": stints, "ignored": between + repeats + unpaid}
