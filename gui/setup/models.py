"""Installing the better engine's models."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from attendance.faces import models
from attendance.progress import Progress
from gui.context import Context
from gui.widgets import dialogs
from gui.widgets.basic import Kind, button, row
from resources.language import tr


class InstallButtons(QWidget):
    def __init__(
        self,
        context: Context,
        done: Callable[[], object],
        failed: Callable[[str], object] | None = None,
        kind: Kind = "",
    ) -> None:
        super().__init__()
        self._context, self._done, self._failed = context, done, failed
        self.download = button(tr("Download the models"), self._install, icon="download", kind=kind)
        self.setLayout(row(button(tr("From a folder…"), self._from_folder, icon="folder"), self.download))

    def _from_folder(self) -> None:
        if folder := dialogs.folder_to_open(self, tr("Choose the folder with the two model files")):
            self._install(folder)

    def _install(self, source: Path | None = None) -> None:
        context = self._context

        def install(progress: Progress) -> None:
            models.install(context.site, source, progress)
            context.cameras.keep_gallery()

        def done(_: None) -> None:
            context.changed.emit()
            self._done()

        self.setEnabled(False)
        context.jobs.run(
            self,
            install,
            done,
            title=tr("Installing the models…"),
            failed=self._failed,
            ended=lambda: self.setEnabled(True),
        )
