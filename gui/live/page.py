"""The cameras as they record, and who has arrived today."""

import math
from datetime import date, datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from attendance import reports
from attendance.access.rights import Right
from attendance.checkin import punching
from attendance.clock import Clock
from attendance.faces import models, samples
from attendance.people.roster import Person
from attendance.progress import Progress
from attendance.reports import catalogue
from gui import pdf
from gui.cameras.form import DIRECTIONS, edit_camera
from gui.context import Context
from gui.feeds.feed import Feed
from gui.feeds.preview import Preview
from gui.kiosk.greeting import GreetingCard
from gui.kiosk.keypad import Keypad
from gui.page import Page
from gui.setup.models import InstallButtons
from gui.text import isolated
from gui.widgets import dialogs
from gui.widgets.basic import Banner, Card, EmptyState, button, clear, column, holder, label, row, timer
from gui.widgets.tables import Column, Table
from gui.widgets.words import time_of_day
from resources.language import tr, trn

Arrival = tuple[Person, datetime]
_NAMED = 3
_NAME_WIDTH = 200


class _Tile(QWidget):
    def __init__(self, feed: Feed) -> None:
        super().__init__()
        self._feed, self._problem, camera = feed, Banner(tone="warning"), feed.camera
        preview = Preview(mirrored=not camera.sealed, at_top=True)
        preview.setAccessibleName(camera.name)
        preview.show_source(feed)
        name = label("", "caption", centre=True)
        # On one line, so that pictures side by side stay level.
        short = name.fontMetrics().elidedText(isolated(camera.name), Qt.TextElideMode.ElideRight, _NAME_WIDTH)
        name.setText(f"{short} · {isolated(camera.room) if camera.room else DIRECTIONS[camera.direction]}")
        name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(column(name, preview, self._problem, spacing=6))
        feed.changed.connect(self._advise)
        self._advise()

    def _advise(self) -> None:
        lent = tr("In use for enrolment or roll call, so it is not recording other arrivals.")
        self._problem.say(self._feed.advice or (lent if self._feed.borrowed else ""))


class LivePage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, tr("Live"), tr("Attendance is recorded as people look at the camera."))
        self._held: list[Feed] = []
        self._fading: list[Person] = []
        # A door's password records attendance, and shows no one's records.
        self._shows_people = context.may(Right.PEOPLE)
        if self._shows_people:
            self.header.add(
                button(tr("Export today's report"), self._export, icon="download"),
                button(tr("Enrol someone"), context.enrol, icon="person-add", kind="primary"),
            )
        installed = tr("The models are installed. Everyone is being moved to the better engine.")
        self._basic = Banner("", "info", InstallButtons(context, lambda: context.toast(installed)))
        self._fresh = Banner(
            "", "warning", button(tr("Add fresh samples"), lambda: context.enrol(self._fading))
        )
        self._grid = QGridLayout()
        self._grid.setSpacing(12)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._pictures = holder(self._grid)
        add = button(tr("Add a camera"), lambda: edit_camera(self, context), icon="add")
        advice = tr("Add one to record by face. IDs and PINs work without.")
        self._no_camera = Card(EmptyState("camera", tr("No camera yet"), advice, add))
        self._nobody = EmptyState("people", "", "")
        columns = [
            Column[Arrival](tr("Arrived today"), lambda arrival: arrival[0].name),
            Column[Arrival](tr("Time"), lambda one: time_of_day(one[1]), 96, True, lambda one: one[1]),
        ]
        self.arrivals = Table(
            tr("Today's arrivals"), columns, empty=self._nobody, identity=lambda a: a[0].uuid
        )
        self._greeting, self._keypad = GreetingCard(), Keypad(context.unattended, keys=False)
        self._keypad.greeted.connect(self._greeting.greet)
        keypad = Card(self._keypad, margin=12)
        rest = self.arrivals if self._shows_people else None
        side = holder(column(self._greeting, keypad, rest, spacing=10, grow=rest))
        side.setFixedWidth(330)
        self.body.addWidget(self._basic)
        self.body.addWidget(self._fresh)
        self.body.addLayout(row(self._pictures, self._no_camera, side, spacing=16), 1)
        context.cameras.listed.connect(self._show_cameras)
        context.changed.connect(self._check_faces)
        # So that the list empties at midnight.
        timer(self, 60_000, self._refresh_if_shown).start()
        self._show_cameras()

    def refresh(self) -> None:
        if self._shows_people:
            self.jobs.load(self, lambda _: punching.arrivals(self.site), self.arrivals.set_rows, title=None)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._check_faces()
        self._hold(self.context.cameras.feeds)

    def hideEvent(self, event: QHideEvent) -> None:
        # Let go only when another page is chosen: recording goes on behind the lock and while minimised.
        if self.isHidden():
            self._hold([])

    def leave(self) -> None:
        self._hold([])

    def _hold(self, feeds: list[Feed]) -> None:
        for feed in feeds:
            feed.hold(self)
        for feed in set(self._held) - set(feeds):
            feed.release(self)
        self._held = feeds

    def _show_cameras(self) -> None:
        feeds = self.context.cameras.feeds
        clear(self._grid)
        for number, feed in enumerate(feeds):
            self._grid.addWidget(_Tile(feed), *divmod(number, math.ceil(math.sqrt(len(feeds)))))
        self._pictures.setVisible(bool(feeds))
        self._no_camera.setVisible(not feeds)
        for feed in feeds:
            feed.changed.connect(self._invite, Qt.ConnectionType.UniqueConnection)
        self._invite()
        self._keypad.serve(self.context.cameras.at_kiosk)
        if self.isVisible():
            self._hold(feeds)

    def _invite(self) -> None:
        if any(not feed.advice for feed in self.context.cameras.feeds):
            self._greeting.invite("live", tr("Look at the camera."))
        else:
            self._greeting.invite("keypad", tr("Use your ID and PIN."))

    def _check_faces(self) -> None:
        site = self.site

        def show(found: tuple[bool, bool, list[Person]]) -> None:
            has_models, anyone, self._fading = found
            self._basic.say("" if has_models else models.BASIC_NOTICE)
            self._nobody.title.setText(tr("No one yet today") if anyone else tr("No one is enrolled"))
            self._nobody.text.setText(
                tr("People appear here as they arrive.") if anyone else tr("Choose Enrol someone.")
            )
            names = ", ".join(isolated(person.name) for person in self._fading[:_NAMED])
            words = trn(
                "{count} person is getting harder to recognise: {names}",
                "{count} people are getting harder to recognise: {names}",
                len(self._fading),
                names=names + "…" * (len(self._fading) > _NAMED),
            )
            self._fresh.say(words if self._fading else "")

        def read(_: object) -> tuple[bool, bool, list[Person]]:
            if not self._shows_people:
                return models.are_installed(site), False, []
            anyone = bool(samples.sample_counts(site))
            return models.are_installed(site), anyone, samples.needing_fresh_samples(site)

        if self.isVisible():
            self.jobs.load(self, read, show, key="faces", title=None)

    def _export(self) -> None:
        site = self.site

        def save(today: date, path: Path, progress: Progress) -> str:
            table = catalogue.make(site, catalogue.Request("daily", today, today, reports.EVERYONE), progress)
            return reports.save(table, path, pdf=pdf.write, progress=progress)

        def saved(path: Path, warning: str) -> None:
            message = tr("Saved as {path}").format(path=path)
            dialogs.tell(self, message, warning) if warning else self.context.toast(message)

        def choose(today: date) -> None:
            name, kinds = f"attendance-{today}.xlsx", "Excel (*.xlsx);;CSV (*.csv);;PDF (*.pdf)"
            if path := dialogs.file_to_save(self, tr("Export today's report"), name, kinds):
                self.jobs.run(self, partial(save, today, path), partial(saved, path), title=tr("Exporting…"))

        self.jobs.load(self, lambda _: Clock(site).today(), choose, key="export")
