"""Every open camera, and the pictures of sightings that wait for review."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from attendance.checkin import cameras, punching, review
from attendance.checkin.cameras import ListedCamera
from attendance.checkin.punching import Post, Sighting
from attendance.people.roster import Person
from attendance.site import Site
from gui.feeds.attendance_task import AttendanceTask, News
from gui.feeds.feed import Feed, Task
from gui.jobs import Jobs, message_for

if TYPE_CHECKING:
    from attendance.faces.gallery import Gallery
    from attendance.faces.gallery_updater import GalleryUpdater

MOST_CROPS = 200
_KEYPAD = "Keypad"


class CameraHub(QObject):
    listed = Signal()
    """``feeds`` has changed."""
    recorded = Signal()
    """A camera made a punch or a sighting."""
    troubled = Signal(str)
    """The gallery could not be brought up to date."""

    def __init__(
        self, parent: QObject, window: QWidget, site: Site, jobs: Jobs, gallery: Callable[[], "Gallery"]
    ) -> None:
        super().__init__(parent)
        self.feeds: list[Feed] = []
        """One for each listed camera, the kiosk's first."""
        self.crops: dict[str, QImage] = {}
        """The faces of waiting sightings, by the sighting's UUID. They are never saved."""
        self.enrolling: set[str] = set()
        """The UUIDs of people being enrolled, whom other cameras must not punch as they turn their heads."""
        self.roll_calls: dict[int, str] = {}
        """The UUID of each meeting whose roll a camera is taking, by the ``id`` of whatever began it."""
        self._keypad_room = ""
        self._window, self._site, self._jobs, self._gallery = window, site, jobs, gallery
        self._made: list[Feed] = []
        self._updater: GalleryUpdater | None = None
        self._starting = threading.Lock()

    @property
    def at_kiosk(self) -> Feed | None:
        return next(iter(self.feeds), None)

    @property
    def at_desk(self) -> Feed | None:
        """The feed most likely to face whoever is at this computer."""
        return next((feed for feed in self.feeds if not feed.camera.sealed), None)

    @property
    def keypad_post(self) -> Post:
        """Where a PIN is typed: beside the kiosk's camera, if there is one, and at any roll call."""
        beside = self.at_kiosk.camera.post if self.at_kiosk else Post(_KEYPAD, room=self._keypad_room)
        return replace(beside, name=_KEYPAD, meeting=next(reversed(self.roll_calls.values()), None))

    def note_kiosk_open(self) -> None:
        """Records that the kiosk's keypad works, unless its camera has failed. Call it at least once a minute."""
        site, post = self._site, self.keypad_post
        if not self.at_kiosk or self.at_kiosk.working:
            self._jobs.run(
                self._window,
                lambda _: punching.beat(site, post, site.now(), "keypad"),
                title=None,
                failed=lambda _: None,
            )

    def reload(self) -> None:
        def read(_: object) -> tuple[list[ListedCamera], str]:
            return cameras.listing(self._site), cameras.KEYPAD_ROOM.get(self._site)

        def use(found: tuple[list[ListedCamera], str]) -> None:
            listed, self._keypad_room = found
            self.use(listed)

        self._jobs.load(self._window, read, use, key="cameras", title=None)

    def _pin_webcams(self) -> None:
        """Saves which device each listed webcam is. If that fails, they go on working as listed."""
        self._jobs.run(
            self._window,
            lambda _: cameras.pin_webcams(self._site),
            lambda _: self.reload(),
            title=None,
            failed=lambda _: None,
        )

    def use(self, cameras: list[ListedCamera]) -> None:
        if cameras == [feed.camera for feed in self.feeds]:
            return
        old = {feed.camera.uuid: feed for feed in self.feeds}
        self.feeds = [old.pop(one.uuid) if one.uuid in old else self._feed(one) for one in cameras]
        for feed in old.values():
            feed.retire()
        for feed, camera in zip(self.feeds, cameras, strict=True):
            if feed.usual is Task or feed.camera != camera:
                feed.change(camera, partial(self.attend, feed, camera.post, camera.turn, feed.stepped.emit))
        self.listed.emit()

    def attend(self, feed: Feed, post: Post, turn: bool, tell: Callable[[News], None]) -> Task:
        """Makes the task that records attendance. Call it on the feed's thread; ``tell`` runs on the GUI's."""
        from attendance.checkin.watching import Watcher

        def deliver(news: News) -> None:
            self.keep_crops(news.crops)
            if news.crops or any(receipt.new for receipt in news.step.receipts):
                self.recorded.emit()
            tell(news)

        watcher = Watcher(self._site, self._gallery(), post, turn=turn, enrolling=self.enrolling)
        self.keep_gallery()
        return AttendanceTask(feed, watcher, post, lambda news: self._jobs.soon(partial(deliver, news)))

    def trial(self, camera: ListedCamera) -> Feed:
        """Returns a feed for trying a camera that is not saved yet. If it is listed already, its feed is shared."""
        source = camera.place, camera.sealed
        same = (feed for feed in self.feeds if (feed.camera.place, feed.camera.sealed) == source)
        return next(same, None) or self._feed(replace(camera, always=False))

    def keep_gallery(self) -> None:
        """Starts keeping the gallery up to date with enrolments and new models. Call it off the GUI thread."""
        from attendance.faces.gallery_updater import GalleryUpdater

        def complain(error: Exception) -> None:
            self._jobs.soon(partial(self.troubled.emit, message_for(error)))

        with self._starting:
            self._updater = self._updater or GalleryUpdater(self._gallery(), complain)

    def keep_crops(self, crops: dict[str, QImage]) -> None:
        if crops:
            self.crops = dict(list((self.crops | crops).items())[-MOST_CROPS:])

    def stop(self) -> None:
        self.crops = {}
        for feed in self._made:
            feed.retire()

    def close(self) -> None:
        """Waits for the cameras' threads. Call it after ``stop``, once the jobs have ended."""
        for feed in self._made:
            feed.join()
        if self._updater:
            self._updater.close()

    def _feed(self, camera: ListedCamera) -> Feed:
        self._made.append(Feed(self, self._window, self._site, self._jobs, camera))
        self._made[-1].identified.connect(self._pin_webcams)
        return self._made[-1]

    def forget_reviewed(self) -> None:
        """Drops the pictures of sightings that no longer wait for review."""
        held = set(self.crops)

        def forget(waiting: list[tuple[Sighting, Person]]) -> None:
            for uuid in held - {sighting.uuid for sighting, _ in waiting}:
                self.crops.pop(uuid, None)

        if held:
            self._jobs.load(
                self._window, lambda _: review.waiting(self._site), forget, key="crops", title=None
            )
