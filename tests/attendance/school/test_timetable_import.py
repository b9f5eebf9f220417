"""Importing a timetable and class lists."""

from datetime import date, time, timedelta

import pytest
import xlsxwriter

from attendance.classes import courses, meetings, terms, timetable
from attendance.classes.terms import Term
from attendance.errors import AttendanceError
from attendance.imports.bad_rows import BadRows
from attendance.imports.columns import Options
from attendance.imports.dates import DateOrderNeeded
from attendance.imports.school import cells, members
from attendance.imports.school import timetable as importer
from attendance.people import roster
from storage.tables import uptime
from tests.attendance.office import on

pytest_plugins = ["tests.attendance.office"]

SPRING = on("2026-03-02"), on("2026-03-31")
HEADER = "Class,Day,Start,End,Room,Teacher\n"
FIRST = HEADER + 'Maths,"Mon, Wed",09:00,10:00,B12,Tess Ray\nArt,Tue,14:00,15:00,Studio,Al Fox\n'


class School:
    def __init__(self, office, folder):
        self.site, self.it_is, self.path = office.site, office.it_is, folder / "file.csv"
        self.it_is("2026-03-10 12:00")
        terms.save(self.site, Term("Spring", *SPRING))
        for number, group in enumerate(("7A", "7A", "7B"), 1):
            roster.save(self.site, roster.Person(f"0{number}", f"Student {number}", group))

    def load(self, text, kind=importer, **options):
        self.path.write_text(text, encoding="utf-8")
        return kind.apply(self.site, kind.read(self.path), **options)

    def lessons(self, name):
        found = sorted(
            timetable.listing(self.site, courses.require(self.site, name)), key=lambda one: one.first
        )
        return [
            f"{timetable.describe(one)} {one.room} {one.first:%m-%d}..{one.last or date.max:%m-%d}"
            for one in found
        ]

    def members(self, name):
        found = courses.memberships(
            self.site, courses.require(self.site, name), on("2026-01-01"), on("2027-01-01")
        )
        return [
            f"{person.person_id} {one.first:%m-%d}..{one.last or date.max:%m-%d}" for person, one in found
        ]

    @property
    def writes(self):
        return self.site.store.db.conn.total_changes


@pytest.fixture
def school(office, tmp_path):
    return School(office, tmp_path)


@pytest.mark.parametrize(
    ("cell", "days"),
    [
        ("Monday", "0"), ("Tues. & Thurs.", "13"), ("mon - thu", "0123"), ("Mon to Wed", "012"), ("MWF", "024"),
        ("TTh", "13"), ("TR", "13"), ("MTWThF", "01234"), ("MoWeFr", "024"), ("Mon-Wed-Fri", "024"), ("M W", "02"),
        ("miércoles y viernes", "24"), ("de lunes a jueves", "0123"), ("Mar/Jue", "13"), ("Sáb.", "5"),
        ("L-V", "01234"), ("L, M, X", "012"), ("Wednesdays", "2"), ("weekdays", "01234"),
    ],
)  # fmt: skip
def test_weekdays(cell, days):
    assert cells.weekdays(cell, cells.are_spanish("day", [cell])) == set(map(int, days))


@pytest.mark.parametrize("cell", ["1", "Month", "Mon A", "Funday", "Mon-"])
def test_what_is_no_weekday_is_refused(cell):
    with pytest.raises(AttendanceError, match="does not name days"):
        cells.weekdays(cell, False)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("9:00|10:30|", "09:00-10:30"), ("09:00 – 10:30||", "09:00-10:30"), ("0900|1030|", "09:00-10:30"),
        ("9.30|10h30|", "09:30-10:30"), ("1-2:30 PM||", "13:00-14:30"), ("11-1pm||", "11:00-13:00"),
        ("11:30 a. m. a 12:30 p. m.||", "11:30-12:30"), ("12:00 pm|1:00|", "12:00-13:00"),
        ("de 9 a 10||", "09:00-10:00"),
        ("0.375|0.5|", "09:00-12:00"), ("1899-12-30 14:00:00|15:00:00|", "14:00-15:00"), ("9am||90", "09:00-10:30"),
        ("9:00||1.5", "09:00-10:30"), ("9:00||01:30:00", "09:00-10:30"), ("2:00:00 PM|3:00:00 PM|", "14:00-15:00"),
    ],
)  # fmt: skip
def test_times(given, meant):
    assert "{:%H:%M}-{:%H:%M}".format(*cells.times(*given.split("|"))) == meant


@pytest.mark.parametrize(
    "given", ["1:00|2:00|", "12:00-1:00||", "9.5|10.5|", "9:00||", "25:00|26:00|", "23:00||120"]
)
def test_a_doubtful_time_is_refused(given):
    with pytest.raises(AttendanceError):
        cells.times(*given.split("|"))


def test_a_preview_changes_nothing_and_neither_does_a_second_import(school):
    school.path.write_text(FIRST)
    before = school.writes
    assert importer.preview(school.site, importer.read(school.path)).summary.startswith("New classes: 2.")
    assert school.writes == before
    school.load(FIRST)
    assert school.lessons("Maths") == ["mon 09:00-10:00 B12 03-02..03-31", "wed 09:00-10:00 B12 03-02..03-31"]
    assert courses.require(school.site, "Maths").teachers == ("Tess Ray",)
    school.it_is("2026-03-20 12:00")
    before = school.writes
    assert school.load(FIRST.replace("B12", "b 12")).summary.endswith("Unchanged: 2.")
    assert school.writes == before


def test_a_changed_file_leaves_the_meetings_that_were_held(school):
    school.load(FIRST)
    art = courses.require(school.site, "Art")
    held = meetings.between(school.site, art, SPRING[0], on("2026-03-10"))
    school.it_is("2026-03-10 14:30")
    changed = HEADER + "Art,Tue,16:00,17:00,C1,Bo Lee\n"
    assert "stay as they are: Maths." in school.load(changed).notes[-1]
    assert school.lessons("Art") == ["tue 14:00-15:00 Studio 03-02..03-10", "tue 16:00-17:00 C1 03-11..03-31"]
    assert meetings.between(school.site, art, SPRING[0], on("2026-03-10")) == held
    assert courses.require(school.site, "Art").teachers == ("Bo Lee",)
    assert school.load(changed).summary.endswith("Unchanged: 1.")
    school.load(changed, since=SPRING[0])
    assert school.lessons("Art") == ["tue 16:00-17:00 C1 03-02..03-31"]


def test_next_terms_file_adds_its_term_and_leaves_this_one_and_its_teacher(school):
    school.load(FIRST)
    school.load(
        "Course,Days,Time,Instructor,Semester,From,To\nArt,F,1-2pm,Bo Lee,Summer,13/04/2026,26/06/2026\n"
    )
    assert school.lessons("Art") == ["tue 14:00-15:00 Studio 03-02..03-31", "fri 13:00-14:00  04-13..06-26"]
    assert courses.require(school.site, "Art").teachers == ("Al Fox", "Bo Lee")
    assert terms.require(school.site, "Summer").last == on("2026-06-26")


def test_an_empty_cell_keeps_the_room_and_the_teacher(school):
    school.load(FIRST)
    assert school.load("Class,Day,From,To\nArt,Tue,14:00,15:00\n").summary.endswith("Unchanged: 1.")


def test_one_row_for_each_date_becomes_weekly_lessons(school):
    rows = [f"Art,2026-03-{day},09:00-10:00\n" for day in ("03", "10", "24", "31")]
    school.load("Class,Date,Time\n" + "".join(rows))
    assert school.lessons("Art") == ["tue 09:00-10:00  03-03..03-10", "tue 09:00-10:00  03-24..03-31"]


def test_a_workbooks_time_and_date_cells_beside_a_grid(school, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "horario.xlsx") as book:
        book.add_worksheet().write_row(0, 0, ["Hora", "Lunes", "Martes", "Miércoles"])
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Asignatura", "Día", "Aula", "Inicio", "Fin", "Hasta"])
        sheet.write_row(1, 0, ["Física", "M", 101])
        sheet.write_row(1, 3, [time(9, 6), time(13, 30)], book.add_format({"num_format": "h:mm AM/PM"}))
        sheet.write(1, 5, on("2026-03-24"), book.add_format({"num_format": "dd/mm/yy"}))
    importer.apply(school.site, importer.read(path))
    assert school.lessons("Física") == ["tue 09:06-13:30 101 03-02..03-24"]


@pytest.mark.parametrize(
    "grid",
    [
        "Period,Mon,Tue,Wed\n1,Maths,Art,Maths\n",
        "Class,Time,Monday,Tuesday,Wednesday\n7A,9:00-10:00,Maths,Art,Maths\n",
        "Day;9:00;10:00;11:00\nMon;Maths;Art;PE\nTue;Art;PE;Art\nWed;PE;PE;Art\n",
    ],
)
def test_a_grid_is_told_what_layout_is_needed(school, grid):
    with pytest.raises(AttendanceError, match="one row for each lesson"):
        school.load(grid)


def test_every_bad_row_is_listed_and_skipping_one_stops_no_lesson(school):
    school.load(FIRST)
    rows = (
        "Maths,Mon,9:00,10:00,,",
        "Maths,Wod,9:00,10:00,,",
        "Maths,Mon,9:30,11:00,,",
        "PE,Fri,9:00,10:00,,Autumn",
    )
    text = "Class,Day,Start,End,Week,Term\n" + "\n".join([*rows, "PE,Thu,9:00,10:00,A,"])
    with pytest.raises(BadRows) as found:
        school.load(text)
    assert [row.number for row in found.value.rows] == [3, 4, 5, 6]
    assert school.load(text, skip_bad=True).summary == "New classes: 0. Changed: 0. Unchanged: 1."


def test_an_ambiguous_date_is_asked_about(school):
    with pytest.raises(DateOrderNeeded):
        school.load("Class,Day,Time,Start date\nArt,Mon,9-10,02/03/2026\n")
    assert importer.read(school.path, Options(date_order="mdy")).entries[0].first == on("2026-02-03")


def test_a_clash_is_pointed_out(school):
    done = school.load(FIRST + "PE,Wed,09:30,10:30,b12,\n")
    assert done.notes[0] == "Maths and PE are both in B12 on wed 09:30-10:30."


@pytest.mark.parametrize("header", ["Subject,Group", "Subject,Class", "Course,Group"])
def test_each_group_gets_its_own_class_of_a_subject(school, header):
    rows = "Maths,7A,Mon,9-10", "Maths,7b,Tue,9-10", "PE 7,7A,Fri,9-10", "PE 7,7b,Fri,9-10"
    school.load(f"{header},Day,Time\n" + "\n".join(rows))
    [*_, sport] = names = [course.name for course in courses.listing(school.site)]
    assert names[:-1] == ["Maths 7A", "Maths 7b"]
    assert school.members("Maths 7A") == ["01 03-02..03-31", "02 03-02..03-31"]
    assert len(school.members(sport)) == 3


def test_class_lists_fill_classes_from_the_terms_start(school):
    school.load(FIRST + '"Logic, advanced",Fri,09:00,10:00,,\n')
    text = 'Student ID,Class 1,Class 2\n01,"maths, Logic, advanced",Art\n02,Art,\n02,Maths; Art,\n3,Art,\n'
    assert list(school.load(text, members).proposals) == ["3"]
    assert school.members("Art") == school.members("Maths") == ["01 03-02..03-31", "02 03-02..03-31"]
    assert school.members("Logic, advanced") == ["01 03-02..03-31"]
    before = school.writes
    assert school.load(text, members).summary == "New places in classes: 0. Unchanged: 5."
    assert school.writes == before


def test_a_newcomer_is_not_absent_from_earlier_meetings_and_a_leaver_stays_out(school):
    school.load(FIRST)
    school.load("ID,Class\n01,Art\n", members)
    art = courses.require(school.site, "Art")
    meetings.open_roll_call(school.site, meetings.find(school.site, art, on("2026-03-03")))
    courses.leave(school.site, art, [roster.require(school.site, "01")])
    school.load("ID,Class\n01,Art\n02,Art\n", members)
    assert school.members("Art") == ["01 03-02..03-09", "02 03-10..03-31"]


def test_class_lists_refuse_unknown_students_and_classes(school):
    school.load(FIRST)
    with pytest.raises(BadRows, match=r"(?s)No one has the ID 99.*no class named Latin"):
        school.load("ID,Class\n01,Art\n99,Art\n02,Art; Latin\n", members)
    assert school.members("Art") == []


def test_nothing_is_back_dated_to_when_a_door_was_working(school):
    uptime.beat(school.site.store, "Door", school.site.now() - timedelta(days=5), "studio")
    school.load(FIRST)
    school.load("ID,Class\n01,Art; Maths\n", members)
    assert school.lessons("Art") == ["tue 14:00-15:00 Studio 03-10..03-31"]
    assert (school.members("Art"), school.members("Maths")) == (["01 03-10..03-31"], ["01 03-02..03-31"])
    maths, term = courses.require(school.site, "Maths"), terms.current(school.site)
    starts = [timetable.dates_in(school.site, maths, term, room)[0] for room in ("B12", "Studio")]
    assert starts == [SPRING[0], on("2026-03-10")]


def test_a_class_that_begins_after_the_term_is_joined_for_its_own_dates(school):
    school.load('Class,Day,Time,Start date,End date\n"Summer\nart",Mon,9-10,2026-06-01,2026-06-30\n')
    school.load("ID,Class\n01,Summer art\n", members)
    assert school.members("Summer art") == ["01 06-01..06-30"]
