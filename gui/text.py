"""Text on screen.

Wrap each literal in ``tr`` and fill it in afterwards: ``tr("Hello, {name}").format(name=name)``.
``xgettext -ktr -ktrn:1,2`` collects them, and catalogues go in ``resources/locale``.
"""

import gettext
import html
from importlib.resources import files

_CATALOGUE = gettext.translation("rollbook", str(files("resources") / "locale"), fallback=True)
tr = _CATALOGUE.gettext
trn = _CATALOGUE.ngettext


def tooltip(text: str) -> str:
    """Tooltips have no plain mode, so everything given to ``setToolTip`` goes through this."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def caption(text: str) -> str:
    """Users' text for a button, check box, tab or menu, where ``&`` would mark a shortcut."""
    return text.replace("&", "&&")


def isolated(name: str) -> str:
    """A name for the middle of a sentence, whose other words a right-to-left name would otherwise reorder."""
    return name if name.isascii() else f"\u2068{name}\u2069"
