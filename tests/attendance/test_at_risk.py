import csv
import random
from collections import defaultdict
from datetime import time, timedelta

import openpyxl
import pytest

from attendance import reports, settings
from attendance.access import accounts
from attendance.checkin import punching
from attendance.classes import courses, marks, meetings, school_day, school_hours, standings, timetable
from attendance.classes.standings import Limits
from attendance.people import roster
from attendance.reports.school import at_risk
from attendance.roles import NotAllowed
from attendance.schedules import leave
from storage.tables.access import accounts as stored_accounts
from storage.tables.punches import Punch
from tests.attendance.office import on

pytest_plugins = ["tests.attendance.office"]

MARCH = on("2026-03-02"), on("2026-03-31")
STATUS_OF = {"P": "present", "L": "late", "E": "excused", "A": "absent"}


@pytest.fixture(autouse=True)
def end_of_march(office):
    office.it_is("2026-03-31 18:00")


def daily_class(site, name):
    course = courses.save(site, courses.Course(name))
    timetable.add(site, course, range(5), time(10), time(11), *MARCH)
    return course


def attend(site, course, name, letters, email=""):
    """Marks a student at the class's first meetings. A dash leaves one unmarked."""
    person = roster.find(site, name) or roster.save(site, roster.Person(name, name, email=email))
    courses.join(site, course, [person], MARCH[0])
    for meeting, letter in zip(meetings.between(site, course, *MARCH), letters, strict=False):
        if letter != "-":
            marks.mark(site, meeting, [person], STATUS_OF[letter])
    return person


def reasons(site, **options):
    return {row["name"]: row["why"] for row in at_risk.students(site, *MARCH, **options).records()}


def test_the_list_says_why_and_in_which_class(site):
    art, maths = daily_class(site, "Art"), daily_class(site, "Maths")
    attend(site, art, "Zoe Abbot", "APL")
    attend(site, maths, "Zoe Abbot", "AAP")
    attend(site, art, "Ann Young", "PPPPPPPPPAEA-A")
    attend(site, art, "Came Back", "PPPPPPPPPAAAL")
    attend(site, art, "On Level", "PPPA")
    attend(site, art, "Never Marked", "")
    courses.leave(site, art, [attend(site, art, "Has Left", "AAAA")], MARCH[1])
    assert list(reasons(site).items()) == [
        ("Zoe Abbot", "Maths: attended 1 of 3 (33%). Art: attended 2 of 3 (66%)."),
        ("Ann Young", "Art: attended 9 of 12 (75%), absent the last 3 times."),
    ]
    assert list(reasons(site, level=0)) == ["Ann Young"]
    assert list(reasons(site, who=reports.Who(course=maths))) == ["Zoe Abbot"]
    assert list(reasons(site, who=reports.Who(person_ids=("Ann Young",)))) == ["Ann Young"]
    settings.ABSENCES_RUNNING.set(site, "0")
    assert list(reasons(site)) == ["Zoe Abbot"]


def test_the_percentage_for_a_letter_is_whole(site):
    attend(site, daily_class(site, "Maths"), "Ben", "PAP")
    assert [row["percentage"] for row in at_risk.students(site, *MARCH).records()] == [66]


def test_the_files_suit_a_mail_merge(site, tmp_path):
    course = daily_class(site, "=1+1")
    attend(site, course, "007", "A", "bond@example.org")
    attend(site, course, "=Sum(A1)", "A")
    table = at_risk.students(site, *MARCH)
    assert "1 student has no email: =Sum(A1)." in table.note
    for name in ("risk.csv", "risk.xlsx"):
        reports.save(table, tmp_path / name)
    with (tmp_path / "risk.csv").open(encoding="utf-8-sig", newline="") as file:
        found = {row["name"]: (row["email"], row["classes"]) for row in csv.DictReader(file)}
    assert found == {"007": ("bond@example.org", "'=1+1"), "'=Sum(A1)": ("", "'=1+1")}
    headings, *rows = openpyxl.load_workbook(tmp_path / "risk.xlsx").worksheets[0].rows
    assert [cell.value for cell in headings[:4]] == ["ID", "Name", "Email", "Classes"]
    assert {(row[1].value, row[1].data_type) for row in rows} == {("007", "s"), ("=Sum(A1)", "s")}


def test_the_school_day_is_one_more_class_and_a_teacher_sees_only_their_own(site):
    art, maths = daily_class(site, "Art"), daily_class(site, "Maths")
    ana, ben = attend(site, art, "Ana", "A"), attend(site, maths, "Ben", "A")
    attend(site, maths, "Ana", "A")
    school_hours.change(site, school_hours.SchoolHours(), MARCH[0])
    school_day.mark(site, [ana], MARCH[0], "absent")
    assert "School day: attended 0 of 1 (0%)." in reasons(site)["Ana"]
    assert [one.name for one, _ in standings.of_student(site, ana, *MARCH)] == ["School day", "Art", "Maths"]

    account = stored_accounts.Account("Tess", "teacher")
    stored_accounts.ACCOUNTS.save(site.store, [account], added_at=0)
    accounts.set_teachers(site, art, [account])
    tess = site.signed_in_as(account)
    assert reasons(tess) == {"Ana": "Art: attended 0 of 1 (0%)."}
    assert [one.name for one, _ in standings.of_student(tess, ana, *MARCH)] == ["Art"]
    with pytest.raises(NotAllowed):
        standings.of_student(tess, ben, *MARCH)
    with pytest.raises(NotAllowed):
        reasons(tess, who=reports.Who(course=maths))


@pytest.mark.parametrize("seed", range(3))
def test_the_list_the_records_and_the_rolls_agree(office, site, seed):
    chance, course = random.Random(seed), daily_class(site, "Art")
    everyone = [roster.save(site, roster.Person(str(n), f"Student {n}")) for n in range(8)]
    with site.store.write():
        for person in everyone[1:]:
            day = MARCH[0] + timedelta(chance.randrange(20))
            courses.join(site, course, [person], chance.choice((MARCH[0], day)))
            leave.save(site, leave.Leave(person.uuid, "sick", day, day + timedelta(2)))
        for meeting in meetings.between(site, course, *MARCH):
            post = punching.Post("Door", meeting=meetings.keep(site, meeting).uuid)
            for minute in range(chance.choice((0, 2, 12))):
                office.it_is(f"{meeting.day} 10:{minute:02}")
                one, now = chance.choice(everyone), site.now()
                match chance.choice(("passed", "passed", "photo", "unsure", "hand", "clear", "finish")):
                    case "unsure":
                        punching.queue(site, post.sighting(now, one.uuid, "basic", 0.5))
                    case "hand":
                        marks.mark(site, meeting, [one], chance.choice([*STATUS_OF.values()]))
                    case "clear":
                        marks.clear(site, meeting, [one])
                    case "finish":
                        marks.finish(site, meeting)
                    case how:
                        punching.record(
                            site, Punch(now, one.uuid, "face", meeting=meeting.uuid, liveness=how)
                        )
            meetings.cancel(site, meeting, cancelled=chance.random() < 0.1)
    office.it_is("2026-03-31 18:00")
    in_rolls = defaultdict(list)
    for roll in marks.between(site, course, *MARCH):
        for mark in roll.members if roll.counts else ():
            in_rolls[mark.person].append(mark.status)
    listed = {its[0].person: its[0] for its in standings.at_risk(site, *MARCH, Limits(101, 1))}
    assert listed.keys() == in_rolls.keys() == {*everyone[1:]}
    for person, statuses in in_rolls.items():
        [(standing, entries)] = standings.of_student(site, person, *MARCH)
        assert [entry.status for entry in entries] == statuses
        assert {status: n for status, n in listed[person].counts.items() if n} == standing.counts
        assert listed[person].run == standing.run
