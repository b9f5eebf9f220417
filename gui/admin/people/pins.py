"""Setting one person's PIN, and making random PINs for many."""

from collections.abc import Callable, Sequence

from attendance import reports
from attendance.access import pins
from attendance.people.roster import Person
from attendance.progress import Progress
from gui.admin.dialogs import EditDialog, table_dialog
from gui.admin.sheets import save_button
from gui.admin.views import View, job
from gui.jobs import Work
from gui.text import isolated
from gui.widgets.basic import button, field
from gui.widgets.dialogs import confirm, print_text, tell
from gui.widgets.words import with_name
from resources.language import tr, trn


def set_pin(view: View, person: Person) -> None:
    text = tr("Let them type it. A new PIN also lifts a lock after wrong tries.")
    dialog = EditDialog(view, with_name(tr("A PIN for {name}"), person.name), text)
    pin, again = (dialog.form.add(name, field("", secret=True)) for name in (tr("PIN"), tr("PIN again")))

    def read() -> Work[object] | str:
        if pin.text() != again.text():
            return tr("The two PINs are not the same.")
        return job(pins.set_pin, view.site, person, pin.text())

    dialog.save(read, tr("The PIN is set."))


def issue_for(view: View, whom: Sequence[Person]) -> None:
    title = trn("New PINs for {count:,} person?", "New PINs for {count:,} people?", len(whom))
    text = tr("Any PIN that they have now stops working.")
    confirm(view, title, text, tr("Make PINs"), lambda: _issue(view, lambda: whom))


def issue_lacking(view: View) -> None:
    _issue(view, lambda: pins.without_pin(view.site))


def _issue(view: View, whom: Callable[[], Sequence[Person]]) -> None:
    def work(progress: Progress) -> reports.Table:
        heads = ("person_id", tr("ID")), ("name", tr("Name")), ("pin", tr("PIN"))
        rows = [
            (person.person_id, person.name, pin) for person, pin in pins.issue(view.site, whom(), progress)
        ]
        return reports.Table(tr("PINs"), "", tuple(reports.Column(*head) for head in heads), rows)

    view.jobs.run(view.page, work, lambda issued: _show(view.page.trail[0], issued), title=tr("Making PINs…"))


def _show(view: View, issued: reports.Table) -> None:
    if not issued.rows:
        tell(view, tr("No PINs were made"), tr("Everyone has a PIN already."))
        return
    view.context.changed.emit()
    text = tr(
        "They can be seen only this once. Print or save them now, and destroy the list once it is handed out."
    )
    dialog = table_dialog(view, tr("The new PINs"), text, issued, 640)

    def print_slips() -> None:
        slip = tr("{name}      ID: {id}      PIN: {pin}")
        slips = (slip.format(id=id_, name=isolated(name), pin=pin) for id_, name, pin in issued.rows)
        print_text(dialog, f"\n\n{'- ' * 50}\n\n".join(slips))

    dialog.buttons.addWidget(button(tr("Print slips…"), print_slips, icon="print"))
    dialog.buttons.addWidget(save_button(view, lambda: (tr("PINs"), lambda _: issued), dialog, private=True))
    dialog.buttons.addWidget(button(tr("I have kept them"), dialog.accept, kind="primary"))
    dialog.open()
