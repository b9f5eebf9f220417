"""What all pages share: the site, the jobs, the cameras and the signals between them."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from attendance.people.roster import Person
from attendance.site import Site
from gui import theme
from gui.feeds.hub import CameraHub
from gui.jobs import Jobs, Work
from gui.theme import Tone
from gui.widgets.toasts import toast

if TYPE_CHECKING:
    from attendance.faces.gallery import Gallery


class Context(QObject):
    """Serves the pages of one open data folder. A job may use only ``site`` and ``gallery``."""

    changed = Signal()
    """Emit it after any write. The page that is showing then refreshes, and so does the sidebar."""
    recorded = Signal()
    """A camera or keypad made a punch or a sighting. Pages refresh for this too, a few times a second at most."""
    page_wanted = Signal(str, object)
    kiosk_wanted = Signal()
    """Emit it to open the kiosk."""
    enrolment_wanted = Signal(object)
    reopen_wanted = Signal(object)

    def __init__(self, window: QWidget, site: Site) -> None:
        super().__init__(window)
        self.window, self.site, self.jobs = window, site, Jobs(self)
        self._gallery: Gallery | None = None
        self._making = threading.Lock()
        self.cameras = CameraHub(self, window, site, self.jobs, lambda: self.gallery)
        self.cameras.recorded.connect(self.recorded)
        self.changed.connect(self.cameras.reload)
        self.changed.connect(self.cameras.forget_reviewed)
        self.recorded.connect(self.cameras.forget_reviewed)

    @property
    def gallery(self) -> "Gallery":
        """The site's gallery. Use it only inside a job, since the first use loads OpenCV."""
        from attendance.faces.gallery import Gallery

        with self._making:
            self._gallery = self._gallery or Gallery(self.site)
            return self._gallery

    def go(self, key: str, argument: object = None) -> None:
        """Shows a page of ``gui.shell.pages.PAGES``, and hands the argument to its ``arrive``."""
        self.page_wanted.emit(key, argument)

    def toast(self, text: str, tone: Tone = "success") -> None:
        toast(self.window, text, tone)

    def enrol(self, people: Sequence[Person] = ()) -> None:
        """Opens the enrolment wizard for these people in turn or, with none, for someone to be picked or added."""
        self.enrolment_wanted.emit(people)

    def choose_theme(self, choice: str) -> None:
        """Applies and saves the theme: "system", "light" or "dark"."""
        theme.apply(choice)
        self.jobs.run(self.window, lambda _: theme.CHOICE.set(self.site, choice))

    def reopen(self, work: Work[object]) -> None:
        """Stops the cameras and jobs, closes the site, does the work (such as a restore) and opens it again.

        This context and every page are gone afterwards. A string that the work returns is shown, as is a failure.
        """
        self.reopen_wanted.emit(work)

    def stop(self) -> None:
        """Tells the jobs and cameras to stop. Call it on the GUI thread, before ``close``."""
        self.jobs.stop()
        self.cameras.stop()

    def close(self) -> None:
        """Waits for every thread that uses the site, and closes it. Any thread may call it."""
        self.jobs.close()
        self.cameras.close()
        self.site.close()
