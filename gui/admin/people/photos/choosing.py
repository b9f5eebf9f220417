"""The first step of enrolling from photos: choosing the folder or ZIP, and saying where consent is on record."""

from pathlib import Path
from typing import TYPE_CHECKING

from attendance.progress import Progress
from gui.admin.dialogs import EditDialog
from gui.admin.people.photos.preview import Preview
from gui.admin.views import View
from gui.jobs import Work
from gui.widgets.basic import button, field, holder, row
from gui.widgets.dialogs import file_to_open, folder_to_open
from resources.language import tr

if TYPE_CHECKING:
    from attendance.faces.bulk.plan import Plan


def enrol_photos(view: View) -> None:
    text = tr(
        "Choose a folder or a ZIP of photos that are named by ID or by name, or that has a folder for each person. "
        "Everyone must have agreed to the consent notice already. You will see who is who before anything is saved."
    )
    dialog = EditDialog(view, tr("Enrol from photos"), text, action=tr("Preview"), width=620)
    place = dialog.form.add(tr("Folder or ZIP"), field(""))

    def take(path: Path | None) -> None:
        if path:
            place.setText(str(path))

    folder = button(
        tr("Choose a folder…"),
        lambda: take(folder_to_open(dialog, tr("Choose the folder of photos"))),
        icon="folder",
    )
    archive = button(
        tr("Choose a ZIP…"),
        lambda: take(file_to_open(dialog, tr("Choose the ZIP of photos"), "ZIP (*.zip *.ZIP)")),
        icon="archive",
    )
    dialog.form.add("", holder(row(folder, archive, None)))
    hint = tr("Such as: signed forms, kept in the office")
    consent = dialog.form.add(tr("Consent is on record in"), field("", hint=hint))

    def read() -> "Work[tuple[Plan, str]] | str":
        # Windows puts quotes around a path that is copied.
        path, record = place.text().strip().strip('"'), consent.text().strip()

        def work(progress: Progress) -> "tuple[Plan, str]":
            from attendance.faces.bulk import plan

            return plan.preview(view.site, view.context.gallery, Path(path), progress), record

        if not path:
            return tr("Choose a folder or a ZIP of photos.")
        return work if record else tr("Say where their consent is on record. No face is kept without it.")

    dialog.submit(read, lambda found: Preview(view, *found).open())
