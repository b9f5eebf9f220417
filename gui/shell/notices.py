"""Hourly upkeep, emptying the backlog, and the warnings over every administration page."""

from PySide6.QtWidgets import QWidget

from attendance.errors import KeyUnavailable
from attendance.faces import samples
from attendance.maintenance import upkeep
from gui.context import Context
from gui.setup.restore import offer_discard, offer_restore
from gui.text import REMEDIES
from gui.widgets.basic import Banner, button, column, timer
from resources.language import tr
from resources.problems import Problem

_HOUR_MS = 3_600_000
_BACKLOG_MS = 1000


class Notices(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, site = context, context.site
        restore = button(
            tr("Restore a backup…"), lambda: offer_restore(self, context.jobs, site.folder, context.reopen)
        )
        afresh = button(tr("Enrol afresh…"), lambda: offer_discard(self, context))
        self._key = Banner("", "error", restore, afresh)
        dismiss = button(
            tr("Dismiss the warning"), lambda: self._warn(""), icon="close", kind="quiet", bare=True
        )
        self._warnings = Banner("", "warning", dismiss)
        self._backlog = Banner("", "error")
        self.setLayout(column(self._key, self._backlog, self._warnings, spacing=8, margin=(28, 14, 28, 0)))
        self.hide()
        context.cameras.troubled.connect(self._warn)
        context.changed.connect(self._follow_leavers)
        timer(self, _HOUR_MS, self.run_upkeep).start()
        timer(self, _BACKLOG_MS, self._empty_backlog).start()
        self.run_upkeep()

    def run_upkeep(self) -> None:
        site = self._context.site

        def run(_: object) -> tuple[list[Problem], bool]:
            warnings = upkeep.run(site)
            try:
                if samples.sample_counts(site):
                    _ = site.vault
            except KeyUnavailable:
                return warnings, True
            return warnings, False

        def show(found: tuple[list[Problem], bool]) -> None:
            lost = tr(
                "The key to the face data cannot be found, so faces are not being recognised. Hours and PINs "
                "still work. Log in as the user who set Rollbook up, or restore a portable backup."
            )
            self._key.say(lost if found[1] else "")
            self._warn("\n".join(warning.worded(REMEDIES) for warning in found[0]))

        self._context.jobs.run(self, run, show, title=None, failed=self._warn)

    def _empty_backlog(self) -> None:
        backlog = self._context.site.backlog

        def show(moved: bool) -> None:
            if backlog.warning != self._backlog.text():
                self._backlog.say(backlog.warning)
                self._warn(self._warnings.text())
            if moved:
                self._context.recorded.emit()

        self._context.jobs.run(self, lambda _: backlog.flush(), show, title=None, failed=self._warn)

    def _follow_leavers(self) -> None:
        def follow(changed: bool) -> None:
            if changed:
                self.run_upkeep()

        def look(_: object) -> bool:
            from attendance.privacy import leavers

            return leavers.have_changed(self._context.site)

        self._context.jobs.run(self, look, follow, title=None, failed=self._warn)

    def _warn(self, text: str) -> None:
        self._warnings.say(text)
        self.setVisible(bool(text or self._key.text() or self._backlog.text()))
