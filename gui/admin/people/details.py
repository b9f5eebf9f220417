"""Adding, changing, archiving and restoring a person."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from attendance.access import pins
from attendance.people import roster
from attendance.people.roster import Person
from gui.admin.dialogs import Change, EditDialog
from gui.admin.notes import showing_notes
from gui.admin.views import View, job
from gui.widgets.basic import field, label
from gui.widgets.date_fields import DateField, OptionalDate
from gui.widgets.fields import Choice, check_box, suggestion_field
from gui.widgets.languages import language_options
from gui.widgets.words import with_name
from resources.language import tr


def edit_person(view: View, known: Person | None = None) -> None:
    site, person = view.site, known or Person("", "")
    dialog = EditDialog(view, tr("Edit details") if known else tr("Add a person"))
    form = dialog.form
    name = form.add(tr("Name"), field("", person.name))
    person_id = form.add(
        tr("ID"), field("", person.person_id), tr("The number or code that you know them by.")
    )
    department = form.add(tr("Department"), suggestion_field(view.page.basics.departments, person.department))
    email = form.add(tr("Email"), field("", person.email))
    number = field("", person.payroll_number)
    if not view.school or person.payroll_number:
        form.add(
            tr("Payroll number"), number, tr("Only if your payroll service does not know them by their ID.")
        )
    first = form.add(
        tr("First day"), OptionalDate(tr("First day"), tr("Not set"), person.employed_from, view.today)
    )
    last = form.add(
        tr("Last day"), OptionalDate(tr("Last day"), tr("Not leaving"), person.employed_to, view.today)
    )
    language = form.add(tr("Language"), Choice("", language_options(person.language)).choose(person.language))
    cannot_turn = form.add(
        "", check_box(tr("Cannot turn their head (gives face and PIN)"), person.cannot_turn)
    )
    needs_pin = label(tr("They need a PIN, and have none yet. Set one in their record."), "muted", wrap=True)
    form.addRow(label(), needs_pin)
    form.setRowVisible(needs_pin, False)

    def warn(holders: Collection[str]) -> None:
        if person.uuid not in holders:
            form.setRowVisible(needs_pin, cannot_turn.isChecked())
            cannot_turn.toggled.connect(lambda on: form.setRowVisible(needs_pin, on))

    view.context.jobs.load(dialog, job(pins.holders, site), warn)
    with_notes = showing_notes(view, dialog)

    def read() -> Change:
        typed = replace(
            person,
            person_id=person_id.text(),
            name=name.text(),
            department=department.currentText(),
            email=email.text(),
            payroll_number=number.text(),
            employed_from=first.value,
            employed_to=last.value,
            language=language.value,
            cannot_turn=cannot_turn.isChecked(),
        )
        return with_notes(partial(roster.edit, site, typed))

    dialog.propose(read, tr("Saved.") if known else tr("Added. Enrol their face, or give them a PIN."))


def archive(view: View, person: Person) -> None:
    text = tr(
        "They can no longer punch, and their attendance is kept. "
        "Their face data is erased after the time that is set under Settings, Privacy."
    )
    dialog = EditDialog(view, with_name(tr("Archive {name}"), person.name), text, action=tr("Archive"))
    last = dialog.form.add(tr("Last day"), DateField(min(person.employed_to or view.today, view.today)))
    dialog.propose(lambda: partial(roster.archive, view.site, person, last.value), tr("Archived."))


def bring_back(view: View, person: Person) -> None:
    text = tr("Their time away does not count as absence.")
    dialog = EditDialog(view, with_name(tr("Bring back {name}"), person.name), text, action=tr("Bring back"))
    first = dialog.form.add(tr("First day back"), DateField(view.today))
    dialog.propose(lambda: partial(roster.restore, view.site, person, first.value), tr("They are back."))
