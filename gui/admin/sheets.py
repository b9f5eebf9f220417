"""Showing and saving any report."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QPushButton, QWidget

from attendance import reports
from attendance.progress import Progress
from attendance.reports.table import CODES, NUMBERS
from gui.admin.views import View
from gui.jobs import Work
from gui.widgets.dialogs import file_to_save
from gui.widgets.fields import menu_button
from gui.widgets.tables import Column, Table
from gui.widgets.words import STATUSES, about
from resources.language import tr

Row = tuple[Any, ...]
_MOST_ROWS = 10_000
_MEASURED, _WIDEST, _PADDING, _ICON = 20, 360, 30, 24
_STATUS_OF = {code: status for status, code in CODES.items()}
_FORMATS = {".xlsx": tr("Excel"), ".pdf": tr("PDF"), ".csv": tr("CSV")}


class Sheet(Table[Row]):
    """A report on screen, without the columns that are only for other programs."""

    def __init__(self, name: str, empty: QWidget | None = None) -> None:
        super().__init__(name, [], empty=empty)
        self.report = reports.Table("", "", (), [])

    def put(self, report: reports.Table) -> None:
        """Sorting happens on the GUI thread, so only the first rows of a very long report are shown."""
        before, self.report = self.report, report
        if report.columns != before.columns or not self.rows:
            shown = [at for at, column in enumerate(report.columns) if column.printed]
            # A register's outcome would otherwise be off the screen, behind a column for each meeting.
            shown.sort(key=lambda at: at >= 2 and report.columns[at].name not in ("percentage", "standing"))
            sample = report.rows[:_MEASURED] + report.rows[:: len(report.rows) // _MEASURED + 1]
            self.set_columns([self._column(at, report.columns[at], sample) for at in shown])
            self.horizontalHeader().setStretchLastSection(
                bool(shown) and report.columns[shown[-1]].kind == "text"
            )
        self.set_rows(report.rows[:_MOST_ROWS])

    @property
    def cut_note(self) -> str:
        note = tr("Only the first {count:,} rows are shown here. A saved file has them all.")
        return note.format(count=_MOST_ROWS) if len(self.report.rows) > _MOST_ROWS else ""

    def cell(self, row: Row, name: str) -> Any:
        return next((row[at] for at, column in enumerate(self.report.columns) if column.name == name), None)

    def _column(self, at: int, column: reports.Column, sample: list[Row]) -> Column[Row]:
        is_status = column.kind == "status"

        def text(row: Row) -> str:
            cell = row[at]
            if column.kind == "time" and cell and cell.date() == self.cell(row, "date"):
                return f"{cell:%H:%M}"
            return STATUSES[cell][0] if is_status and cell in STATUSES else reports.as_text(column.kind, cell)

        def icon(row: Row) -> tuple[str, str] | None:
            status = STATUSES.get(_STATUS_OF.get(row[at]) or str(row[at]))
            return status[1:] if status and row[at] not in (CODES["off"], CODES["expected"]) else None

        title, measure = tr(column.label), self.fontMetrics().horizontalAdvance
        longest = max(map(text, sample), key=len, default="")
        width = (
            max(
                min(measure(longest), _WIDEST // 2 if column.name == "name" else _WIDEST) + _ICON * is_status,
                measure(title) * 0.95,
            )
            + _PADDING
        )
        return Column(
            title,
            text,
            round(width),
            right=column.kind in (*NUMBERS, "duration"),
            order=None
            if column.kind in ("text", "status")
            else lambda row: (row[at] is not None, row[at] or 0),
            icon=icon if is_status else None,
        )


def file_name(text: str) -> str:
    return re.sub(r'[\\/:*?"<>|]', " ", text).strip()[:80]


def _save_report(
    view: View, name: str, ending: str, make: Work[reports.Table], owner: QWidget | None, private: bool
) -> None:
    """Asks where, then works the report out afresh and whole."""
    owner = owner or view
    chosen = file_to_save(owner, tr("Save"), file_name(name) + ending, f"{_FORMATS[ending]} (*{ending})")

    def work(progress: Progress) -> Path:
        from gui import pdf

        assert chosen
        reports.save(make(progress), chosen, pdf=pdf.write, progress=progress)
        if private:
            chosen.chmod(0o600)
        return chosen

    if chosen:
        view.jobs.run(
            owner,
            work,
            lambda path: view.context.toast(about(tr("Saved {name}."), path.name)),
            title=tr("Saving…"),
        )


def save_button(
    view: View,
    report: Callable[[], tuple[str, Work[reports.Table]]],
    owner: QWidget | None = None,
    *,
    private: bool = False,
) -> QPushButton:
    """``report`` gives the file's name and the work that makes the report."""

    def save(ending: str) -> None:
        name, make = report()
        _save_report(view, name, ending, make, owner, private)

    items = {kind: lambda ending=ending: save(ending) for ending, kind in _FORMATS.items()}
    return menu_button(tr("Save as…"), lambda: items, "download")
