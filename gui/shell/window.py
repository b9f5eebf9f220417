"""The main window. It opens the data folder, and then shows first run, the demo or the everyday screens."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QStackedWidget, QWidget

from attendance.access import accounts
from attendance.checkin import cameras
from attendance.demo.site import DemoSite
from attendance.progress import Progress
from attendance.site import Site
from attendance.stations import syncing
from gui import theme
from gui.access import Access
from gui.context import Context
from gui.jobs import Jobs, Work
from gui.setup.recovery_code import show_recovery_code
from gui.setup.restore import offer_restore
from gui.shell.screen_switcher import ScreenSwitcher
from gui.shell.sidebar import Sidebar
from gui.widgets import toasts
from gui.widgets.basic import EmptyState, button
from gui.widgets.dialogs import tell
from resources.language import tr


@dataclass(frozen=True)
class _Opened:
    site: Site
    look: str
    set_up: bool
    role: str
    """Empty on a computer with no server."""
    is_ready: bool
    cameras: list[cameras.ListedCamera]


class MainWindow(QMainWindow):
    """Shows at once. ``context`` is None until the folder has been opened, and ``desk`` until it has a password.

    It starts locked: a test or a benchmark calls ``desk.unlock``, and in the end ``shut_down``.
    """

    def __init__(
        self,
        folder: Path,
        open_site: Callable[[Path], Site] = Site,
        *,
        demo: bool = False,
        kiosk: bool = False,
    ) -> None:
        super().__init__()
        self.setWindowTitle("Rollbook")
        self.resize(self.screen().availableSize().boundedTo(QSize(1320, 820)) - QSize(16, 48))
        self.jobs = Jobs(self)
        self.context: Context | None = None
        self.desk: ScreenSwitcher | None = None
        self._folder, self._open_site, self._kiosk = folder, open_site, kiosk
        self._site: Site | None = None
        self._demo: DemoSite | None = None
        """The made-up site that is shown in place of the data folder, if any."""
        self._may_close = False
        self._screens = QStackedWidget()
        self._screens.addWidget(QWidget())
        self.setCentralWidget(self._screens)
        if demo:
            self._start_demo()
        else:
            self._open()

    @property
    def shell(self) -> Sidebar | None:
        return self.desk.shell if self.desk else None

    def allow_closing(self) -> None:
        """Lets the window close even from the kiosk, which must not hold up the computer's shutdown."""
        self._may_close = True

    def shut_down(self) -> None:
        """Closes it even if the kiosk is showing."""
        self.allow_closing()
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.desk and self.desk.guarded and not (self._may_close or self._demo):
            event.ignore()
            self.desk.lock()
            return
        # A stream, or a server that does not answer, can take seconds to let go.
        self.hide()
        self.jobs.stop()
        if self.context:
            self.context.stop()
            self.context.close()
        self.jobs.close()
        for site in filter(None, (self._site, self._demo)):
            site.close()

    def _show(self, screen: QWidget) -> None:
        self._screens.addWidget(screen)
        self._screens.setCurrentWidget(screen)

    def _discard(self, screen: QWidget) -> None:
        self._screens.removeWidget(screen)
        screen.deleteLater()

    def _discard_all(self) -> None:
        while screen := self._screens.widget(1):
            self._discard(screen)

    def _open(self) -> None:
        def read(_: Progress) -> _Opened:
            site = self._site = self._demo or self._open_site(self._folder)
            try:
                role = station.role if (station := site.station) else ""
                # In this order, so that a fetch by another program cannot fall between them unnoticed.
                is_ready, set_up = syncing.is_ready(site), accounts.has_password(site)
                return _Opened(site, theme.CHOICE.get(site), set_up, role, is_ready, cameras.listing(site))
            except Exception:
                site.close()
                raise

        self.jobs.run(self, read, self._opened, title=tr("Opening the data…"), failed=self._cannot_open)

    def _opened(self, found: _Opened) -> None:
        theme.apply(found.look)
        context = self.context = Context(self, Access(found.site))
        context.reopen_wanted.connect(self._reopen)
        context.cameras.use(found.cameras)
        if self._demo:
            self._show_demo(context, self._demo)
        elif found.set_up:
            self._show_screens(context)
        elif not found.is_ready:
            self._show_fetching(context)
        elif found.role == "door":
            self._ask_for_door_password(context)
        elif found.role:
            self._ask_for_owner(context)
        else:
            self._show_first_run(context)

    def _open_afresh(self) -> None:
        self._reopen(lambda _: None)

    def _show_fetching(self, context: Context) -> None:
        from gui.setup.new_station import Fetching

        screen = Fetching(context)
        screen.finished.connect(self._open_afresh)
        self._show(screen)
        context.sync.look()

    def _ask_for_owner(self, context: Context) -> None:
        from gui.setup.new_station import FirstOwner

        def made(access: Access, code: str) -> None:
            # The kiosk would hide the only showing of the code.
            self._kiosk = False
            self._discard(screen)
            self._show_screens(context, access, code)

        screen = FirstOwner(context)
        screen.made.connect(made)
        screen.finished.connect(self._open_afresh)
        self._show(screen)

    def _ask_for_door_password(self, context: Context) -> None:
        from gui.setup.new_station import DoorCamera, DoorPassword

        def open_kiosk(last: QWidget) -> None:
            self._kiosk = True
            self._discard(last)
            self._show_screens(context)
            context.changed.emit()

        def choose_camera() -> None:
            self._discard(screen)
            camera = DoorCamera(context)
            camera.finished.connect(partial(open_kiosk, camera))
            self._show(camera)

        def show_code(code: str) -> None:
            shown = show_recovery_code(self, context.jobs, code, tr("This door's recovery code"))
            # A door may have been given its camera by command.
            shown.finished.connect(lambda: open_kiosk(screen) if context.cameras.feeds else choose_camera())

        screen = DoorPassword(context)
        screen.made.connect(show_code)
        self._show(screen)

    def _show_first_run(self, context: Context) -> None:
        from gui.setup.first_run import FirstRun

        def finished(enrol: bool) -> None:
            self._kiosk &= not enrol
            self._discard(first_run)
            self._show_screens(context, first_run.owner)
            context.changed.emit()
            if enrol:
                context.go("live")
                context.enrol()

        def joined() -> None:
            self._discard(first_run)
            self._show_fetching(context)

        first_run = FirstRun(context)
        first_run.joined.connect(joined)
        first_run.demo_wanted.connect(self._start_demo)
        first_run.finished.connect(finished)
        self._show(first_run)

    def _show_screens(self, context: Context, access: Access | None = None, code: str = "") -> None:
        self.desk = ScreenSwitcher(context)
        self._show(self.desk)
        if self._kiosk:
            self._kiosk = False
            self.desk.open_kiosk()
        elif access:
            self.desk.unlock(access, code)

    def _start_demo(self, kind: str = "workplace") -> None:
        def build(progress: Progress) -> None:
            from attendance.demo import organisation

            self._demo = organisation.build(kind, progress)

        title = tr("Making up a school…") if kind == "school" else tr("Making up a workplace…")
        self._reopen(build, title)
        text = tr("Its people are enrolled from sample photos, and given six weeks of attendance.")
        self._show(EmptyState("play", title, text))

    def _show_demo(self, context: Context, site: DemoSite) -> None:
        from gui.shell.demo import DemoScreen

        self.desk = ScreenSwitcher(context, fills_screen=False)
        screen = DemoScreen(context, site, self.desk)
        screen.other_wanted.connect(self._start_demo)
        screen.left.connect(self._open_afresh)
        self._show(screen)

    def _cannot_open(self, message: str) -> None:
        text = f"{message}\n\n" + tr("The data folder is {path}").format(path=self._folder)
        again = button(tr("Try again"), self._open_afresh, icon="refresh")
        restore = button(
            tr("Restore a backup…"), partial(offer_restore, self, self.jobs, self._folder, self._reopen)
        )
        self._show(EmptyState("warning", tr("Rollbook cannot open its data"), text, again, restore))

    def _reopen(self, work: Work[object], title: str = "") -> None:
        """Closes the site and every screen, does the work, and opens the data folder or the demo that it made."""
        old = self.context
        self.context = self.desk = self._demo = None
        if old:
            old.stop()
        for dialog in self.findChildren(QDialog):
            dialog.hide()
            dialog.deleteLater()
        for toast in toasts.showing(self):
            toast.dismiss()
        self._discard_all()

        def perform(progress: Progress) -> object:
            if old:
                old.close()
            return work(progress)

        def ended() -> None:
            if old:
                old.deleteLater()
            self._discard_all()
            self._open()

        def done(said: object) -> None:
            if isinstance(said, str):
                tell(self, tr("Done"), said)

        self.jobs.run(self, perform, done, title=title, ended=ended)
