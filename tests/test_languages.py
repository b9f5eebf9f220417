"""Choosing a language, reading its files, and what must stay the same in all of them."""

import csv
import os
import plistlib
import subprocess
import sys
import threading
from zipfile import ZipFile

import pytest

from attendance import settings
from attendance.pay import export_layout, policies
from attendance.people import consent, notice_texts, roster
from resources import catalogues, language_choice
from resources.language import LANGUAGES, WINDOW_LANGUAGES, count_text, is_right_to_left, speaking, tr, trn
from tests.support import ROOT
from tests.support.systems import user_folders

SYSTEM_VARIABLES = "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    for name, folder in user_folders(tmp_path / "home").items():
        monkeypatch.setenv(name, folder)
    for name in ("ROLLBOOK_LANGUAGE", *SYSTEM_VARIABLES):
        monkeypatch.delenv(name, raising=False)
    catalogues.load.cache_clear()
    yield tmp_path / "home"
    catalogues.load.cache_clear()


def command(tmp_path, *arguments, **variables):
    line = [sys.executable, ROOT / "main.py", "--data", tmp_path / "data", *arguments]
    return subprocess.run(line, env=os.environ | variables, capture_output=True, check=True).stdout


def test_the_kiosk_has_eight_languages_and_the_window_two():
    assert sorted(LANGUAGES) == ["ar", "de", "en", "es", "fr", "hi", "pt", "zh"]
    assert WINDOW_LANGUAGES == {"en": "English", "es": "Español"}
    assert list(filter(is_right_to_left, LANGUAGES)) == ["ar"]


def test_a_language_is_spoken_only_inside_its_block_and_on_its_thread():
    heard = []
    with speaking("fr"):
        other = threading.Thread(target=lambda: heard.append(tr("Close")))
        other.start()
        other.join()
        with speaking("no such language"):
            heard.append(tr("Close"))
        heard.append(tr("Close"))
    assert [*heard, tr("Close")] == ["Close", "Close", "Fermer", "Close"]


@pytest.mark.parametrize(
    ("code", "count", "text"),
    [("en", 0, "0 days"), ("fr", 0, "0 jour"), ("zh", 2, "2 天"), ("ar", 2, "يومين"), ("ar", 7, "7 أيام")],
)
def test_each_language_has_its_own_plurals(code, count, text):
    with speaking(code):
        assert trn("{count} day", "{count} days", count) == text


def test_spanish_has_no_comma_between_thousands_since_it_marks_decimals():
    with speaking("es"):
        assert count_text(1234) == "1234"
    assert count_text(1234) == "1,234"


@pytest.mark.parametrize(
    ("system", "saved", "window"),
    [
        ("es_MX.UTF-8", "", "es"),
        ("fr_FR.UTF-8", "", "en"),
        ("ca:es:en", "", "es"),
        ("en_GB:es", "", "en"),
        ("es_ES", "en", "en"),
        ("C", "es", "es"),
        ("es_ES", "gone", "es"),
    ],
)
def test_the_window_follows_the_choice_or_else_the_system(own_home, monkeypatch, system, saved, window):
    monkeypatch.setenv("LANGUAGE", system)
    language_choice.save(saved)
    assert language_choice.for_window(WINDOW_LANGUAGES) == window
    assert language_choice.for_commands(WINDOW_LANGUAGES) == "en"


def test_a_mac_needs_no_variable(own_home, monkeypatch):
    (folder := own_home / "Library/Preferences").mkdir(parents=True)
    (folder / ".GlobalPreferences.plist").write_bytes(plistlib.dumps({"AppleLanguages": ["es-419", "en"]}))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        assert language_choice.of_system() == ["es-419", "en"]


def test_a_users_corrections_win_and_their_slips_are_passed_over(own_home):
    (folder := catalogues.own_folder() / "fr").mkdir(parents=True)
    (folder / "kiosk.po").write_bytes(
        '\ufeffmsgid "Close"\r\nmsgstr "Quitter"\r\n\r\n'
        'msgid "Already in at {time}"\r\nmsgstr "Déjà là à {heure}"\r\n\r\n'
        'msgid "Already out at {time}"\r\nmsgstr "Déjà parti à {time"\r\n\r\n'
        'msgid "Cancel"\r\nmsgstr "C:\\dossier"\r\n\r\n'
        'msgid "Delete"\r\nmsgstr "Dire "non" ici"\r\n\r\n'
        'msgid "Language"\r\nmsgstr "Langage'.encode()
    )
    with speaking("fr"):
        assert [tr("Close"), tr("Cancel"), tr("Delete"), tr("Language")] == [
            "Quitter",
            "Annuler",
            "Effacer",
            "Langue",
        ]
        assert tr("Already in at {time}") == "Arrivée déjà notée à {time}"
        assert tr("Already out at {time}") == "Départ déjà noté à {time}"


def test_a_script_gets_the_same_output_on_a_spanish_computer(own_home, rollbook, tmp_path):
    rollbook("people", "add", "1", "Ana")
    rollbook("punches", "add", "1", "2026-03-02 09:00", "--reason", "Forgot")
    language_choice.save("es")
    report = "report", "daily", "--month", "2026-03", "--json"
    written = command(tmp_path, *report, LANG="es_ES.UTF-8", LANGUAGE="es")
    assert written.decode().splitlines() == rollbook(*report).out.splitlines() != []


def test_punches_saved_as_a_spanish_workbook_can_be_imported(own_home, rollbook, site, tmp_path):
    rollbook("people", "add", "1", "Ana")
    for moment, way in (("09:00", "in"), ("12:00", "out"), ("17:00", "out")):
        rollbook("punches", "add", "1", f"2026-03-02 {moment}", "--reason", "Forgot", "--direction", way)
    rollbook("punches", "void", "1", "2026-03-02 12:00", "--reason", "Wrong")
    report, book = ("report", "punches", "--month", "2026-03"), tmp_path / "fichajes.xlsx"
    command(tmp_path, *report, "-o", book, ROLLBOOK_LANGUAGE="es")
    assert "Sentido" in ZipFile(book).read("xl/worksheets/sheet1.xml").decode()
    other = "--data", tmp_path / "other"
    rollbook("people", "add", "1", "Ana", *other)
    rollbook("punches", "import", book, *other)
    found = [(row["time"][11:16], row["direction"]) for row in rollbook(*report, "--json", *other).rows]
    assert found == [("09:00", "in"), ("17:00", "out")]


def test_the_payroll_files_usual_headings_and_codes_are_english_in_a_spanish_window():
    with speaking("es"):
        layout = export_layout.Layout().with_codes(["regular", "leave:sick"])
    assert list(layout.columns.values()) == ["Payroll number", "Name", "Pay code", "Hours"]
    assert list(layout.codes.values()) == ["Regular", "Sick leave"]


def test_a_preset_is_known_whatever_language_named_it(site):
    assert policies.preset_of(policies.add(site, policies.from_preset("none", "Sueldo fijo"))) == "none"


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_notice_is_filled_in_in_every_language(site, code):
    settings.ORGANISATION.set(site, "Acme")
    shown = consent.notice_in(site, code)
    assert shown.language == code
    assert "Acme" in shown.text and "30" in shown.text and "{" not in shown.text
    assert (
        ("Encrypted" in shown.text) == ("Signature (of" in consent.for_signing(shown).text) == (code == "en")
    )


def test_a_sites_own_notice_is_shown_to_everyone_in_the_language_it_was_written_in(site, rollbook):
    settings.LANGUAGE.set(site, "fr")
    assert consent.template(site).startswith("Utilisation de votre visage")
    consent.set_notice(site, "Gardé {retention}.")
    settings.LANGUAGE.set(site, "de")
    assert set(consent.notices(site).values()) == {consent.Notice("Gardé 30 jours.", "fr", True)}
    assert "shown as it was written" in rollbook("notice", "show", "--language", "ar").err
    rollbook("notice", "reset")
    assert rollbook("notice", "show").out.startswith("Erfassung der Anwesenheit")


def test_an_edited_notice_in_any_language_says_when_faces_go_to_a_server(site, monkeypatch):
    settings.LANGUAGE.set(site, "es")
    consent.set_notice(site, f"Nuestras palabras. {consent.notice(site)}")
    monkeypatch.setattr(type(site), "station", "joined")
    with speaking("es"):
        assert tr(notice_texts.WITH_A_SERVER) in consent.notice(site)


def test_a_persons_choices_are_audited_exported_and_kept_by_an_import_and_its_undo(site, rollbook, tmp_path):
    def choices():
        person = roster.require(site, "1")
        return person.name, settings.language_for(site, person), person.cannot_turn

    assert "need a PIN" in rollbook("people", "add", "1", "Ana", "--language", "AR", "--cannot-turn").err
    (file := tmp_path / "roster.csv").write_text("id,name\n1,Ana Ruiz\n", encoding="utf-8")
    rollbook("people", "import", file)
    assert choices() == ("Ana Ruiz", "ar", True)
    rollbook("imports", "undo", rollbook("imports", "list", "--json").rows[0]["key"], "--yes")
    assert choices() == ("Ana", "ar", True)

    rollbook("people", "export", "1", "-o", tmp_path / "ana.zip")
    [row] = csv.DictReader(ZipFile(tmp_path / "ana.zip").read("people.csv").decode("utf-8-sig").splitlines())
    assert (row["language"], row["cannot_turn"]) == ("ar", "1")

    rollbook("people", "edit", "1", "--language", "xx", code=2)
    rollbook("people", "edit", "1", "--language", "none", "--can-turn")
    settings.LANGUAGE.set(site, "pt")
    assert choices() == ("Ana", "pt", False)
    actions = {row["action"] for row in rollbook("audit", "--json").rows}
    assert {"set language", "reset language", "excuse from head turn", "ask for head turn again"} <= actions
