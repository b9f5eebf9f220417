"""Forms whose change may reach into the past, and which then show what it would alter before it is made."""

from collections.abc import Callable
from datetime import date
from typing import Protocol

from attendance import reports
from attendance.classes.meetings import Meeting
from attendance.progress import Progress
from attendance.timekeeping.changes import Effect
from gui.admin.sheets import Sheet
from gui.admin.views import View
from gui.widgets.basic import button
from gui.widgets.dialogs import Dialog, FormDialog
from resources.language import tr, trn


class Change(Protocol):
    def __call__(self, *, preview: bool) -> Effect | list[Meeting]: ...


def _affected(result: Effect | list[Meeting]) -> reports.Table:
    if isinstance(result, Effect):
        return reports.effect(result)
    rows: list[tuple[date, ...]] = [(meeting.day,) for meeting in result]
    return reports.Table("", "", (reports.Column("date", tr("Class meeting"), "date"),), rows)


class ChangeDialog(FormDialog):
    def __init__(self, view: View, title: str, text: str = "", *, action: str = "", width: int = 520) -> None:
        super().__init__(view, view.jobs, title, text, action=action, width=width)
        self._view = view

    def propose(self, read: Callable[[], Change | str], message: str) -> None:
        """Like ``submit``. ``message`` is shown once the change is made."""

        def save() -> None:
            change = "" if self._job else read()
            if isinstance(change, str):
                self.problem.say(change)
            else:
                self._run(change, message, agreed=False)

        self.ok.clicked.connect(save)
        self.open()

    def _run(self, change: Change, message: str, *, agreed: bool) -> None:
        def work(progress: Progress) -> reports.Table | None:
            if not agreed and ((past := _affected(change(preview=True))).rows or past.note):
                progress(1, 1)
                return past
            progress(0, 0)
            change(preview=False)
            return None

        def done(past: reports.Table | None) -> None:
            if past:
                self._ask(past).accepted.connect(lambda: self._run(change, message, agreed=True))
            else:
                self.accept()
                self._view.saved(message)

        def ended() -> None:
            self._job = None

        self.problem.say("")
        self._job = self._jobs.run(self, work, done, failed=self.problem.say, ended=ended)

    def _ask(self, past: reports.Table) -> Dialog:
        count = len(past.rows)
        text = trn(
            "{count:,} day in the past would change. Nothing has been saved yet.",
            "{count:,} days in the past would change. Nothing has been saved yet.",
            count,
        )
        dialog = Dialog(self, tr("This changes the past"), f"{text} {past.note}".strip(), width=1160)
        sheet = Sheet(tr("Days affected"))
        sheet.setMinimumHeight(320)
        dialog.body.addWidget(sheet)
        sheet.put(past)
        dialog.buttons.addWidget(button(tr("Go back"), dialog.reject))
        dialog.buttons.addWidget(button(tr("Change these days"), dialog.accept, kind="primary"))
        dialog.open()
        return dialog
