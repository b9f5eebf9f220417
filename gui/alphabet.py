"""The order of letters in the user's language. It needs no display, and may run in any thread."""

from functools import cmp_to_key

from PySide6.QtCore import QCollator, QCollatorSortKey, QLocale

from attendance.names import Alphabet

# Qt's keys have no equality of their own, which a tuple of them needs.
_comparable = cmp_to_key(QCollatorSortKey.compare)


def of_user() -> Alphabet:
    """Returns the alphabet of the system's language, or English if it has none."""
    # A new collator each time, since threads may not share one.
    collator = QCollator()
    if collator.locale().language() == QLocale.Language.C:
        collator.setLocale(QLocale(QLocale.Language.English))
    language = QLocale.languageToCode(collator.locale().language())
    return Alphabet(language, lambda text: _comparable(collator.sortKey(text)))
