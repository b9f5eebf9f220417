"""Every open camera, and the pictures of sightings that wait for review."""

import threading
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from attendance.checkin import cameras, review
from attendance.checkin.cameras import ListedCamera
from gui.cameras.attendance_task import Recording
from gui.cameras.feed import Feed, Task
from gui.jobs import message_for

if TYPE_CHECKING:
    from attendance.faces.gallery_updater import Keeper
    from gui.context import Context

MOST_CROPS = 200


class Cameras(QObject):
    listed = Signal()
    """``feeds`` has changed."""
    troubled = Signal(str)
    """The gallery could not be brought up to date."""

    def __init__(self, context: "Context") -> None:
        super().__init__(context)
        self.feeds: list[Feed] = []
        """One for each listed camera, the kiosk's first."""
        self.crops: dict[str, QImage] = {}
        """By sighting's UUID. Only ever in memory."""
        self.enrolling: set[str] = set()
        """Whoever is in the wizard, by UUID. The head turns that it asks for must not punch them elsewhere."""
        self._context = context
        self._made: list[Feed] = []
        self._keeper: Keeper | None = None
        self._starting = threading.Lock()
        context.changed.connect(self.reload)
        context.changed.connect(self._forget_reviewed)
        context.recorded.connect(self._forget_reviewed)

    @property
    def at_kiosk(self) -> Feed | None:
        return next(iter(self.feeds), None)

    @property
    def at_desk(self) -> Feed | None:
        """The one most likely to face whoever is at this computer."""
        return next((feed for feed in self.feeds if not feed.camera.sealed), None)

    def reload(self) -> None:
        context = self._context
        context.jobs.load(
            context.window, lambda _: cameras.listing(context.site), self.use, key="cameras", title=None
        )

    def pin_webcams(self) -> None:
        """Stores what the listed webcams are. If that fails, they go on as they are listed."""
        context = self._context
        context.jobs.run(
            context.window,
            lambda _: cameras.pin_webcams(context.site),
            lambda _: self.reload(),
            title=None,
            failed=lambda _: None,
        )

    def use(self, cameras: list[ListedCamera]) -> None:
        if cameras == [feed.camera for feed in self.feeds]:
            return
        old = {feed.camera.uuid: feed for feed in self.feeds}
        self.feeds = [
            old.pop(camera.uuid) if camera.uuid in old else self._feed(camera) for camera in cameras
        ]
        for feed in old.values():
            feed.retire()
        for feed, camera in zip(self.feeds, cameras, strict=True):
            if feed.usual is Task or feed.camera != camera:
                feed.change(
                    camera,
                    partial(Recording, self._context, feed, camera.post, camera.turn, feed.stepped.emit),
                )
        self.listed.emit()

    def trial(self, camera: ListedCamera) -> Feed:
        """For looking through a camera that is not saved yet. One that is open already is shared."""
        same = (
            feed
            for feed in self.feeds
            if (feed.camera.place, feed.camera.sealed) == (camera.place, camera.sealed)
        )
        return next(same, None) or self._feed(replace(camera, always=False))

    def keep_gallery(self) -> None:
        """Off the GUI thread: from now on, the gallery follows enrolments and newly installed models."""
        from attendance.faces.gallery_updater import Keeper

        def complain(error: Exception) -> None:
            self._context.jobs.soon(partial(self.troubled.emit, message_for(error)))

        with self._starting:
            self._keeper = self._keeper or Keeper(self._context.gallery, complain)

    def keep_crops(self, crops: dict[str, QImage]) -> None:
        if crops:
            self.crops = dict(list((self.crops | crops).items())[-MOST_CROPS:])

    def stop(self) -> None:
        self.crops = {}
        for feed in self._made:
            feed.retire()

    def close(self) -> None:
        """After ``stop``, and after the jobs have ended."""
        for feed in self._made:
            feed.join()
        if self._keeper:
            self._keeper.close()

    def _feed(self, camera: ListedCamera) -> Feed:
        self._made.append(Feed(self, self._context, camera))
        self._made[-1].identified.connect(self.pin_webcams)
        return self._made[-1]

    def _forget_reviewed(self) -> None:
        context, held = self._context, set(self.crops)

        def forget(waiting: set[str]) -> None:
            for uuid in held - waiting:
                self.crops.pop(uuid, None)

        if held:
            context.jobs.load(
                context.window,
                lambda _: {sighting.uuid for sighting, _ in review.waiting(context.site)},
                forget,
                key="crops",
                title=None,
            )
