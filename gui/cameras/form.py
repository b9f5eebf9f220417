"""The form for adding or changing a camera, with a preview."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from attendance import settings
from attendance.checkin import cameras, webcams
from attendance.checkin.cameras import ListedCamera
from attendance.classes import rooms, school_hours
from attendance.site import Site
from gui.context import Context
from gui.feeds.feed import Feed
from gui.feeds.preview import Preview
from gui.forms import FormDialog
from gui.jobs import Work
from gui.widgets import dialogs
from gui.widgets.basic import Banner, button, column, field, holder, label, row, timer
from gui.widgets.fields import Choice, check_box
from resources.language import tr

DIRECTIONS: dict[Any, str] = {
    "unspecified": tr("Entry and exit"),
    "in": tr("Entry only"),
    "out": tr("Exit only"),
}
_STREAM, _FILE = "stream", "file"
# What follows a colon that starts no port, or any of these marks, may be a password.
_MAY_HOLD_PASSWORD = re.compile(r"[@?=;]|://.*:\d*[^\d/]")


def school_rooms(site: Site) -> list[str] | None:
    """Returns the timetable's rooms, or None at a workplace."""
    return rooms.listing(site) if settings.KIND.get(site) == "school" else None


def room_options(known: list[str], chosen: str) -> dict[str, str]:
    """The rooms that a door can be given. The one that it has stays, even if the timetable has dropped it."""
    none = tr("The gate, or no room") if known else tr("The gate (the timetable has no rooms yet)")
    return {"": none} | {room: room for room in (*known, chosen) if room}


class CameraForm(QWidget):
    def __init__(self, context: Context, camera: ListedCamera | None = None) -> None:
        super().__init__()
        self._context, self._camera = context, camera or ListedCamera()
        self._feed: Feed | None = None
        self._preview, self._advice = Preview(), Banner(tone="warning")
        self._preview.setMinimumSize(300, 200)
        form = self._form = dialogs.Form()
        first_name = "" if context.cameras.feeds else context.sync.state.name or tr("Front door")
        self._name = form.add(tr("Name"), QLineEdit(self._camera.name or first_name))
        self._device = form.add(tr("Camera"), QComboBox())
        self._device.setPlaceholderText(tr("Looking for webcams…"))
        self._device.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        kept = tr("{address} (unchanged)").format(address=self._camera.place)
        self._address = form.add(tr("Address"), field("", hint=kept if self._camera.sealed else "rtsp://"))
        self._user = form.add(tr("User name"), QLineEdit())
        self._password = form.add(tr("Password"), field("", secret=True))
        is_file = not (self._camera.sealed or self._camera.is_webcam)
        self._path = field(tr("Video or folder"), self._camera.place if is_file else "")
        video = button(tr("Choose a video…"), self._choose_video, icon="file", bare=True)
        folder = button(tr("Choose a folder…"), self._choose_folder, icon="folder", bare=True)
        self._path_row = holder(row(self._path, video, folder))
        form.addRow(label(tr("Video")), self._path_row)
        self._direction = form.add(tr("Used for"), Choice("", DIRECTIONS).choose(self._camera.direction))
        self._room = form.add(tr("Room"), Choice("", room_options([], self._camera.room), self._room_chosen))
        self._room.choose(self._camera.room)
        form.setRowVisible(self._room, False)
        self._turn = check_box(tr("Ask for a head turn"), self._camera.turn)
        self._always = check_box(tr("Record whenever Rollbook is open"), self._camera.always)
        notes = (
            tr("It stops a photo from being held up. Turn it off only where someone supervises."),
            tr("Otherwise it records only in Live and the kiosk."),
        )
        options = column(spacing=0)
        for box, note in zip((self._turn, self._always), notes, strict=True):
            box.setAccessibleDescription(note)
            words = label(note, "muted", wrap=True)
            words.setContentsMargins(31, 0, 0, 6)
            options.addWidget(box)
            options.addWidget(words)
        self._connect = button(tr("Try it"), self._try_camera, icon="play")
        picture = column(self._preview, self._advice, self._connect)
        layout = row(column(form, options, None), picture, spacing=24)
        layout.setStretch(0, 6)
        layout.setStretch(1, 5)
        self.setLayout(layout)
        self._preview.changed.connect(self._advise)
        self._address.textChanged.connect(self._hide_password)
        self._device.currentIndexChanged.connect(self._device_chosen)
        self._show_fields()
        self._webcams: dict[str, str] | None = None
        # So that a webcam that is plugged in now appears.
        self._relist = timer(self, 2000, self._look_for_webcams, once=True)
        self._look_for_webcams()
        self._load_rooms(is_new=camera is None)

    def _load_rooms(self, *, is_new: bool) -> None:
        site = self._context.site

        def show(found: tuple[list[str] | None, bool]) -> None:
            known, has_gate = found
            self._room.offer(room_options(known or [], self._camera.room))
            self._form.setRowVisible(self._room, known is not None or bool(self._camera.room))
            if is_new:
                # A lecturer's laptop should not film between roll calls.
                self._always.setChecked(known is None or has_gate)

        self._context.jobs.load(self, lambda _: (school_rooms(site), bool(school_hours.current(site))), show)

    def _room_chosen(self) -> None:
        if self._room.value:
            self._always.setChecked(True)

    def read(self) -> Work[ListedCamera] | str:
        """Returns the work that saves the camera, or a message that says what is missing."""
        if self._device.currentIndex() < 0:
            return tr("Choose a camera.")
        site, described = self._context.site, self._read_fields()
        return lambda _: cameras.save(site, described())

    def showEvent(self, event: QShowEvent) -> None:
        self._relist.start()
        self._device_chosen()

    def hideEvent(self, event: QHideEvent) -> None:
        self._relist.stop()
        self._show_feed(None)

    def _look_for_webcams(self) -> None:
        site, camera = self._context.site, self._camera
        self._context.jobs.load(
            self,
            lambda _: cameras.free_webcams(site, camera),
            self._list,
            key="devices",
            title=None,
            failed=lambda _: self._list({}),
        )

    def _list(self, free: dict[str, str]) -> None:
        if self.isVisible():
            self._relist.start()
        if free == self._webcams:
            return
        self._webcams, camera, before = free, self._camera, self._device.currentData()
        own = _STREAM if camera.sealed else camera.place if camera.is_webcam else camera.place and _FILE
        chosen = before or own or next(iter(free), "")
        # What was chosen stays chosen, so that no other webcam takes its place unnoticed.
        absent = {
            source: tr("{name} (as chosen earlier)").format(name=webcams.name_in(source))
            for source in (own, chosen)
            if webcams.is_webcam(source) and source not in free
        }
        others = {_STREAM: tr("Network camera"), _FILE: tr("Video file or folder")}
        self._device.setPlaceholderText(tr("Choose a camera") if free else tr("No webcam was found"))
        with QSignalBlocker(self._device):
            self._device.clear()
            for source, name in (free | absent | others).items():
                self._device.addItem(name, source)
            self._device.setCurrentIndex(self._device.findData(chosen))
        if chosen != (before or ""):
            self._device_chosen()

    def _show_fields(self) -> None:
        kind = self._device.currentData()
        for widget in (self._address, self._user, self._password):
            self._form.setRowVisible(widget, kind == _STREAM)
        self._form.setRowVisible(self._path_row, kind == _FILE)
        self._connect.setVisible(kind in (_STREAM, _FILE))

    def _device_chosen(self) -> None:
        self._show_fields()
        self._show_feed(None)
        kind = self._device.currentData()
        if self.isVisible() and {_STREAM: self._camera.sealed, _FILE: self._path.text()}.get(kind, kind):
            self._try_camera()

    def _hide_password(self, address: str) -> None:
        secret = _MAY_HOLD_PASSWORD.search(address)
        self._address.setEchoMode(QLineEdit.EchoMode.Password if secret else QLineEdit.EchoMode.Normal)

    def _read_fields(self) -> Callable[[], ListedCamera]:
        """Reads the fields, and returns a function that makes the camera from them. Call that in a job."""
        site, kind, path = self._context.site, self._device.currentData(), self._path.text().strip()
        login = self._address.text(), self._user.text().strip(), self._password.text()
        camera = replace(
            self._camera,
            name=self._name.text(),
            direction=self._direction.value,
            room=self._room.value,
            turn=self._turn.isChecked(),
            always=self._always.isChecked(),
        )

        def describe() -> ListedCamera:
            if kind != _STREAM:
                return cameras.pointed_at(site, camera, path if kind == _FILE else kind)
            if camera.sealed and not any(login):
                return camera
            return cameras.pointed_at(site, camera, cameras.stream_address(*login))

        return describe

    def _try_camera(self) -> None:
        described = self._read_fields()

        def show(camera: ListedCamera) -> None:
            if self.isVisible():
                self._show_feed(self._context.cameras.trial(camera))

        self._context.jobs.load(self, lambda _: described(), show, key="look", failed=self._advice.say)

    def _show_feed(self, feed: Feed | None) -> None:
        if self._feed:
            self._feed.release(self)
        self._feed = feed
        self._preview.show_source(feed)
        if feed:
            feed.hold(self)
        self._advise()

    def _advise(self) -> None:
        self._advice.say(self._feed.advice if self._feed else "")

    def _choose_video(self) -> None:
        kinds = tr("Videos") + " (*.mp4 *.avi *.mov *.mkv *.mpg *.webm);;" + tr("All files") + " (*)"
        self._use_path(dialogs.file_to_open(self, tr("Choose a video"), kinds))

    def _choose_folder(self) -> None:
        self._use_path(dialogs.folder_to_open(self, tr("Choose a folder of pictures")))

    def _use_path(self, path: object) -> None:
        if path:
            self._path.setText(str(path))
            self._try_camera()


def edit_camera(owner: QWidget, context: Context, camera: ListedCamera | None = None) -> None:
    title = tr("Edit camera") if camera else tr("Add a camera")
    dialog = FormDialog(owner, context.jobs, title, width=860)
    form = CameraForm(context, camera)
    dialog.body.addWidget(form)
    dialog.submit(form.read, lambda _: context.changed.emit())
