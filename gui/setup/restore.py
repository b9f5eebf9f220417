"""The dialogs that restore a backup, at first run or after damage, and that discard unreadable faces."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QWidget

from attendance.progress import Progress
from attendance.site import Site
from gui.context import Context
from gui.forms import FormDialog
from gui.jobs import Jobs, Work
from gui.text import REMEDIES
from gui.widgets import dialogs
from gui.widgets.basic import button, field
from resources.language import tr


def offer_restore(owner: QWidget, jobs: Jobs, folder: Path, reopen: Callable[[Work[object]], None]) -> None:
    dialog = FormDialog(owner, jobs, tr("Restore a backup"), action=tr("Next"), width=600)
    choice = dialog.form.add(tr("Backup"), QComboBox())
    choice.setPlaceholderText(tr("Choose a file"))

    def browse() -> None:
        if path := dialogs.file_to_open(dialog, tr("Choose a backup"), tr("All files") + " (*)"):
            choice.insertItem(0, path.name, str(path))
            choice.setCurrentIndex(0)

    dialog.form.add("", button(tr("Choose a file…"), browse, icon="folder"))
    passphrase = dialog.form.add(
        tr("Passphrase"), field("", secret=True), tr("Only a portable backup has one.")
    )

    def known(_: object) -> list[Path]:
        from attendance.backup import backups

        return [copy.path for copy in backups.listing(folder)]

    def show(paths: list[Path]) -> None:
        for path in paths:
            choice.addItem(path.name, str(path))
        choice.setCurrentIndex(0)

    def read() -> Work[tuple[str, Work[str]]] | str:
        if choice.currentIndex() < 0:
            return tr("Choose a backup file.")
        path, secret = Path(choice.currentData()), passphrase.text()

        def check(progress: Progress) -> tuple[str, Work[str]]:
            from attendance.backup import restoring

            def restore(progress: Progress) -> str:
                notes = restoring.restore(folder, path, secret, progress).notes
                return "\n\n".join(
                    [tr("The backup has been restored."), *(n.worded(REMEDIES) for n in notes)]
                )

            held = restoring.check(folder, path, secret, progress)
            text = tr(
                "People: {people:,}. With a face: {faces:,}. Punches: {punches:,}.\n\n"
                "It takes the place of what is in the data folder now, which is set aside. "
                "Afterwards, sign in with a password from the time of the backup."
            )
            return text.format(people=held.people, faces=held.faces, punches=held.punches), restore

        return check

    def confirm(found: tuple[str, Work[str]]) -> None:
        dialogs.confirm(owner, tr("Restore this backup?"), found[0], tr("Restore"), lambda: reopen(found[1]))

    jobs.load(dialog, known, show, failed=dialog.problem.say)
    dialog.submit(read, confirm)


def offer_discard(owner: QWidget, context: Context) -> None:
    folder, key_folder, actor = context.site.folder, context.site.key_folder, context.site.actor

    def discard(_: Progress) -> str:
        from attendance.privacy import erasure

        with Site(folder, key_folder=key_folder) as site:
            count = erasure.discard_unreadable_faces(site.acting_as(actor))
        return tr("People who must enrol again: {count}.").format(count=count)

    title = tr("Discard unreadable faces?")
    text = tr(
        "If the key cannot be reached, everyone's face is discarded; otherwise only the damaged ones. "
        "Attendance and PINs are kept. This cannot be undone."
    )
    dialogs.confirm(owner, title, text, tr("Discard"), lambda: context.reopen(discard), danger=True)
