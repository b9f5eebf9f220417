"""A person's rights over their data: a copy of it, erasing their face, and deleting it all."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from attendance.people.roster import Person
from attendance.privacy import data_export, erasure
from attendance.progress import Progress
from attendance.stations import status
from gui.admin.sheets import file_name
from gui.admin.views import View, job
from gui.widgets.dialogs import confirm, file_to_save, tell
from gui.widgets.words import with_name
from resources.language import tr


def export(view: View, person: Person) -> None:
    def done(warnings: list[str]) -> None:
        text = tr("The file is not encrypted, so delete it once it is handed over.")
        tell(view, tr("Their data is saved"), "\n\n".join([text, *warnings]))

    if path := file_to_save(
        view, tr("Export all their data"), f"{file_name(person.name)}.zip", "ZIP (*.zip)"
    ):
        view.jobs.run(
            view, partial(data_export.export, view.site, person, path), done, title=tr("Exporting…")
        )


def _destroy(
    view: View, destroy: Callable[[Progress], list[str]], title: str, text: str, action: str, message: str
) -> None:
    def work(progress: Progress) -> tuple[list[str], str]:
        return destroy(progress), status.unconfirmed_erasures(view.site)

    def report(outcome: tuple[list[str], str]) -> None:
        notes, unconfirmed = outcome
        view.context.toast(message)
        if unconfirmed:
            tell(view.page, tr("About the other stations"), "\n\n".join([unconfirmed, *notes]))
        elif notes:
            tell(view.page, tr("About the backups"), "\n\n".join(notes))

    def start() -> None:
        # Pages refresh after a failure too, since an unfinished erasure has still taken the data out of use.
        view.jobs.run(view.page, work, report, title=tr("Erasing…"), ended=view.context.changed.emit)

    def ask(damaged: list[Path]) -> None:
        parts = [f"{text} {tr('This cannot be undone.')}", erasure.PORTABLE_WARNING]
        parts += [erasure.DAMAGED_WARNING.format(path=path) for path in damaged]
        confirm(view, title, "\n\n".join(parts), action, start, danger=True)

    view.load(job(erasure.damaged_files, view.site), ask, "damaged files")


def erase_face(view: View, person: Person) -> None:
    _destroy(
        view,
        partial(erasure.erase_face, view.site, person),
        with_name(tr("Erase the face of {name}?"), person.name),
        tr("Their consent is withdrawn and their face data is destroyed. Their attendance and PIN are kept."),
        tr("Erase the face"),
        tr("Their face data is destroyed."),
    )


def delete(view: View, person: Person) -> None:
    _destroy(
        view,
        partial(erasure.delete_person, view.site, person),
        with_name(tr("Delete {name} entirely?"), person.name),
        tr(
            "All that is held on them is destroyed, their attendance too, even in closed periods. "
            "For someone who has only left, choose Archive instead."
        ),
        tr("Delete entirely"),
        tr("All that was held on them is destroyed."),
    )
