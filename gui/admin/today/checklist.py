"""The card on Today that lists what is left to set up."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal

from attendance.access.rights import Right
from attendance.maintenance import checklist
from attendance.maintenance.checklist import Step
from gui.admin.classes.page import ClassesView
from gui.admin.classes.terms import TermsView
from gui.admin.settings.backups import BackupsView
from gui.admin.views import job
from gui.cameras.form import edit_camera
from gui.context import Context
from gui.jobs import Work
from gui.setup.models import InstallButtons
from gui.widgets.basic import Card, Part, button, clear, column, label, row, scrolling
from resources.language import tr, trn


class Checklist(Card):
    """Shows the next step with its advice and button, and names those after it. Hidden when none is left."""

    making_way = Signal(bool)
    """Emitted with whether it is about to be hidden."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._steps: list[Step] = []
        self._chosen = ""
        self._lines, self._progress = column(spacing=2), label("", "muted")
        dismiss = partial(self._save, job(checklist.dismiss, context.site))
        close = button(tr("Hide this list for good"), dismiss, icon="close", kind="quiet", bare=True)
        heading = column(label(tr("Left to set up"), "heading"), self._progress, spacing=0)
        self.body.addLayout(row(heading, None, close))
        self.body.addWidget(scrolling(column(self._lines, None, spacing=0)), 1)
        self.hide()

    def refresh(self) -> None:
        if self._context.may(Right.SETTINGS):
            self._context.jobs.load(self, job(checklist.steps, self._context.site), self._keep, title=None)

    def _keep(self, steps: list[Step]) -> None:
        if steps != self._steps:
            self._steps = steps
            self._show(self._chosen)

    def _show(self, chosen: str) -> None:
        """Opens the chosen step if it is still to do, and otherwise the first that is."""
        self._chosen, left = chosen, [step for step in self._steps if not step.is_done]
        opened = next((step for step in left if step.key == chosen), next(iter(left), None))
        self._progress.setText(trn("{count} step", "{count} steps", len(left)))
        clear(self._lines)
        for step in left:
            title = f"{self._steps.index(step) + 1}. {step.title}"
            if step is opened:
                parts = label(title, "strong", wrap=True), label(step.advice, "muted", wrap=True)
                self._lines.addLayout(column(*parts, self._buttons(step), spacing=6, margin=(0, 6, 0, 8)))
            else:
                link = button(title, partial(self._show, step.key), kind="quiet")
                link.setStyleSheet("QPushButton { text-align: left; padding: 3px 0; }")
                self._lines.addWidget(link)
        # First, since the window would grow to hold both this and the chart.
        self.making_way.emit(not left)
        self.setVisible(bool(left))

    def _buttons(self, step: Step) -> Part:
        context = self._context
        skipping = partial(self._save, job(checklist.skip, context.site, step.key))
        skip = button(tr("Skip"), skipping, kind="quiet")
        if step.key == "models":
            installed = partial(context.toast, tr("The models are installed."))
            install = InstallButtons(context, installed, kind="primary", stacked=True)
            return row(install, column(skip, None), None)
        actions: dict[str, tuple[str, Callable[[], object]]] = {
            "people": (tr("Go to People"), partial(context.go, "people")),
            "shifts": (tr("Go to Shifts"), partial(context.go, "shifts")),
            "term": (tr("Go to Terms"), partial(context.go, "classes", TermsView)),
            "timetable": (tr("Go to Classes"), partial(context.go, "classes", ClassesView)),
            "members": (tr("Go to Classes"), partial(context.go, "classes", ClassesView)),
            "camera": (tr("Add a camera…"), partial(edit_camera, self, context)),
            "enrol": (tr("Enrol someone"), context.enrol),
            "kiosk": (tr("Open the kiosk"), context.kiosk_wanted.emit),
            "backups": (tr("Go to Backups"), partial(context.go, "settings", BackupsView)),
        }
        return row(button(*actions[step.key], kind="primary"), skip, None)

    def _save(self, work: Work[None]) -> None:
        self._context.jobs.run(self, work, lambda _: self.refresh())
