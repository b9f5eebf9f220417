"""The fields that choose a language, and the box that shows the consent notice in one."""

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QTextEdit, QWidget

from attendance.people.consent import Notice, for_signing
from gui.qt_language import direction_of, write
from gui.widgets.basic import button, column, label, row
from gui.widgets.dialogs import print_text
from gui.widgets.fields import Choice
from resources import language_choice
from resources.language import LANGUAGES, WINDOW_LANGUAGES, speaking, spoken, tr


def language_options(kept: str = "") -> dict[str, str]:
    """Returns the languages for a person. ``kept`` is offered even if only another computer has it."""
    return {
        "": tr("As the organisation's"),
        **LANGUAGES,
        **({kept: LANGUAGES.get(kept, kept)} if kept else {}),
    }


class WindowLanguage(QWidget):
    """Chooses the window's language for this computer's user, from the next start."""

    def __init__(self) -> None:
        super().__init__()
        options = {"": tr("As the computer's"), **WINDOW_LANGUAGES}
        self._choice = Choice(tr("Window language"), options, self._save).choose(language_choice.saved())
        self._note = label("", "muted", wrap=True)
        self.setLayout(column(self._choice, self._note, spacing=4))
        self.setFocusProxy(self._choice)
        self._show_note()

    def _save(self) -> None:
        language_choice.save(self._choice.value)
        self._show_note()

    def _show_note(self) -> None:
        wanted = language_choice.for_window(WINDOW_LANGUAGES)
        self._note.setHidden(wanted == spoken())
        with speaking(wanted):
            self._note.setText(tr("Close Rollbook and open it again to use this language."))


class NoticeViewer(QWidget):
    """Shows and prints the consent notice, in the language that is chosen above it."""

    def __init__(self, *buttons: QWidget) -> None:
        super().__init__()
        self._notices = {"": Notice("", "en", False)}
        self.language = Choice(tr("Language"), language_options(), self._show)
        self.language.setMinimumContentsLength(20)
        self.text = QTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName(tr("Consent notice"))
        own = tr("Your organisation's own notice is shown as it was written, in every language.")
        self._own = label(own, "muted", wrap=True)
        printing = button(tr("Print…"), self._print, icon="print")
        top = row(label(tr("Language")), self.language, None, *buttons, printing)
        self.setLayout(column(top, self._own, self.text, spacing=8))
        self._show()

    @property
    def shown(self) -> Notice:
        return self._notices.get(self.language.value, self._notices[""])

    def offer(self, notices: dict[str, Notice]) -> None:
        """Takes the notice for each language, as ``consent.notices`` gives them."""
        self._notices = notices
        self._show()

    def _show(self) -> None:
        shown = self.shown
        self._own.setHidden(not shown.is_own)
        if shown.text != self.text.toPlainText():
            self.text.setLayoutDirection(direction_of(shown.language))
            write(self.text.document(), shown.text, shown.language)
            self.text.moveCursor(QTextCursor.MoveOperation.Start)

    def _print(self) -> None:
        page = for_signing(self.shown)
        print_text(self, page.text, page.language)
