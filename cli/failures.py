"""Turns a failure into one plain message, and shows it in a box when there is no terminal to print it in."""

import sys
from contextlib import suppress
from pathlib import Path

from resources.language import tr
from resources.problems import Remedy

REMEDIES = {
    Remedy.RUN_CHECKS: tr("Run 'rollbook doctor'."),
    Remedy.RESTORE_BACKUP: tr(
        "Restore the newest backup: 'rollbook doctor' names it. "
        "A restore keeps the punches that can still be read, and sets the damaged file aside."
    ),
    Remedy.RECOVER_KEY: tr(
        "Log in as the user who set Rollbook up, put the key back, or restore a portable backup. "
        "Failing those, run 'rollbook discard-faces' and enrol everyone again."
    ),
    Remedy.DISCARD_FACES: tr("Run 'rollbook discard-faces', which removes only what is damaged."),
    Remedy.INSTALL_MODELS: tr("Run: rollbook models install"),
    Remedy.CHOOSE_BACKUP_FOLDER: tr(
        "Choose a folder on another disk for them: rollbook backups folder FOLDER"
    ),
    Remedy.CHOOSE_OTHER_BACKUP: tr("'rollbook backups list' shows the others."),
    Remedy.TAKE_FRESH_CONSENT: tr("If they agree again, give enroll --fresh-consent with their ID."),
}
_TITLE = tr("Rollbook could not start")


def describe(error: Exception, folder: Path | None) -> str:
    """Returns the message for the user. An unexpected error is also logged in the data folder."""
    import logging

    from attendance.errors import explain
    from attendance.maintenance import logs

    if problem := explain(error):
        return problem.worded(REMEDIES)
    message = tr("Rollbook met a problem that it did not expect: {error}").format(
        error=logs.without_secrets(repr(error))
    )
    if folder is None:
        return message
    with suppress(OSError):
        # The window can fail before it has made the folder.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        logs.start(folder)
        logging.getLogger(__name__).error("Rollbook stopped.", exc_info=error)
        logs.stop()
        if logs.path(folder).exists():
            return tr("{message}. The details are in {path}").format(message=message, path=logs.path(folder))
    return message


def has_no_terminal() -> bool:
    """Whether Rollbook was opened from an icon or at login, so that no one will see what it prints."""
    return sys.stderr is None or (getattr(sys, "frozen", False) and not sys.stderr.isatty())


def show_in_box(message: str) -> None:
    """Shows the message and waits until it is dismissed. It does not use Qt, which may be what failed."""
    if sys.platform == "win32":
        import ctypes

        error_icon, in_front = 0x10, 0x10000
        ctypes.windll.user32.MessageBoxW(None, message, _TITLE, error_icon | in_front)
    else:
        import shutil
        import subprocess

        script = "on run texts\ndisplay alert (item 1 of texts) message (item 2 of texts)\nend run"
        for command in (
            ["osascript", "-e", script, _TITLE, message],
            ["zenity", "--error", "--no-markup", "--title", _TITLE, "--text", message],
            ["kdialog", "--title", _TITLE, "--error", message],
            ["xmessage", "-center", f"{_TITLE}. {message}"],
        ):
            if shutil.which(command[0]):
                subprocess.run(command, check=False)
                return
