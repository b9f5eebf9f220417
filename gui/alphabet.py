"""The order of letters in the user's language. It needs no display, and may run in any thread."""

from functools import cmp_to_key

from PySide6.QtCore import QCollator, QCollatorSortKey, QLocale

from attendance.names import Alphabet

# Qt's keys have no equality of their own, which a tuple of them needs.
_comparable = cmp_to_key(QCollatorSortKey.compare)


def of_user() -> Alphabet:
    """Returns the alphabet of the window's language or, if that is English, of the system's."""
    # The window is also in English wherever it has no translation, as in Sweden.
    return of(QLocale.system() if QLocale().language() == QLocale.Language.English else QLocale())


def of(locale: QLocale) -> Alphabet:
    """Returns a locale's alphabet, with a collator of its own, since threads may not share one."""
    if locale.language() == QLocale.Language.C:
        locale = QLocale(QLocale.Language.English)
    collator = QCollator(locale)
    return Alphabet(
        QLocale.languageToCode(locale.language()), lambda text: _comparable(collator.sortKey(text))
    )
