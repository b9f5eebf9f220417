"""Shows each photo beside its person, takes corrections, and then enrols them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap

from attendance.people.consent import is_withdrawn
from attendance.people.roster import Person
from attendance.progress import Progress
from gui.admin.dialogs import EditDialog
from gui.admin.people.photos import results
from gui.admin.people.photos.thumbnails import SIDE, Thumbnails, picture_of
from gui.admin.picker import Picker
from gui.admin.views import View, job
from gui.jobs import Work
from gui.widgets.basic import EmptyState, button, label, row
from gui.widgets.dialogs import Dialog
from gui.widgets.fields import Choice, row_button, search_field, while_selected
from gui.widgets.tables import Column, WrappingTable
from resources.language import tr, trn

if TYPE_CHECKING:
    from attendance.faces.bulk.plan import Item, Plan

_LARGE, _MOST_NAMED = 220, 12
# Each one's words, icon and colour, in the order in which they are listed.
_STATES = {
    "unmatched": (tr("No person"), "question", "warning"),
    "check": (tr("Check"), "warning", "warning"),
    "withdrawn": (tr("Consent withdrawn"), "shield", "error"),
    "new": (tr("New person"), "person-add", "info"),
    "ready": (tr("Ready"), "success", "success"),
    "enrolled": (tr("Enrolled already"), "success", "muted"),
    "left out": (tr("Left out"), "minus", "muted"),
}


def _state(item: "Item") -> str:
    if item.left_out:
        return "left out"
    if not item.person:
        return "unmatched"
    if item.is_enrolled:
        return "enrolled"
    return "withdrawn" if item.withdrawn else "new" if item.is_new else "check" if item.note else "ready"


def _words(item: "Item") -> str:
    return f"{item.file.name} {item.person.person_id} {item.person.name}" if item.person else item.file.name


class Preview(EditDialog):
    def __init__(self, view: View, plan: "Plan", consent: str) -> None:
        super().__init__(view, tr("Check who is who"), " ", action=tr("Enrol"), width=1100)
        self._consent, order = consent, list(_STATES)
        self._items = sorted(plan.items, key=lambda item: order.index(_state(item)))
        self._search = search_field(self._show)
        states = {"": tr("All photos")} | {state: shown[0] for state, shown in _STATES.items()}
        self._only = Choice(tr("Show"), states, self._show)
        columns: list[Column[Item]] = [
            Column(tr("Photo"), lambda _: "", SIDE + 24),
            Column(tr("Name"), lambda item: item.person.name if item.person else "", 180),
            Column(tr("ID"), lambda item: item.person.person_id if item.person else "", 100),
            Column(tr("File"), lambda item: item.file.name, 220),
            Column(
                tr("Status"),
                lambda item: _STATES[_state(item)][0],
                176,
                icon=lambda i: _STATES[_state(i)][1:],
            ),
            Column(tr("Note"), lambda item: item.note),
        ]
        empty = EmptyState("search", tr("No photo matches"), tr("Try fewer letters, or show all photos."))
        self.table = table = WrappingTable(tr("Photos"), columns, empty=empty, many=True)
        table.setMinimumHeight(5 * (SIDE + 8) + 40)
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        table.chosen.connect(self._ask_whose)
        table.entered_on.connect(self._ask_whose)
        self.thumbnails = Thumbnails(table, view.jobs)
        acts = (
            row_button(table, tr("Choose the person…"), self._ask_whose, icon="person"),
            while_selected(table, button(tr("Leave out"), partial(self._leave_out, True), icon="minus")),
            while_selected(table, button(tr("Put back"), partial(self._leave_out, False), icon="undo")),
        )
        for place, act in enumerate(acts):
            self.buttons.insertWidget(place, act)
        self.body.addLayout(row(self._search, self._only))
        self.body.addWidget(table, 1)
        table.setFocus()
        # Enter in the search field must not start enrolling.
        self.ok.setDefault(False)
        self.ok.clicked.connect(self._ask_about_newcomers)
        self.destroyed.connect(lambda: plan.close())
        self._show()

    def _show(self) -> None:
        from attendance.faces.bulk.spelling import key

        only, typed = self._only.value, key(self._search.text())
        shown = [item for item in self._items if only in ("", _state(item))]
        self.table.set_rows([item for item in shown if typed in key(_words(item))] if typed else shown)
        ready = [item for item in self._items if item.is_ready]
        said = tr(
            "Photos to enrol: {ready:,}. People: {people:,}. Files with no person: {unmatched:,}. "
            "Nothing has been saved yet."
        )
        people = len({item.person.uuid for item in ready if item.person})
        unmatched = sum(_state(item) == "unmatched" for item in self._items)
        self.text.setText(said.format(ready=len(ready), people=people, unmatched=unmatched))
        self.ok.setEnabled(bool(ready))

    def _leave_out(self, left_out: bool) -> None:
        for item in () if self._job else self.table.selected():
            item.left_out = left_out
        self._show()

    def _ask_whose(self, item: "Item") -> None:
        if self._job:
            return
        view, ratio = self._view, self.devicePixelRatio()
        text = f"{item.file.name}\n{item.note}".strip()
        dialog = EditDialog(view, tr("Whose photo is this?"), text, action=tr("Choose"), width=800)
        picker, photo = Picker(view, many=False), label(centre=True)
        photo.setFixedWidth(_LARGE)
        dialog.body.addLayout(row(photo, picker, spacing=24))
        picker.setFocus()
        if not item.withdrawn:
            view.jobs.load(
                photo,
                lambda _: picture_of(item, _LARGE, ratio),
                lambda picture: photo.setPixmap(QPixmap.fromImage(picture)),
                title=None,
            )

        def check(person: Person) -> "Item":
            from attendance.faces.bulk import plan

            given = plan.Item(item.file, person, withdrawn=is_withdrawn(view.site, person))
            plan.find_enrolled(view.site, view.context.gallery, [given])
            return given

        def read() -> "Work[Item] | str":
            return job(check, picker.chosen[0]) if picker.chosen else tr("Choose someone.")

        def give(given: "Item") -> None:
            item.person, item.withdrawn, item.is_enrolled = given.person, given.withdrawn, given.is_enrolled
            item.note, item.is_new, item.left_out = "", False, False
            self._show()

        dialog.submit(read, give)

    def _ask_about_newcomers(self) -> None:
        if self._job:
            return
        new = [item.person for item in self._items if item.person and item.is_new and item.is_ready]
        if not (names := list({person.uuid: person.name for person in new}.values())):
            self._enrol(self._items)
            return
        title = trn("Add {count:,} person to the roster?", "Add {count:,} people to the roster?", len(names))
        listed = ", ".join(names[:_MOST_NAMED]) + ("…" if len(names) > _MOST_NAMED else "")
        text = tr("They are not on the roster, and would be named after their folders or photos: {names}")
        dialog = Dialog(self, title, text.format(names=listed), width=600)
        dialog.buttons.addWidget(button(tr("Go back"), dialog.reject))

        def answer(items: Sequence["Item"]) -> Callable[[], None]:
            def chosen() -> None:
                dialog.accept()
                self._enrol(items)

            return chosen

        known = [replace(item, left_out=True) if item.is_new else item for item in self._items]
        if any(item.is_ready for item in known):
            dialog.buttons.addWidget(button(tr("Enrol only the others"), answer(known)))
        dialog.buttons.addWidget(button(tr("Add and enrol"), answer(self._items), kind="primary"))
        dialog.open()

    def _enrol(self, items: Sequence["Item"]) -> None:
        view, consent = self._view, self._consent

        def work(progress: Progress) -> results.Results:
            return results.enrol(view.site, view.context.gallery, items, consent, progress)

        def done(found: results.Results) -> None:
            self.accept()
            view.context.changed.emit()
            results.show(view, found)

        self.run_job(work, done, tr("Enrolling…"))
