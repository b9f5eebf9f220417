"""Daily and portable backups."""

from functools import partial
from pathlib import Path

from attendance.backup import backups
from attendance.backup.backups import Copy
from gui.admin.views import AdminPage, View
from gui.forms import FormDialog
from gui.jobs import Work
from gui.setup.restore import offer_restore
from gui.text import REMEDIES
from gui.widgets.basic import Banner, Card, EmptyState, button, field, label, row
from gui.widgets.dialogs import file_to_save, folder_to_open, tell
from gui.widgets.tables import Column, Table
from gui.widgets.words import date_column
from resources.language import tr
from resources.problems import Problem

_KINDS = {"daily": tr("Daily"), "spare": tr("Spare, with faces")}


class BackupsView(View):
    def __init__(self, page: AdminPage) -> None:
        super().__init__(page)
        self._advice, self._place = Banner(tone="warning"), label("", "muted", wrap=True)
        self._default = button(tr("Use the data folder"), partial(self._send_to, None))
        again = partial(self.act, partial(backups.make_daily, self.site), tr("Backed up."), tr("Backing up…"))
        daily = Card(
            self._place,
            None,
            row(
                button(tr("Choose a folder…"), self._choose, icon="folder"),
                self._default,
                button(tr("Back up now"), again),
                None,
            ),
            title=tr("Daily backups"),
        )
        text = tr("One encrypted file with everything, faces included, that restores on any computer.")
        portable = Card(
            label(text, "muted", wrap=True),
            None,
            row(button(tr("Make a portable backup…"), self._portable, icon="backup"), None),
            title=tr("Portable backup"),
        )
        columns: list[Column[Copy]] = [
            date_column(tr("Date"), lambda copy: copy.day),
            Column(tr("Kind"), lambda copy: _KINDS.get(copy.kind, tr(copy.kind).capitalize()), 190),
            Column(tr("File"), lambda copy: copy.path.name),
        ]
        empty = EmptyState(
            "backup", tr("No backups yet"), tr("One is made on each day that Rollbook is used.")
        )
        self.table = Table(tr("Backups"), columns, empty=empty, identity=lambda copy: copy.path)
        restore = partial(offer_restore, self, self.jobs, self.site.folder, self.context.reopen)
        self.offer(button(tr("Restore a backup…"), restore, icon="undo"))
        cards = row(daily, portable, spacing=12)
        cards.setStretch(0, 3)
        cards.setStretch(1, 2)
        self.stack(self._advice, cards)
        self.body.addWidget(self.table, 1)

    def refresh(self) -> None:
        site = self.site

        def show(found: tuple[Path | None, bool, list[Copy]]) -> None:
            folder, safe, copies = found
            chosen = tr("They go to {path}").format(path=folder)
            self._place.setText(chosen if folder else tr("They are kept in the data folder."))
            self._default.setVisible(folder is not None)
            self._advice.say("" if safe else backups.SAME_DISK.worded(REMEDIES))
            self.table.set_rows(copies)

        def read(_: object) -> tuple[Path | None, bool, list[Copy]]:
            return backups.chosen_folder(site), backups.on_another_disk(site), backups.listing(site.folder)

        self.load(read, show)

    def _choose(self) -> None:
        if folder := folder_to_open(self, tr("Choose a folder for the daily backups")):
            self._send_to(folder)

    def _send_to(self, folder: Path | None) -> None:
        work = partial(backups.choose_folder, self.site, folder)
        self.act(work, tr("The folder is set, and has today's backup."), tr("Backing up…"))

    def _portable(self) -> None:
        text = tr("It cannot be restored without its passphrase, and no one can recover that. Write it down.")
        dialog = FormDialog(self, self.jobs, tr("Make a portable backup"), text, action=tr("Choose where…"))
        secret, again = (
            dialog.form.add(name, field("", secret=True))
            for name in (tr("Passphrase"), tr("Passphrase again"))
        )
        secret.setFocus()

        def read() -> Work[list[Problem]] | str:
            if secret.text() != again.text():
                return tr("The two passphrases are not the same.")
            kinds = tr("Rollbook backup") + " (*.rollbook)"
            path = file_to_save(dialog, tr("Save the backup"), f"backup-{self.today}.rollbook", kinds)
            return partial(backups.make_portable, self.site, path, secret.text()) if path else ""

        def done(warnings: list[Problem]) -> None:
            if warnings:
                tell(self, tr("The backup is saved"), "\n\n".join(w.worded(REMEDIES) for w in warnings))
            self.saved(tr("The backup is saved."))

        dialog.submit(read, done)
