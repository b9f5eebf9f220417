"""Text on screen.

Wrap each literal in ``tr`` and fill it in afterwards: ``tr("Hello, {name}").format(name=name)``.
``xgettext -ktr -ktrn:1,2`` collects them, and catalogues go in ``resources/locale``.
"""

import gettext
import html
import re
from importlib.resources import files

_CATALOGUE = gettext.translation("rollbook", str(files("resources") / "locale"), fallback=True)
tr = _CATALOGUE.gettext
trn = _CATALOGUE.ngettext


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
    """Tooltips have no plain mode, so everything given to ``setToolTip`` goes through this."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def caption(text: str) -> str:
    """Users' text for a button, check box, tab or menu, where ``&`` would mark a shortcut."""
    return text.replace("&", "&&")


def isolated(name: str) -> str:
    """A name for the middle of a sentence, whose other words a right-to-left name would otherwise reorder."""
    return name if name.isascii() else f"\u2068{name}\u2069"
