"""Text on screen: the window's words for each remedy, and making users' own text safe to show."""

import html
import re

from resources.language import tr
from resources.problems import Remedy

REMEDIES = {
    Remedy.RUN_CHECKS: tr("Look under Settings, Checks."),
    Remedy.RECOVER_KEY: tr(
        "Log in as the user who set Rollbook up, put the key back, or restore a portable backup. "
        "Failing those, discard the unreadable faces under Settings, Checks, and enrol everyone again."
    ),
    Remedy.DISCARD_FACES: tr("Choose Discard unreadable faces, which removes only what is damaged."),
    Remedy.CHOOSE_OTHER_BACKUP: tr("The Backups tab shows the others."),
    Remedy.TAKE_FRESH_CONSENT: tr("If they agree again, open their record under People and choose Enrol."),
}
_INSTEAD_OF_COMMANDS = {
    r" Run: rollbook .*": "",
    r": 'rollbook doctor' names it": "",
    r"Run 'rollbook doctor'": tr("Look under Settings, Checks"),
    r"run 'rollbook doctor'": tr("look under Settings, Checks"),
    r"Run 'rollbook discard-faces'": tr("Choose Discard unreadable faces"),
    r"run 'rollbook discard-faces'": tr("discard the unreadable faces under Settings, Checks,"),
    r"'rollbook backups list'": tr("The Backups tab"),
}


def without_commands(message: str) -> str:
    """A message of ours that is shared with the terminal, pointing to the window's own buttons instead."""
    for command, words in _INSTEAD_OF_COMMANDS.items():
        message = re.sub(command, words, message)
    return message


def tooltip(text: str) -> str:
    """Escapes text for ``setToolTip``, which has no plain-text mode."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def caption(text: str) -> str:
    """Escapes text for a button, check box, tab or menu, where ``&`` would mark a shortcut."""
    return text.replace("&", "&&")


def isolated(name: str) -> str:
    """Wraps a name so that, if it reads right to left, it does not reorder the sentence around it."""
    return name if name.isascii() else f"\u2068{name}\u2069"
