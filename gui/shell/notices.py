"""Hourly upkeep, emptying the backlog, and the warnings over every administration page."""

from PySide6.QtWidgets import QWidget

from attendance.access.rights import Right
from attendance.errors import KeyUnavailable
from attendance.faces import samples
from attendance.maintenance import upkeep
from gui.context import Context
from gui.setup.models import PhotoCheckNotice
from gui.setup.restore import offer_discard, offer_restore
from gui.text import REMEDIES
from gui.widgets.basic import Banner, button, column, holder, row, timer
from resources.language import tr
from resources.problems import Problem

_HOUR_MS = 3_600_000
_BACKLOG_MS = 1000


class Notices(QWidget):
    """Upkeep runs with no account. What is shown of it, and its buttons, follow the account given to ``serve``."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = self._reader = context
        self._warning, self._is_key_lost = "", False
        restore = button(tr("Restore a backup…"), self._restore)
        afresh = button(tr("Enrol afresh…"), lambda: offer_discard(self, self._reader))
        self._remedies = holder(row(restore, afresh))
        self._key = Banner("", "error", self._remedies)
        dismiss = button(
            tr("Dismiss the warning"), lambda: self._warn(""), icon="close", kind="quiet", bare=True
        )
        self._warnings = Banner("", "warning", dismiss)
        self._backlog = Banner("", "error")
        self._station = Banner("", "warning")
        self._photo_check = PhotoCheckNotice(context, self._show)
        self._banners = self._key, self._backlog, self._station, self._warnings, self._photo_check
        self.setLayout(column(*self._banners, spacing=8, margin=(28, 14, 28, 0)))
        self.hide()
        context.cameras.troubled.connect(self._warn)
        context.changed.connect(self._follow_leavers)
        context.sync.looked.connect(self._show)
        timer(self, _HOUR_MS, self.run_upkeep).start()
        timer(self, _BACKLOG_MS, self._empty_backlog).start()
        self.run_upkeep()

    def serve(self, context: Context) -> None:
        self._reader = context
        self._photo_check.serve(context)
        self._show()

    def _restore(self) -> None:
        offer_restore(self, self._reader.jobs, self._reader.site.folder, self._reader.reopen)

    def run_upkeep(self) -> None:
        site = self._context.site
        self._photo_check.check()

        def run(_: object) -> tuple[list[Problem], bool]:
            warnings = upkeep.run(site)
            try:
                if samples.sample_counts(site):
                    _ = site.vault
            except KeyUnavailable:
                return warnings, True
            return warnings, False

        def show(found: tuple[list[Problem], bool]) -> None:
            self._is_key_lost = found[1]
            self._warn("\n".join(warning.worded(REMEDIES) for warning in found[0]))

        self._context.jobs.run(self, run, show, title=None, failed=self._warn)

    def _empty_backlog(self) -> None:
        backlog = self._context.site.backlog

        def show(moved: bool) -> None:
            if backlog.warning != self._backlog.text():
                self._backlog.say(backlog.warning)
                self._show()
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
        self._warning = text
        self._show()

    def _show(self) -> None:
        may = self._reader.may
        lost = tr(
            "The key to the face data cannot be found, so faces are not being recognised. Reports and PINs "
            "still work."
        )
        mend = tr("Log in as the user who set Rollbook up, or restore a portable backup.")
        remedy = mend if may(Right.RESTORE) else tr("Tell an owner.")
        self._key.say(f"{lost} {remedy}" if self._is_key_lost else "")
        self._remedies.setVisible(may(Right.RESTORE))
        # They can name anyone, and are no use to someone who cannot act on them.
        self._warnings.say(self._warning if may(Right.THIS_STATION) else "")
        self._station.say(self._context.sync.state.own_warnings)
        self.setVisible(any(banner.text() for banner in self._banners))
