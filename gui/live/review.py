"""The page for accepting or dismissing sightings, and for checking flagged PINs."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from attendance.access.rights import Right
from attendance.checkin import review
from attendance.checkin.punching import Receipt, Sighting
from attendance.clock import Clock
from attendance.faces import samples
from attendance.people.roster import Person
from attendance.vocabulary.exception_kinds import SIGHTING_CAUSES
from gui.context import Context
from gui.enrol.picker import PersonPicker
from gui.feeds.preview import Portrait
from gui.forms import FormDialog
from gui.jobs import Job, Work
from gui.live.flagged_pins import FlaggedPins
from gui.page import Page
from gui.text import isolated
from gui.widgets.basic import Card, EmptyState, button, column, label, row
from gui.widgets.tables import Column, Table
from gui.widgets.words import NOT_YOURS_TO_CHANGE, day_text, time_of_day
from resources.language import tr, trn


@dataclass(frozen=True)
class _Waiting:
    sighting: Sighting
    candidate: Person
    at: datetime

    @property
    def when(self) -> str:
        return f"{day_text(self.at, 'd MMM')}, {time_of_day(self.at)}"


class ReviewPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(
            context, tr("Review"), tr("These sightings count for nothing until you accept them.")
        )
        self._shown: _Waiting | None = None
        self._acting: list[Job] = []
        # A click meant for a sighting that has just left the list must not accept the one in its place.
        self._just_moved = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        columns = [
            Column[_Waiting](tr("When"), lambda one: one.when, 140, order=lambda one: one.at),
            Column[_Waiting](tr("May be"), lambda one: one.candidate.name),
            Column[_Waiting](tr("Why"), lambda one: review.CAUSES[one.sighting.cause], 190),
            Column[_Waiting](tr("Camera"), lambda one: one.sighting.camera, 120),
        ]
        empty = EmptyState(
            "success",
            tr("Nothing to review"),
            tr("When the camera is unsure of someone and they give no PIN, the sighting waits here."),
        )
        self.table = Table(
            tr("Sightings"), columns, empty=empty, many=True, identity=lambda one: one.sighting.uuid
        )
        self.seen = Portrait(tr("Seen by the camera"), 158)
        self.enrolled = Portrait(tr("Enrolled picture"), 158)
        self._name, self._about = label("", "heading", wrap=True), label("", "muted", wrap=True)
        self._accept = button(tr("Yes, it is them"), self._accept_candidate, icon="check", kind="primary")
        self._other = button(tr("It is someone else…"), self._pick_other, icon="people")
        pictures = (
            column(portrait, label(portrait.accessibleName(), "caption", centre=True), spacing=4)
            for portrait in (self.seen, self.enrolled)
        )
        self._dismiss_button = button(tr("Dismiss"), self._dismiss, icon="close")
        actions = column(self._accept, self._other, self._dismiss_button, spacing=8)
        self._card = Card(row(*pictures, spacing=10), self._name, self._about, None, actions)
        self._card.setFixedWidth(364)
        self._card.hide()
        self._pins = FlaggedPins(context)
        lists = column(self.table, self._pins, spacing=14)
        lists.setStretch(0, 1)
        lists.setStretch(1, 1)
        self.body.addLayout(row(lists, self._card, spacing=16, grow=lists), 1)
        self.table.selection_changed.connect(self._show_selected)

    def refresh(self) -> None:
        def read(_: object) -> list[_Waiting]:
            clock = Clock(self.site)
            return [_Waiting(seen, who, clock.local(seen.at)) for seen, who in review.waiting(self.site)]

        def show(waiting: list[_Waiting]) -> None:
            place, chosen = self.table.currentIndex().row(), len(self.table.selected())
            # Setting the rows would undo a selection of several that is being made.
            if chosen > 1 and set(self.table.rows) <= set(waiting):
                return
            if self._shown and self._shown not in waiting:
                self._just_moved.start()
            self.table.set_rows(waiting)
            if waiting and not self.table.current():
                self.table.selectRow(max(min(place, len(waiting) - 1), 0))

        self.jobs.load(self, read, show)
        self._pins.refresh()

    def _show_selected(self) -> None:
        chosen = self.table.selected()
        self._card.setVisible(bool(chosen))
        one = chosen[0] if len(chosen) == 1 else None
        is_own = any(self.context.access.is_barred_from(Right.CORRECT, w.candidate.uuid) for w in chosen)
        self._accept.setEnabled(bool(one) and not is_own)
        self._other.setEnabled(bool(one) and not is_own)
        self._dismiss_button.setEnabled(not is_own)
        crop = self.context.cameras.crops.get(one.sighting.uuid) if one else None
        self.seen.show_picture(crop)
        if one != self._shown:
            self._shown = one
            self.enrolled.show_picture(None)
            self.jobs.load(self, lambda _: self._picture(one), self.enrolled.show_picture, key="face")
        if not one:
            self._name.setText(trn("{count} sighting", "{count} sightings", len(chosen)))
            several = tr("Several can be dismissed at once. They are accepted one at a time.")
            self._about.setText(tr("One is of you, so someone else must settle it.") if is_own else several)
            return
        self._name.setText(tr("Is this {name}?").format(name=isolated(one.candidate.name)))
        lines = [tr("ID {id}, seen {when}").format(id=isolated(one.candidate.person_id), when=one.when)]
        if one.sighting.meeting:
            lines[0] += "\n" + tr("Seen during a roll call.")
        if why := SIGHTING_CAUSES.get(one.sighting.cause):
            lines.append(why)
        if is_own:
            lines.append(NOT_YOURS_TO_CHANGE)
        elif not crop:
            lines.append(tr("There is no picture, since those are never saved. Accept it only if you know."))
        self._about.setText("\n\n".join(lines))

    def _picture(self, one: _Waiting | None) -> QImage | None:
        pictures = samples.pictures(self.site, one.candidate) if one else []
        return QImage.fromData(pictures[0]) if pictures else None

    def _accept_candidate(self) -> None:
        if (one := self._shown) and not self._just_moved.isActive():
            self._act(lambda _: review.accept(self.site, one.sighting), self._accepted)

    def _accepted(self, receipt: Receipt) -> None:
        words = tr("{name} was recorded.") if receipt.new else tr("{name} had been recorded already.")
        self.context.toast(words.format(name=isolated(receipt.person.name)))

    def _pick_other(self) -> None:
        if not (one := self._shown):
            return
        dialog = FormDialog(self, self.jobs, tr("Who is it?"), action=tr("Record them"), width=680)
        picker = PersonPicker(self.context)
        picker.setMinimumHeight(340)
        dialog.body.addWidget(picker)
        picker.table.chosen.connect(lambda _: dialog.ok.click())
        picker.load()

        def read() -> Work[Receipt] | str:
            if person := picker.table.current():
                return lambda _: review.accept(self.site, one.sighting, person)
            return tr("Pick someone.")

        def done(receipt: Receipt) -> None:
            self._accepted(receipt)
            self.context.changed.emit()

        dialog.submit(read, done)
        picker.search.setFocus()

    def _dismiss(self) -> None:
        sightings = [one.sighting for one in self.table.selected()]
        self._act(partial(review.dismiss_all, self.site, sightings))

    def _act(self, work: Work[Any], done: Callable[[Any], None] | None = None) -> None:
        """Runs the work, and ignores further clicks briefly, so that a double click cannot reach the next sighting."""

        def ended() -> None:
            QTimer.singleShot(QApplication.doubleClickInterval(), self, self._acting.clear)
            self.context.changed.emit()

        if not self._acting:
            self._acting.append(self.jobs.run(self, work, done, ended=ended))
