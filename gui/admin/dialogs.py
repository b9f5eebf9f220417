"""The administration screens' dialogs: a form that saves a change, and a table to read."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from attendance import reports
from attendance.classes.meetings import Meeting
from attendance.progress import Progress
from attendance.timekeeping.changes import Effect
from gui.admin.sheets import Sheet
from gui.admin.views import View
from gui.forms import FormDialog
from gui.jobs import Work
from gui.widgets.basic import button
from gui.widgets.date_fields import readable
from gui.widgets.dialogs import Dialog
from resources.language import tr, trn


class Change(Protocol):
    def __call__(self, *, preview: bool) -> Effect | list[Meeting]: ...


def _affected(result: Effect | list[Meeting]) -> reports.Table:
    if isinstance(result, Effect):
        return reports.effect(result)
    rows: list[tuple[date, ...]] = [(meeting.day,) for meeting in result]
    return reports.Table("", "", (reports.Column("date", tr("Class meeting"), "date"),), rows)


def table_dialog(owner: QWidget, title: str, text: str, table: reports.Table, width: int) -> Dialog:
    """Makes a dialog that shows a table. The caller adds its buttons and opens it."""
    dialog, sheet = Dialog(owner, title, text, width=width), Sheet(table.title or title)
    sheet.setMinimumHeight(320)
    dialog.body.addWidget(sheet)
    sheet.put(table)
    return dialog


def _ask_about(owner: QWidget, past: reports.Table) -> Dialog:
    text = trn(
        "{count:,} day in the past would change. Nothing has been saved yet.",
        "{count:,} days in the past would change. Nothing has been saved yet.",
        len(past.rows),
    )
    days = replace(past, title=tr("Days affected"))
    dialog = table_dialog(owner, tr("This changes the past"), f"{text} {past.note}".strip(), days, 1160)
    dialog.buttons.addWidget(button(tr("Go back"), dialog.reject))
    dialog.buttons.addWidget(button(tr("Change these days"), dialog.accept, kind="primary"))
    dialog.open()
    return dialog


def _apply_change(
    owner: QWidget,
    run: Callable[..., object],
    change: Change,
    saved: Callable[[], object],
    agreed: bool = False,
) -> None:
    """Makes a change in a job that ``run`` starts. If it would alter past days, shows them and asks first."""

    def work(progress: Progress) -> reports.Table | None:
        if not agreed and ((past := _affected(change(preview=True))).rows or past.note):
            progress(1, 1)
            return past
        progress(0, 0)
        change(preview=False)
        return None

    def done(past: reports.Table | None) -> None:
        if past:
            _ask_about(owner, past).accepted.connect(lambda: _apply_change(owner, run, change, saved, True))
        else:
            saved()

    run(work, done)


def propose(view: View, change: Change, message: str) -> None:
    """Makes a change that needs no form, and shows ``message``. It asks first if past days would change."""
    _apply_change(view, partial(view.jobs.run, view), change, partial(view.saved, message))


class EditDialog(FormDialog):
    """A form that belongs to a view. Its first field has the focus, unless another was given it."""

    def __init__(self, view: View, title: str, text: str = "", *, action: str = "", width: int = 520) -> None:
        super().__init__(view, view.jobs, title, text, action=action, width=width)
        self._view = view

    def open(self) -> None:
        first = self.form.itemAt(0, self.form.ItemRole.FieldRole)
        widget = first.widget() if first and not self.focusWidget() else None
        if widget and (widget.focusProxy() or widget.focusPolicy() != Qt.FocusPolicy.NoFocus):
            widget.setFocus()
        super().open()

    def save(self, read: Callable[[], Work[object] | str], message: str) -> None:
        """Opens the form. On Save, runs the work that ``read`` returns and then shows ``message``."""
        self.submit(readable(read), lambda _: self._view.saved(message))

    def propose(self, read: Callable[[], Change | str], message: str) -> None:
        """Like ``save``, but if the change would alter past days, shows them and asks first."""

        def saved() -> None:
            self.accept()
            self._view.saved(message)

        def save() -> None:
            change = "" if self._job else readable(read)()
            if isinstance(change, str):
                self.problem.say(change)
            else:
                _apply_change(self, self.run_job, change, saved)

        self.ok.clicked.connect(save)
        self.open()
