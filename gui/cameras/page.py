"""The list of cameras, and how the kiosk behaves."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath

from PySide6.QtWidgets import QCheckBox

from attendance.checkin import cameras, webcams
from attendance.checkin.cameras import ListedCamera
from attendance.demo.site import DemoSite
from attendance.maintenance import autostart
from gui.cameras.form import DIRECTIONS, edit_camera, room_options, school_rooms
from gui.context import Context
from gui.feeds.feed import Feed
from gui.feeds.preview import STATES, Preview
from gui.kiosk.greeting import SOUND
from gui.page import Page
from gui.text import isolated
from gui.widgets import dialogs
from gui.widgets.basic import Card, EmptyState, Glyph, button, clear, column, holder, label, row, scrolling
from gui.widgets.fields import Choice
from gui.widgets.words import with_name
from resources.language import tr


def _describe(camera: ListedCamera) -> str:
    place = camera.place if camera.sealed else PurePath(camera.place).name
    if camera.is_webcam:
        place = webcams.name_in(camera.place)
    turn = tr("Head turn") if camera.turn else tr("Supervised, no head turn")
    when = tr("Always records") if camera.always else tr("Records in Live and the kiosk")
    room = camera.room and with_name(tr("Marks classes in {name}"), camera.room)
    return " · ".join(filter(None, (room, DIRECTIONS[camera.direction], turn, when, isolated(place))))


class _CameraCard(Card):
    def __init__(self, page: "CamerasPage", feed: Feed) -> None:
        self._feed, camera = feed, feed.camera
        preview = Preview(mirrored=False)
        preview.setFixedSize(192, 112)
        preview.show_source(feed)
        self._glyph, self._state = Glyph("camera", 18), label(wrap=True)
        name, details = label(camera.name, "heading", wrap=True), label(_describe(camera), "muted", wrap=True)
        words = column(None, name, details, row(self._glyph, self._state), None, spacing=4)
        if feed is page.context.cameras.at_kiosk:
            kiosk = row(Glyph("kiosk", 18), label(tr("In the kiosk"), "muted"))
        else:
            show = partial(page.change_camera, cameras.show_in_kiosk, camera)
            kiosk = row(button(tr("Show in the kiosk"), show, kind="quiet"))
        edit = button(tr("Edit"), partial(edit_camera, page, page.context, camera), icon="edit")
        remove = button(tr("Remove"), partial(page.remove, camera), icon="delete", kind="danger", bare=True)
        for control in (edit, remove):
            control.setAccessibleDescription(camera.name)
        super().__init__(row(preview, words, kiosk, row(edit, remove), spacing=18, grow=words), margin=14)
        feed.changed.connect(self._show_state)
        self._show_state()

    def _show_state(self) -> None:
        feed = self._feed
        trouble = feed.advice
        tone = "warning" if trouble else "success" if feed.state == "running" else "info"
        self._glyph.change(tone, tone)
        state = STATES[feed.state]
        if feed.state == "running" and feed.borrowed:
            state = tr("In use for enrolment or roll call")
        self._state.setText(feed.problem or f"{state} {trouble}".strip())


class CamerasPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, tr("Cameras"), tr("A camera that drops out reconnects by itself."))
        add = partial(edit_camera, self, context)
        self.header.add(button(tr("Add a camera"), add, icon="add", kind="primary"))
        self._cards = column()
        self._list = scrolling(column(self._cards, None))
        self._empty = EmptyState(
            "camera",
            tr("No cameras yet"),
            tr("Add a webcam or a network camera. Until then, people can use their ID and PIN at the kiosk."),
            button(tr("Add a camera"), add, icon="add"),
        )
        self._sound = QCheckBox(tr("Play a sound when someone is recorded"))
        self._login = QCheckBox(tr("Open the kiosk when this computer's user logs in"))
        self._sound.clicked.connect(lambda on: self._set(lambda: SOUND.set(self.site, "yes" if on else "no")))
        self._login.clicked.connect(lambda on: self._set(lambda: autostart.turn(self.site, on=on)))
        if isinstance(self.site, DemoSite):
            # The entry would outlast the demo's folder.
            self._login.hide()
        self._room: Choice[str] = Choice(tr("The kiosk's room"), room_options([], ""), self._choose_room)
        self._room.setMinimumContentsLength(30)
        self._room_row = holder(row(label(tr("The kiosk's room")), self._room, None, margin=(0, 0, 0, 8)))
        self._room_row.hide()
        self.body.addWidget(self._list, 1)
        self.body.addWidget(self._empty, 1)
        self.body.addWidget(
            Card(column(self._room_row, self._sound, self._login, spacing=0), title=tr("Kiosk"))
        )
        context.cameras.listed.connect(self._show_cameras)
        self._show_cameras()

    def refresh(self) -> None:
        def show(found: tuple[bool, bool]) -> None:
            self._sound.setChecked(found[0])
            self._login.setChecked(found[1])

        self.jobs.load(self, lambda _: (SOUND.get(self.site) == "yes", autostart.is_on(self.site)), show)
        self.jobs.load(self, self._read_rooms, self._show_rooms, key="rooms")

    def _read_rooms(self, _: object) -> tuple[list[str], str] | None:
        """Returns the rooms and the kiosk's own, if it needs one. With a camera, it is in that camera's room."""
        known, chosen = school_rooms(self.site), cameras.KEYPAD_ROOM.get(self.site)
        return None if cameras.listing(self.site) or (known is None and not chosen) else (known or [], chosen)

    def _show_rooms(self, found: tuple[list[str], str] | None) -> None:
        self._room_row.setVisible(bool(found))
        if found:
            self._room.offer(room_options(*found))
            self._room.choose(found[1])

    def _choose_room(self) -> None:
        self._set(partial(cameras.KEYPAD_ROOM.set, self.site, self._room.value))

    def change_camera(self, change: Callable[..., None], camera: ListedCamera) -> None:
        self._set(lambda: change(self.site, camera))

    def remove(self, camera: ListedCamera) -> None:
        title = with_name(tr("Remove {name}?"), camera.name)
        text = tr("It stops recording. The punches that it has made are kept.")
        remove = partial(self.change_camera, cameras.remove, camera)
        dialogs.confirm(self, title, text, tr("Remove"), remove, danger=True)

    def _set(self, change: Callable[[], None]) -> None:
        self.jobs.run(self, lambda _: change(), ended=self.context.changed.emit)

    def _show_cameras(self) -> None:
        feeds = self.context.cameras.feeds
        clear(self._cards)
        for feed in feeds:
            self._cards.addWidget(_CameraCard(self, feed))
        self._list.setVisible(bool(feeds))
        self._empty.setVisible(not feeds)
