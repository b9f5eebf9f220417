"""Opens the real window in a made-up language that has no Latin letters, so any English word left shows."""

import json
import re
import runpy
import string
import subprocess
import sys
from datetime import time, timedelta

import pytest
from babel.messages.pofile import write_po

from attendance import settings
from attendance.access import accounts
from attendance.classes import courses, meetings, timetable
from attendance.clock import Clock
from attendance.people import roster
from attendance.schedules import assignments, leave, shifts
from attendance.timekeeping import corrections
from resources import catalogues, language_choice
from resources.language import LANGUAGES
from storage.tables import settings as stored_settings
from tests.support import ROOT
from tests.support.systems import user_folders

# Qt writes this language's dates in its own letters too.
CODE = "uk"
LETTERS = str.maketrans(string.ascii_letters, "абцдефгхийклмнопщрстувшжызАБЦДЕФГХИЙКЛМНОПЩРСТУВШЖЫЗ")
# Markup, paths, time zones, files and the notice's fields, and the names of the product, a key and languages.
NOT_OURS = re.compile(
    "|".join([r"<[^>]*>|\S*[/\\]\S*|UTC|\S+\.db|\{\w+\}|Rollbook|ABC|Language · Idioma", *LANGUAGES.values()])
)
# The payroll file is for another program, and the audit log's details hold settings' names and other codes.
SHOWS_CODES = re.compile("Save the payroll file|Change the layout|Audit log$")


def in_other_letters(text):
    if re.fullmatch("[dMy ]+", text):
        return text
    return "".join(
        part if part[:1] == "{" else part.translate(LETTERS) for part in re.split(r"(\{.*?\})", text)
    )


@pytest.fixture(scope="module")
def messages():
    found = runpy.run_path(str(ROOT / ".ci/messages.py"))["catalogue"]()
    for message in filter(lambda message: message.id, found):
        is_plural = message.pluralizable
        message.string = (
            tuple(map(in_other_letters, message.id)) if is_plural else in_other_letters(message.id)
        )
    return found


@pytest.fixture
def tour(messages, site, tmp_path, monkeypatch):
    """Adds the language and picks it as a user would, and returns a function that gives the English on each screen."""
    for name, folder in user_folders(tmp_path / "home").items():
        monkeypatch.setenv(name, folder)
    language_choice.save(CODE)
    (folder := catalogues.own_folder() / CODE).mkdir()
    (folder / "kiosk.po").write_text('msgid ""\nmsgstr "Language-Team: Мова\\n"', encoding="utf-8")
    with (folder / "window.po").open("wb") as file:
        write_po(file, messages, omit_header=True)

    def run():
        result = subprocess.run(
            [sys.executable, "-m", "tests.gui.language_tour", site.folder],
            cwd=ROOT,
            capture_output=True,
            encoding="utf-8",
        )
        assert result.returncode == 0, result.stderr
        return {
            screen["place"]: [
                text for text in screen["texts"] if re.search("[A-Za-z]{2}", NOT_OURS.sub("", text))
            ]
            for screen in map(json.loads, result.stdout.splitlines())
        }

    return run


def fill(site, kind):
    """Gives every page something to show, under names with no Latin letters."""
    settings.KIND.set(site, kind)
    settings.ORGANISATION.set(site, "Завод")
    owner, _ = accounts.add(site, accounts.Account("Оля", "owner"), "correct horse")
    site, today = site.signed_in_as(owner), Clock(site).today()
    first = today - timedelta(days=3)
    people = [
        roster.save(site, roster.Person(str(n), f"Іван {n}", "Цех", employed_from=first)) for n in (1, 2)
    ]
    leave.save(site, leave.Leave(people[1].uuid, "sick", first, today))
    if kind == "school":
        course = courses.save(site, courses.Course("Хімія"))
        courses.join(site, course, people, first)
        timetable.add(site, course, range(7), time(0, 1), time(0, 2), first)
        meetings.start(site, course)
    else:
        shift = shifts.add(site, shifts.Shift("День", time(9), time(17), tuple(range(7))))
        assignments.assign(site, shift, people, first)
        corrections.add(site, people[0], Clock(site).midnight(first) + timedelta(hours=10), "Забув")


@pytest.mark.parametrize("kind", ["workplace", "school"])
def test_no_english_is_left_on_the_pages_the_dialogs_or_the_kiosk(tour, site, kind):
    fill(site, kind)
    # Only the tour's process has the language, so this one would refuse it.
    with site.store.write():
        stored_settings.put(site.store, settings.LANGUAGE.name, CODE)
    english = tour()
    assert {place: texts for place, texts in english.items() if texts and not SHOWS_CODES.search(place)} == {}
    assert {
        "live Enrol someone step 1",
        "people record Face and PIN",
        "settings Checks",
        "kiosk keypad",
    } <= english.keys()
    assert len(english) > 40


def test_no_english_is_left_at_the_first_run(tour):
    english = tour()
    assert "first run step 6" in english
    assert {place: texts for place, texts in english.items() if texts} == {}
