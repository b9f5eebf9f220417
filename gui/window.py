"""The one window."""

from collections.abc import Callable

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from attendance.progress import Progress
from attendance.site import Site
from gui import theme
from gui.context import Context
from gui.dialogs import tell
from gui.jobs import Jobs, Work
from gui.shell import Shell
from gui.text import tr


class MainWindow(QMainWindow):
    """Shows at once. ``context`` and ``shell`` are None until ``open_site`` has run, off the GUI thread."""

    def __init__(self, open_site: Callable[[], Site]) -> None:
        super().__init__()
        self.setWindowTitle("Rollbook")
        self.resize(1280, 720)
        self.jobs = Jobs(self)
        self.context: Context | None = None
        self.shell: Shell | None = None
        self._open_site = open_site
        self._open()

    def _open(self) -> None:
        def work(_: Progress) -> tuple[Site, str]:
            site = self._open_site()
            return site, theme.CHOICE.get(site)

        self.jobs.run(self, work, lambda found: self._opened(*found))

    def _opened(self, site: Site, look: str) -> None:
        theme.apply(look)
        self.context = Context(self, site)
        self.context.reopen_wanted.connect(self._reopen)
        self.shell = Shell(self.context)
        self.setCentralWidget(self.shell)

    def _reopen(self, work: Work[object]) -> None:
        old, self.context, self.shell = self.context, None, None
        self.setCentralWidget(QWidget())
        if old:
            old.stop()

        def perform(progress: Progress) -> None:
            if old:
                old.close()
            work(progress)

        self.jobs.run(
            self, perform, ended=self._open, failed=lambda why: tell(self, tr("That did not work"), why)
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        self.jobs.close()
        if self.context:
            self.context.stop()
            self.context.close()
