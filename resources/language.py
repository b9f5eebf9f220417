"""Translates what users read, with gettext. docs/contributing.md says how to add a language.

Translate a whole sentence and fill it in afterwards: ``tr("Hello, {name}").format(name=name)``.
"""

import gettext
from importlib.resources import files

# As the default domain, the catalogue also translates click's own messages.
gettext.textdomain("rollbook")
_FOLDER = gettext.bindtextdomain("rollbook", str(files("resources") / "locale"))
_CATALOGUE = gettext.translation("rollbook", _FOLDER, fallback=True)
tr = _CATALOGUE.gettext


def trn(one: str, many: str, count: int, **values: object) -> str:
    """Translates a sentence in the plural form for ``count``, and fills in ``count`` and the other values."""
    return _CATALOGUE.ngettext(one, many, count).format(count=count, **values)


def mark(text: str) -> str:
    """Lists a text for translators and returns it unchanged. For a code that is stored, and translated when shown."""
    return text
