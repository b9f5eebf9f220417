"""A person's face samples, consent, twins and PIN."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QPlainTextEdit

from attendance.access import pins
from attendance.errors import KeyUnavailable
from attendance.faces import samples
from attendance.people import consent
from attendance.people.consent import Agreement
from attendance.people.roster import Person
from attendance.progress import Progress
from gui.admin.people import privacy
from gui.admin.people.pins import issue_for, set_pin
from gui.admin.picker import pick_one
from gui.admin.views import AdminPage, View, job
from gui.jobs import message_for
from gui.widgets.basic import Banner, Card, EmptyState, button, clear, column, label, row, scrolling
from gui.widgets.dialogs import Dialog
from gui.widgets.fields import row_button
from gui.widgets.tables import Column, Table
from gui.widgets.words import date_column, with_name
from resources.language import tr, trn

_SIDE, _MOST_SHOWN = 84, 6


@dataclass(frozen=True)
class _FaceData:
    count: int
    pictures: list[QImage]
    warning: str
    agreements: list[Agreement]
    twins: list[Person]
    has_pin: bool


def _giver(given: Agreement) -> str:
    if given.given_by == "guardian":
        return with_name(tr("Their guardian, {name}"), given.guardian)
    return tr("Themselves") if given.given_by == "person" else tr("On record")


class FaceView(View):
    def __init__(self, page: AdminPage, person: Person) -> None:
        super().__init__(page)
        self.person = person
        self._pictures, self._count = row(), label("", "muted", wrap=True)
        self._warning = Banner(tone="warning")
        self._erase = button(
            tr("Erase the face…"), lambda: privacy.erase_face(self, self.person), kind="danger"
        )
        enrol = button(tr("Enrol…"), lambda: self.context.enrol([self.person]), icon="camera")
        face = Card(
            self._warning, self._pictures, self._count, row(enrol, self._erase, None), title=tr("Face")
        )
        columns: list[Column[Agreement]] = [
            date_column(tr("Given on"), lambda given: self.page.basics.clock.local(given.at).date()),
            Column(tr("By"), _giver),
            date_column(
                tr("Ended"),
                lambda given: given.ended_at and self.page.basics.clock.local(given.ended_at).date(),
            ),
        ]
        empty = EmptyState("shield", tr("No consent is recorded"), tr("Enrolling asks for it."))
        self.consents = Table(tr("Consent"), columns, empty=empty)
        self.consents.setMinimumHeight(190)
        self.consents.chosen.connect(self._read)
        read = row_button(self.consents, tr("Read what was agreed"), self._read, kind="quiet")
        agreed = column(row(label(tr("Consent"), "heading"), None, read), self.consents, spacing=4)
        self._pin, self._twins = label("", "muted", wrap=True), column(spacing=4)
        choose = button(tr("Set a PIN…"), lambda: set_pin(self, self.person), icon="keypad")
        issue = button(tr("Make one up…"), lambda: issue_for(self, [self.person]))
        pin = Card(self._pin, row(choose, issue, None), title=tr("PIN"))
        twins = Card(
            label(tr("Twins can both be enrolled, and then always give a PIN."), "muted", wrap=True),
            self._twins,
            row(button(tr("Mark a twin…"), self._mark_twin, icon="people"), None),
            title=tr("Twins"),
        )
        for card in (pin, twins):
            card.setFixedWidth(360)
        self.body.addWidget(scrolling(row(column(face, agreed), column(pin, twins, None), spacing=14)))

    def refresh(self) -> None:
        site, person, side = self.site, self.person, round(_SIDE * self.devicePixelRatio())

        def read(_: Progress) -> _FaceData:
            count, jpegs, warning = samples.sample_counts(site).get(person.uuid, 0), [], ""
            if any(one.uuid == person.uuid for one in samples.needing_fresh_samples(site)):
                warning = tr("They are getting harder to recognise. Enrol fresh samples.")
            try:
                jpegs = samples.pictures(site, person)[-_MOST_SHOWN:] if count else []
            except KeyUnavailable as error:
                warning = message_for(error)
            smooth = Qt.TransformationMode.SmoothTransformation
            pictures = [QImage.fromData(jpeg).scaledToHeight(side, smooth) for jpeg in jpegs]
            twins, has_pin = samples.twins_of(site, person), person.uuid in pins.holders(site)
            return _FaceData(count, pictures, warning, consent.history(site, person)[::-1], twins, has_pin)

        self.load(read, self._show)

    def _show(self, held: _FaceData) -> None:
        clear(self._pictures)
        for picture in held.pictures:
            picture.setDevicePixelRatio(self.devicePixelRatio())
            shown = label()
            shown.setAccessibleName(tr("Face sample"))
            shown.setPixmap(QPixmap.fromImage(picture))
            self._pictures.addWidget(shown)
        self._pictures.addStretch()
        kept = trn("{count} sample is kept, encrypted.", "{count} samples are kept, encrypted.", held.count)
        none = tr("No face is enrolled. Enrol them, or give them a PIN to use instead.")
        self._count.setText(kept if held.count else none)
        self._warning.say(held.warning)
        self._erase.setVisible(held.count > 0 or any(not given.ended_at for given in held.agreements))
        self.consents.set_rows(held.agreements)
        self._pin.setText(
            tr("They have a PIN. It cannot be shown.") if held.has_pin else tr("They have no PIN.")
        )
        clear(self._twins)
        for twin in held.twins:
            unmark = job(samples.mark_twins, self.site, self.person, twin, alike=False)
            undo = button(
                tr("Not twins"), partial(self.act, unmark, tr("They are no longer marked as twins."))
            )
            name = label(twin.name, "strong", wrap=True)
            self._twins.addLayout(row(name, undo, grow=name))

    def _mark_twin(self) -> None:
        title = with_name(tr("The twin of {name}"), self.person.name)
        mark = partial(samples.mark_twins, self.site, self.person)
        pick_one(self, title, "", tr("Mark as twins"), mark, tr("They are marked as twins."))

    def _read(self, given: Agreement) -> None:
        dialog = Dialog(self, tr("What was agreed"), width=680)
        text = QPlainTextEdit(given.text, readOnly=True)
        text.setAccessibleName(tr("What was agreed"))
        text.setTabChangesFocus(True)
        dialog.body.addWidget(text)
        dialog.buttons.addWidget(button(tr("Close"), dialog.accept, kind="primary"))
        dialog.resize(680, 520)
        dialog.open()
