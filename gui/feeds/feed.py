"""One camera, shared by whoever needs it, with a thread that works on its frames."""

import math
import threading
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from attendance.checkin import cameras, webcams
from attendance.checkin.cameras import ListedCamera
from attendance.checkin.punching import Direction
from attendance.site import Site
from gui.feeds.overlay import Overlay
from gui.feeds.preview import PreviewSource
from gui.jobs import Jobs, message_for
from resources.language import tr

if TYPE_CHECKING:
    from attendance.checkin.watching import Camera, Frame

_RETRY_SECONDS = 1
# Starting a task may load an engine, which is too costly to repeat every second.
_RESTART_SECONDS = 10


class Task:
    """Work done on a feed's frames. It is made and used on the feed's thread. This base class does nothing."""

    next_frame = -math.inf
    """It has no use for frames before this time, so they are neither decoded nor shown."""

    def step(self, frame: "Frame") -> Overlay:
        return Overlay()

    def finish(self) -> None:
        """Called when the frames stop, whether for a while or for good."""

    def redirect(self, person: str, direction: Direction) -> None:
        """Checks someone afresh, for a punch in this direction. Unlike the rest, it is called on the GUI thread."""


class Feed(PreviewSource):
    """Keeps a camera open while it is held or borrowed, or all the time if it is listed as always on.

    It does its ``usual`` task, unless it is borrowed. Then it does the latest borrower's instead.
    """

    stepped = Signal(object)
    """Emitted with each ``News`` of the usual task."""
    identified = Signal()
    """Emitted when its webcam has been identified more exactly than the camera list has it."""

    def __init__(
        self, parent: QObject, window: QWidget, site: Site, jobs: Jobs, camera: ListedCamera
    ) -> None:
        super().__init__(parent, jobs)
        self._window, self.site, self.camera = window, site, camera
        self.usual: Callable[[], Task] = Task
        self.problem = ""
        """Why faces are not being recognised, if they are not."""
        self.answered: frozenset[int] = frozenset()
        """The tracks whose people have given their PIN."""
        self.prompts_paused = False
        """Whether the kiosk is busy with someone's PIN, and so would not show a prompt."""
        self._holders: set[int] = set()
        self._loans: dict[int, Callable[[], Task]] = {}
        self._run: _Run | None = None
        self._runs: list[_Run] = []
        self._retired = False

    @property
    def borrowed(self) -> bool:
        return bool(self._loans)

    @property
    def working(self) -> bool:
        return self.state == "running" and not self.problem

    @property
    def advice(self) -> str:
        """What the user should do to make it work, or "" if nothing is wrong."""
        if self.problem:
            return self.problem
        if self.state == "lost" and not (self.camera.sealed or self.camera.is_webcam):
            return tr("Check that the video or folder is still there and can be played.")
        return webcams.advice(self.state, self.camera.place)

    def hold(self, owner: QObject) -> None:
        self._holders.add(id(owner))
        self._start_or_stop()

    def borrow(self, owner: QObject, task: Callable[[], Task] = Task) -> None:
        self._loans.pop(id(owner), None)
        self._loans[id(owner)] = task
        self._start_or_stop()

    def release(self, owner: QObject) -> None:
        """Ends the owner's hold or loan."""
        self._holders.discard(id(owner))
        self._loans.pop(id(owner), None)
        self._start_or_stop()

    def redirect(self, person: str, direction: Direction) -> None:
        if self._run:
            self._run.task.redirect(person, direction)

    def change(self, camera: ListedCamera, usual: Callable[[], Task]) -> None:
        self._stop()
        self.camera, self.usual = camera, usual
        self._start_or_stop()

    def retire(self) -> None:
        self._retired = True
        self._start_or_stop()

    def _start_or_stop(self) -> None:
        """Opens or closes the camera, according to who needs it now."""
        task = next(reversed(self._loans.values()), self.usual)
        if self._retired or not (self.camera.always or self._holders or self._loans):
            self._stop()
        elif self._run:
            self._run.wanted = task
        else:
            self._start(task)
        self.changed.emit()

    def join(self) -> None:
        """Waits for its threads to end. Call it after ``retire``, on any thread."""
        for run in self._runs:
            if run.is_alive():
                run.join()

    def _start(self, task: Callable[[], Task]) -> None:
        self._runs = [run for run in self._runs if run.is_alive()]
        run = self._run = _Run(self, task, list(self._runs))
        self._runs.append(run)
        self.state, self.problem = "connecting", ""
        site, camera = self.site, self.camera

        def begin(source: str) -> None:
            if run is self._run:
                run.source = source
                webcams.ask_permission(source)
                run.start()

        def again() -> None:
            if run is self._run:
                self._stop()
                self._start_or_stop()

        def failed(message: str) -> None:
            # At login, the keyring may not be open yet.
            self.report(run, "lost", message)
            QTimer.singleShot(_RESTART_SECONDS * 1000, self, again)

        self._jobs.run(
            self._window, lambda _: cameras.source_of(site, camera), begin, title=None, failed=failed
        )

    def _stop(self) -> None:
        if self._run:
            self._run.stop()
        self._run, self.state, self.problem, self.overlay = None, "off", "", Overlay()

    def report(self, run: "_Run", state: str | None, problem: str | None = None) -> None:
        """Sets the state and the problem, from any thread. None leaves either unchanged."""

        def show() -> None:
            if run is self._run:
                self.state = state or self.state
                self.problem = self.problem if problem is None else problem
                self.changed.emit()

        self._jobs.soon(show)


class _Run(threading.Thread):
    """The thread that opens the camera, works on its frames and closes it. The GUI never waits for it."""

    def __init__(self, feed: Feed, wanted: Callable[[], Task], earlier: list["_Run"]) -> None:
        super().__init__(name="feed", daemon=True)
        self.source, self.wanted = "", wanted
        self._feed, self._earlier = feed, earlier
        self._halted = threading.Event()
        self._camera: Camera | None = None
        self.task = Task()
        self._made_by: Callable[[], Task] | None = None
        self._fault = ""

    def stop(self) -> None:
        self._halted.set()
        if self._camera:
            self._camera.close(wait=False)

    def run(self) -> None:
        from attendance.checkin.watching import Camera

        # A webcam cannot be opened again until it has been let go.
        while self._earlier:
            self._earlier.pop().join()
        feed = self._feed
        camera = self._camera = Camera(
            self.source, self._present, partial(feed.report, self), feed.identified.emit
        )
        try:
            for frame in () if self._halted.is_set() else camera.frames():
                self._guarded(partial(self._step, frame))
                camera.next_frame = self.task.next_frame
            self._guarded(self.task.finish)
        finally:
            camera.close()

    def _present(self, frame: "Frame") -> None:
        self._feed.present(frame.image)

    def _step(self, frame: "Frame | None") -> None:
        if (wanted := self.wanted) is not self._made_by:
            self._feed.overlay = Overlay()
            self.task.finish()
            self.task, self._made_by = wanted(), wanted
        elif frame:
            self._feed.overlay = self.task.step(frame)
        else:
            self._feed.overlay = Overlay()
            self.task.finish()

    def _guarded(self, work: Callable[[], None]) -> None:
        """Does the work, and reports any error until a frame succeeds again. The picture keeps moving."""
        try:
            work()
        except Exception as error:
            self._feed.overlay = Overlay()
            if repr(error) != self._fault:
                self._fault = repr(error)
                self._feed.report(self, None, message_for(error))
            self._halted.wait(_RETRY_SECONDS if self._made_by is self.wanted else _RESTART_SECONDS)
        else:
            if self._fault:
                self._fault = ""
                self._feed.report(self, None, "")
