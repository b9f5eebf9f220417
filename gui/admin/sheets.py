"""Showing and saving any report."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QWidget

from attendance import reports
from attendance.progress import Progress
from attendance.reports.output.table import CODES, NUMBERS
from gui import theme
from gui.admin.views import View
from gui.context import Context
from gui.jobs import Work
from gui.widgets.dialogs import file_to_save, tell
from gui.widgets.fields import menu_button
from gui.widgets.frozen_table import FrozenTable
from gui.widgets.tables import Column
from gui.widgets.words import STATUSES, with_name
from resources.language import tr

Row = tuple[Any, ...]
_MOST_ROWS = 10_000
_MEASURED, _WIDEST, _PADDING, _ICON, _INSET = 20, 360, 30, 24, 11
_STATUS_OF = {code: status for status, code in CODES.items()}
_FORMATS = {".xlsx": tr("Excel"), ".pdf": tr("PDF"), ".csv": tr("CSV")}


class Sheet(FrozenTable[Row]):
    """A report on screen, without the columns that are only for other programs."""

    def __init__(self, name: str, empty: QWidget | None = None) -> None:
        super().__init__(name, empty=empty, identity=lambda row: row)
        self.report = reports.Table("", "", (), [])
        self.shown: list[int] = []
        """Which of the report's columns each one on screen is."""

    def put(self, report: reports.Table) -> None:
        """Shows a report. Only the first rows of a very long one are shown, since sorting is on the GUI thread."""
        report = report.for_people
        before, self.report = self.report, report
        if report.columns != before.columns or not self.rows:
            shown = [at for at, column in enumerate(report.columns) if column.printed]
            # A register's outcome would otherwise be off the screen, behind a column for each meeting.
            shown.sort(key=lambda at: at >= 2 and report.columns[at].name not in ("percentage", "standing"))
            sample = report.rows[:_MEASURED] + report.rows[:: len(report.rows) // _MEASURED + 1]
            if report.totalled or report.for_import:
                sample.append(report.sums())
            self.shown, self.frozen = shown, sum(at < report.key_columns for at in shown)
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

        title, measure = column.label, self.fontMetrics().horizontalAdvance
        longest = max(map(text, sample), key=measure, default="")
        widest = _WIDEST // 2 if column.name == "name" else _WIDEST
        width = max(min(measure(longest), widest) + _ICON * is_status, measure(title) * 0.95) + _PADDING
        by_value = column.kind not in ("text", "status")
        return Column(
            title,
            text,
            round(width),
            right=column.kind in (*NUMBERS, "duration"),
            order=(lambda row: (row[at] is not None, row[at] or 0)) if by_value else None,
            icon=icon if is_status else None,
        )


class TotalsRow(QWidget):
    """Goes under a sheet, and shows a total under each of its columns. It is hidden while it has none."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self._sheet, self._title = sheet, ""
        self._texts: list[str] = []
        self.setAccessibleName(tr("Totals"))
        self.setFixedHeight(36)
        self.hide()
        sheet.horizontalScrollBar().valueChanged.connect(self._repaint)
        sheet.horizontalHeader().sectionResized.connect(self._repaint)

    def _repaint(self) -> None:
        self.update()

    def put(self, sums: Row, title: str = "") -> None:
        """Shows the sums of the report that the sheet has just been given."""
        columns, self._title = self._sheet.report.columns, title or tr("Total")
        shown = self._sheet.shown if sums and self._sheet.rows else []
        self._texts = [reports.as_text(columns[at].kind, sums[at]) for at in shown]
        spoken = (f"{columns[at].label} {text}" for at, text in zip(shown, self._texts, strict=True) if text)
        self.setAccessibleDescription(", ".join((self._title, *spoken)))
        self.setVisible(any(self._texts))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        sheet, font, middle = self._sheet, self.font(), Qt.AlignmentFlag.AlignVCenter
        font.setBold(True)
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(theme.colour("text"))
            left, start = sheet.viewport().x(), sheet.frozen_width
            first_figure = next((n for n, text in enumerate(self._texts) if text), 0)
            if first_figure and (start or not sheet.horizontalScrollBar().value()):
                painter.drawText(self.rect().adjusted(left + _INSET, 0, 0, 0), middle, self._title)
            painter.setClipRect(left + start, 0, sheet.viewport().width() - start, self.height())
            for number, text in enumerate(self._texts):
                x, width = left + sheet.columnViewportPosition(number), sheet.columnWidth(number)
                flags = (middle | Qt.AlignmentFlag.AlignRight).value | Qt.TextFlag.TextDontClip.value
                painter.drawText(QRect(x, 0, width - _INSET, self.height()), flags, text)


def say_saved(owner: QWidget, context: Context, path: Path, warning: str) -> None:
    """Says that a file was saved. A warning, as ``reports.save`` returns, goes in a dialog so that it is not missed."""
    saved = with_name(tr("Saved {name}."), path.name)
    if warning:
        tell(owner, saved, warning)
    else:
        context.toast(saved)


def file_name(text: str) -> str:
    return re.sub(r'[\\/:*?"<>|]', " ", text).strip()[:80]


def save_button(
    view: View,
    report: Callable[[], tuple[str, Work[reports.Table]]],
    owner: QWidget | None = None,
    *,
    private: bool = False,
) -> QPushButton:
    """Makes the "Save as…" menu. ``report`` returns the file's name and the work that makes the whole report."""

    def save(ending: str) -> None:
        name, make = report()
        kinds = f"{_FORMATS[ending]} (*{ending})"
        if not (path := file_to_save(owner or view, tr("Save"), file_name(name) + ending, kinds)):
            return

        def work(progress: Progress) -> str:
            from gui import pdf

            warning = reports.save(make(progress), path, pdf=pdf.write, progress=progress)
            if private:
                path.chmod(0o600)
            return warning

        view.jobs.run(
            owner or view, work, partial(say_saved, owner or view, view.context, path), title=tr("Saving…")
        )

    items = {kind: partial(save, ending) for ending, kind in _FORMATS.items()}
    return menu_button(tr("Save as…"), lambda: items, "download")
