"""Tells the user what a saved change left out."""

from collections.abc import Callable

from attendance.timekeeping.changes import Effect
from gui.admin.dialogs import Change, EditDialog
from gui.admin.views import View
from gui.widgets.dialogs import tell
from resources.language import tr


def showing_notes(view: View, dialog: EditDialog) -> Callable[[Callable[..., Effect]], Change]:
    """Returns a wrapper for the dialog's change. Once that is saved, any notes in its effect are shown."""
    notes: list[str] = []

    def wrap(change: Callable[..., Effect]) -> Change:
        def run(*, preview: bool) -> Effect:
            effect = change(preview=preview)
            notes[:] = effect.notes
            return effect

        return run

    dialog.accepted.connect(lambda: notes and tell(view, tr("Saved"), "\n".join(notes)))
    return wrap
