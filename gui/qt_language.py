"""Makes Qt's own words, dates and direction of writing follow Rollbook's language."""

from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QApplication

from resources.language import is_right_to_left, spoken


def apply(app: QApplication) -> None:
    """Translates Qt's dialogs, menus and buttons, and sets how dates and numbers are written."""
    code = spoken()
    QLocale.setDefault(locale_of(code))
    app.setLayoutDirection(direction_of(code))
    translator = QTranslator(app)
    if translator.load(
        QLocale(code), "qtbase", "_", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    ):
        app.installTranslator(translator)


def locale_of(code: str) -> QLocale:
    """Returns the system's locale if it is in that language, or else the language as the system's country has it."""
    system, language = QLocale.system(), QLocale(code).language()
    if system.language() == language or (code == "en" and system.language() == QLocale.Language.C):
        return system
    local = QLocale(language, system.territory())
    # Qt would fall back on American dates, which most other countries misread.
    return QLocale("en_GB") if code == "en" and local.territory() != system.territory() else local


def direction_of(code: str) -> Qt.LayoutDirection:
    return Qt.LayoutDirection.RightToLeft if is_right_to_left(code) else Qt.LayoutDirection.LeftToRight


def write(document: QTextDocument, text: str, code: str) -> None:
    """Fills a document. A paragraph in Arabic then reads from the right even if it starts with a Latin name."""
    option = document.defaultTextOption()
    option.setTextDirection(
        direction_of(code) if is_right_to_left(code) else Qt.LayoutDirection.LayoutDirectionAuto
    )
    document.setDefaultTextOption(option)
    document.setPlainText(text)
