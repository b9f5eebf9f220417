"""A report as columns and rows, before it is shown or saved."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from attendance.clock import hours_and_minutes
from resources.language import mark, tr

Kind = Literal["text", "status", "date", "time", "second", "duration", "count", "decimal", "percent"]
"""A time is a local datetime to the minute, and a second is one to the second. A duration is in minutes."""

COLOURS = {
    "present": "#DDF2DF",
    "in": "#DDF2DF",
    "late": "#FFF0C2",
    "incomplete": "#FFD9B3",
    "absent": "#F9D2D2",
    "below": "#F9D2D2",
    "leave": "#D9E8FB",
    "excused": "#D9E8FB",
    "holiday": "#E8DFF7",
    "off": "#EEEEEE",
}
CODES = {
    mark("present"): "P",
    mark("late"): "L",
    mark("incomplete"): "?",
    mark("absent"): "A",
    mark("leave"): "V",
    mark("excused"): "E",
    mark("holiday"): "H",
    mark("off"): "·",
    mark("expected"): "…",
    mark("in"): "I",
}
"""The letter for each status, for grids, where a word would not fit."""
COLOURS |= {code: COLOURS[status] for status, code in CODES.items() if status in COLOURS}
COLOURS |= {tr(status): colour for status, colour in COLOURS.items()}


class Code(str):
    """A cell that is translated on screen and on paper, and stays as it is in files for other programs."""


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    """The field's name in CSV and JSON, which scripts rely on."""
    label: str
    """The heading on screen, on paper and in Excel."""
    kind: Kind = "text"
    printed: bool = True
    """False for a column that only repeats another in different units, or would crowd the page."""
    on_end: bool = False
    """Whether its heading reads upwards in a PDF, so that many narrow columns fit a page."""


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    subtitle: str
    columns: tuple[Column, ...]
    rows: list[tuple[Any, ...]]
    """None is an empty cell."""
    note: str = ""
    signed: bool = False
    """On paper it ends with lines to sign."""
    totalled: bool = False
    """Wherever people read it, it ends with a row of totals."""
    state: str = ""
    """Whether its dates are closed or still a draft, in words."""
    rearranged: "Table | None" = None
    """The same figures as people read them, if CSV and JSON need another shape."""
    for_import: bool = False
    """Whether it is in another program's layout, so that a file must hold nothing else."""
    byte_order_mark: bool = True
    """Excel needs it to read a CSV as UTF-8, but some programs take it for part of the first heading."""
    headings: bool = True

    @property
    def for_people(self) -> "Table":
        return self.rearranged or self

    @property
    def caption(self) -> str:
        """The organisation, the dates, whom it is about, and whether it is a draft."""
        return " · ".join(filter(None, (self.subtitle, self.state)))

    @property
    def key_columns(self) -> int:
        """How many of the first columns say whose row it is, and so should stay in view."""
        names = [column.name for column in self.columns[:4]]
        return names.index("name") + 1 if "name" in names else int(self.for_import or names[:1] == ["date"])

    def sums(self) -> tuple[Any, ...]:
        """Returns a row with the sum of each column of amounts, and None in the rest."""
        return tuple(
            round(sum(row[at] or 0 for row in self.rows), 2) if column.kind in AMOUNTS else None
            for at, column in enumerate(self.columns)
        )

    def totals(self) -> tuple[Any, ...]:
        """Returns the row of totals, which starts with the word. It is empty if the table has none."""
        return (tr("Total"), *self.sums()[1:]) if self.totalled and self.rows else ()

    def records(self) -> list[dict[str, Any]]:
        """Each row by column name, with dates and times as they are written in CSV."""
        return [
            {
                column.name: cell if cell is None or column.kind in NUMBERS else as_data(column.kind, cell)
                for column, cell in zip(self.columns, row, strict=True)
            }
            for row in self.rows
        ]


AMOUNTS = ("duration", "count", "decimal")
NUMBERS = ("count", "decimal", "percent")
_TEXT_OF: dict[Kind, Callable[[Any], str]] = {
    "text": str,
    "status": str,
    "date": str,
    "time": lambda moment: datetime.isoformat(moment, " ", "minutes"),
    "second": lambda moment: datetime.isoformat(moment, " ", "seconds"),
    "duration": hours_and_minutes,
    "count": lambda number: str(int(number) if number % 1 == 0 else number),
    "decimal": "{:.2f}".format,
    "percent": "{:.1f}".format,
}


def as_data(kind: Kind, cell: object) -> str:
    """Returns a cell as CSV and JSON have it, which is the same in every language."""
    return "" if cell is None else _TEXT_OF[kind](cell)


def as_text(kind: Kind, cell: object) -> str:
    """Returns a cell as people read it, with statuses and codes translated."""
    text = as_data(kind, cell)
    return tr(text) if text and (kind == "status" or isinstance(cell, Code)) else text
