import os
import subprocess
import sys
from itertools import pairwise

import pytest
from PySide6.QtCore import QLocale

from attendance import names
from gui import alphabet

IN_ORDER = {
    "en_GB": [
        "Zoe Abbot",
        "Ana Álvarez",
        "Bo Amis",
        "García López, María",
        "Martin Luther King, Jr.",
        "Madonna",
        "Van Morrison",
        "Åsa Öberg",
        "Al Smith Jr.",
        "Smith, Ann",
        "Bea Smith (Year 9)",
        "Jan van der Berg",
        "Al Young",
    ],
    "es_ES": [
        "Ana Álvarez",
        "Juan de la Cruz Zamora",
        "Zoe García",
        "José Luis García López",
        "Ana Nuñez",
        "Ana Ñandú",
        "Ana Ortiz y Abad",
    ],
    "sv_SE": ["Bo Andersson", "Carl von Linné", "Bo Olsson", "Bo Zorn", "Bo Åberg", "Bo Öberg"],
    "nl_NL": ["Jan van der Berg", "Piet van der Berg", "An Claes", "De Vries, An"],
    "hu_HU": ["Bartók Zoltán", "Kodály Anna"],
    "C": ["Ana Álvarez", "bo amis", "Al Young"],
}


def in_order(listed):
    return all(one < other for one, other in pairwise(map(names.by_surname, listed)))


@pytest.fixture
def speak():
    yield lambda language: names.use_alphabet(lambda: alphabet.of(QLocale(language)))
    names.use_alphabet()


@pytest.mark.parametrize("language", IN_ORDER)
def test_names_sort_by_surname_in_the_users_alphabet(speak, language):
    speak(language)
    assert in_order(IN_ORDER[language])


def test_without_qt_accents_and_case_are_ignored():
    names.use_alphabet()
    assert in_order(IN_ORDER["en_GB"])


@pytest.mark.parametrize("language", IN_ORDER)
def test_any_name_can_be_sorted(speak, language):
    speak(language)
    odd = [
        "",
        ",",
        "(x)",
        "Jr.",
        "van",
        "van der",
        ", Ann",
        "Smith,",
        "de la y",
        "李小龍",
        "a, b, c",
        "Jr. Jr. Jr.",
    ]
    assert sorted(sorted(odd, key=names.by_surname)) == sorted(odd)


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere LANG does not set the system's language.")
def test_a_swedish_computer_keeps_its_alphabet_under_an_english_window():
    code = """from PySide6.QtCore import QLocale; from gui import alphabet
QLocale.setDefault(QLocale("en_GB")); print(alphabet.of_user().language)"""
    swedish = os.environ | {"LC_ALL": "sv_SE.UTF-8", "LANGUAGE": "sv"}
    done = subprocess.run([sys.executable, "-c", code], env=swedish, capture_output=True, check=True)
    assert done.stdout.strip() == b"sv"
