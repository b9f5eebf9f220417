"""Text on screen: the window's words for each remedy, and making users' own text safe to show."""

import html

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


def tooltip(text: str) -> str:
    """Escapes text for ``setToolTip``, which has no plain-text mode."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def escape_shortcuts(text: str) -> str:
    """Escapes text for a button, check box, tab or menu, where ``&`` would mark a shortcut."""
    return text.replace("&", "&&")


def isolated(name: str) -> str:
    """Wraps a name so that, if it reads right to left, it does not reorder the sentence around it."""
    return name if name.isascii() else f"\u2068{name}\u2069"
