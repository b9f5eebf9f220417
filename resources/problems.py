"""Failures and warnings that a user can act on. Each keeps what to do apart from what is wrong."""

from collections.abc import Mapping
from enum import Enum

from resources.language import tr


class Remedy(Enum):
    """Something to do that takes a button in the window and a command in a terminal.

    ``gui.text`` and ``cli.failures`` each have their own words for it. These words are for everyone else.
    """

    RUN_CHECKS = tr("Run Rollbook's checks.")
    RESTORE_BACKUP = tr("Restore the newest backup. That keeps the punches that can still be read.")
    RECOVER_KEY = tr("Put the key back, restore a portable backup, or discard the faces and enrol again.")
    DISCARD_FACES = tr("Discard the unreadable faces, which removes only what is damaged.")
    INSTALL_MODELS = tr("Install the models.")
    CHOOSE_BACKUP_FOLDER = tr("Choose a folder on another disk for the daily backups.")
    CHOOSE_OTHER_BACKUP = tr("Choose another backup.")
    TAKE_FRESH_CONSENT = tr("Enrol them singly, with their fresh consent.")


class Problem(Exception):
    """Raised as an expected failure, or returned as a warning. Its texts are already translated."""

    def __init__(self, cause: str, remedy: str | Remedy = "") -> None:
        super().__init__(cause, remedy)
        self.cause, self.remedy = cause, remedy

    def __str__(self) -> str:
        return self.worded({})

    def worded(self, remedies: Mapping[Remedy, str]) -> str:
        """The cause and then the remedy, in the caller's own words if it has any."""
        remedy = self.remedy if isinstance(self.remedy, str) else remedies.get(self.remedy, self.remedy.value)
        return f"{self.cause} {remedy}".strip()

    def after(self, sentence: str) -> "Problem":
        """The same problem, introduced by a sentence that says what it prevented."""
        return Problem(f"{sentence} {self.cause}".strip(), self.remedy)
