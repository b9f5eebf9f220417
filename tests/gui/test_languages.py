"""Choosing languages in the window, and enrolling someone in theirs."""

import os

import pytest
from PySide6.QtCore import QLocale, Qt, QTranslator
from PySide6.QtWidgets import QApplication, QRadioButton

from attendance import settings
from attendance.access import pins
from attendance.errors import AttendanceError
from attendance.faces import models
from attendance.people import consent, roster
from gui import pdf, qt_language
from gui.kiosk.failures import explained_in
from gui.widgets.languages import WindowLanguage
from resources import language_choice
from resources.language import LANGUAGES, speaking
from resources.problems import Problem
from storage.errors import DISK_FULL
from tests.gui.cameras.test_wizard import add_someone, agree, give_photos, save_with_pin
from tests.support import faces

CANNOT_TURN = "Cannot turn their head (gives face and PIN)"


def test_someone_who_cannot_turn_enrols_in_arabic_and_must_have_a_pin(open_window, site, tmp_path):
    models.install(site, faces.MODELS)
    settings.ORGANISATION.set(site, "Acme")
    user = open_window()
    user.go("live")
    add_someone(user)
    user.click("They have read this and agree")
    user.choose("Language", "العربية")
    assert not any(choice.isChecked() for choice in user.top.findChildren(QRadioButton))
    box = user.find("Consent notice")
    read = box.toPlainText()
    assert read.startswith("استخدام وجهك")
    assert box.document().defaultTextOption().textDirection() == Qt.LayoutDirection.RightToLeft
    assert box.verticalScrollBar().value() == 0
    user.click(CANNOT_TURN)
    agree(user)
    give_photos(user, tmp_path, 1)
    user.sees("so they need a PIN")
    user.click("Save")
    user.sees("without a PIN")
    save_with_pin(user)
    user.sees("Enrolled and saved.")
    person = roster.require(site, "007")
    assert (person.language, person.cannot_turn, person.uuid in pins.holders(site)) == ("ar", True, True)
    assert [agreed.text for agreed in consent.history(site, person)] == [read]


def test_languages_are_chosen_for_a_person_the_site_and_the_window(open_window, site, monkeypatch, tmp_path):
    monkeypatch.setattr(language_choice, "own_folder", lambda: tmp_path / "languages")
    roster.save(site, roster.Person("1", "Ana"))
    user = open_window()
    user.go("people")
    user.open("People", "Ana")
    user.click("Edit details…")
    user.choose("Language", "Français")
    user.click(CANNOT_TURN)
    user.sees("They need a PIN")
    user.click("Save")
    user.until(lambda: roster.require(site, "1").cannot_turn and user.top is user.window)
    assert roster.require(site, "1").language == "fr"

    user.go("settings")
    user.choose("Language", "Deutsch")
    user.click("Save")
    user.until(lambda: settings.language_for(site) == "de")
    user.window.findChild(WindowLanguage).focusProxy().setCurrentText("Español")
    user.sees("Cierre Rollbook")
    assert language_choice.saved() == "es"


def test_qts_own_words_and_dates_follow_the_window(qapp):
    before = QLocale()
    try:
        with speaking("es"):
            qt_language.apply(qapp)
        assert QApplication.translate("QPlatformTheme", "Cancel") == "Cancelar"
        assert QLocale().monthName(1) == "enero"
    finally:
        QLocale.setDefault(before)
        for translator in qapp.findChildren(QTranslator):
            qapp.removeTranslator(translator)


def test_a_fault_at_the_kiosk_is_told_in_the_language_spoken_there(caplog):
    with pytest.raises(Problem, match=r"^Cet ordinateur a un problème"), explained_in("fr"):
        raise Problem(DISK_FULL.cause)
    assert "The disk is full" in caplog.text
    with pytest.raises(Problem, match=r"^The disk is full"), explained_in("en"):
        raise Problem(DISK_FULL.cause)
    with pytest.raises(AttendanceError, match=r"^Non$"), explained_in("fr"):
        raise AttendanceError("Non")


@pytest.mark.skipif(not os.environ.get("CI"), reason="Only .ci/run is sure to have installed the fonts")
def test_the_fonts_that_the_manual_names_have_every_letter_of_the_notices(qapp, site):
    assert (
        pdf.font_warning([*LANGUAGES.values(), *(one.text for one in consent.notices(site).values())]) == ""
    )
