"""Installing the models of the better engine and the photo check."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from attendance.access.rights import Right
from attendance.faces import models
from attendance.progress import Progress
from gui.context import Context
from gui.widgets import dialogs
from gui.widgets.basic import Banner, Kind, button, clear, column, holder, row
from resources.language import tr
from resources.problems import Problem


class InstallButtons(QWidget):
    def __init__(
        self,
        context: Context,
        done: Callable[[], object],
        failed: Callable[[str], object] | None = None,
        kind: Kind = "",
        *,
        stacked: bool = False,
    ) -> None:
        super().__init__()
        self._context, self._done, self._failed = context, done, failed
        self.download = button(tr("Download the models"), self._install, icon="download", kind=kind)
        from_folder = button(tr("From a folder…"), self._from_folder, icon="folder")
        self.setLayout(
            column(self.download, from_folder, spacing=6) if stacked else row(from_folder, self.download)
        )

    def _from_folder(self) -> None:
        if folder := dialogs.folder_to_open(self, tr("Choose the folder with the model files")):
            self._install(folder)

    def _install(self, source: Path | None = None) -> None:
        context = self._context

        def install(progress: Progress) -> Problem | None:
            only_lacks_check = models.are_installed(context.site)
            left_out = models.install(context.site, source, progress)
            context.cameras.keep_gallery()
            if left_out and only_lacks_check:
                raise left_out
            return left_out

        def done(left_out: Problem | None) -> None:
            context.changed.emit()
            self._done()
            if left_out:
                context.toast(str(left_out.after(tr("The face models are installed."))), "warning")

        self.setEnabled(False)
        context.jobs.run(
            self,
            install,
            done,
            title=tr("Installing the models…"),
            failed=self._failed,
            ended=lambda: self.setEnabled(True),
        )


class PhotoCheckNotice(Banner):
    """Tells those who can install it that the photo check is missing or damaged, until it is dismissed."""

    def __init__(self, context: Context, changed: Callable[[], object]) -> None:
        buttons = row()
        dismiss = button(tr("Hide this notice"), self._dismiss, icon="close", kind="quiet", bare=True)
        super().__init__("", "warning", holder(buttons), dismiss)
        self._context = self._reader = context
        self._buttons, self._changed = buttons, changed
        self._fault = self._dismissed = ""
        context.changed.connect(self.check)

    def serve(self, context: Context) -> None:
        """Follows the account that is signed in, whose rights the buttons need."""
        self._reader = context
        clear(self._buttons)
        self._buttons.addWidget(
            InstallButtons(context, lambda: context.toast(tr("The photo check is installed.")))
        )
        self._show(self._fault)

    def check(self) -> None:
        site = self._context.site

        def read(_: object) -> str:
            # With no models at all, the Live page offers them, and the photo check comes with them.
            fault = models.photo_check_fault(models.folder(site)) if models.are_installed(site) else None
            return fault.cause if fault else ""

        self._context.jobs.load(self, read, self._show, title=None)

    def _dismiss(self) -> None:
        self._dismissed = self._fault
        self._show(self._fault)

    def _show(self, fault: str) -> None:
        self._fault = fault
        self.say(fault if fault != self._dismissed and self._reader.may(Right.THIS_STATION) else "")
        self._changed()
