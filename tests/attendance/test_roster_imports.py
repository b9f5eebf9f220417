"""What a roster can carry, its bad rows, and departments and payroll numbers wherever they are entered."""

import json
from dataclasses import replace

import pytest

from attendance.access import accounts
from attendance.classes import courses
from attendance.errors import AttendanceError
from attendance.imports import history, roster
from attendance.imports.bad_rows import BadRows
from attendance.imports.rosters.name_order import natural
from attendance.people import roster as people
from attendance.reports.selection import Who
from attendance.schedules import assignments
from attendance.timekeeping import periods
from storage.tables import people as stored
from storage.tables.access import accounts as stored_accounts
from storage.tables.access.accounts import Account
from storage.tables.hours.schedules import ROTATIONS, Rotation
from storage.tables.people import Person
from tests.attendance.office import on

pytest_plugins = ["tests.attendance.office"]


@pytest.fixture
def load(office, tmp_path):
    stored_accounts.save(office.site.store, Account("Sue Lim", "supervisor"), office.site.now())

    def run(text, **how):
        (tmp_path / "staff.csv").write_text(text, encoding="utf-8")
        return roster.apply(office.site, roster.read(tmp_path / "staff.csv"), **how)

    return run


@pytest.mark.parametrize(
    "name",
    [
        *(
            "Dana Fox, RN",
            "Dana Fox, R.N.",
            "DANA FOX, RN",
            "Dana Fox, RN, BSN",
            "Dana Fox, RN BSN",
            "Fox, Jr.",
        ),
        *(
            "Dana Fox, Ph.D.",
            "Dana Fox, M.D.",
            "Dana Fox, PA-C",
            "Dana Fox, CCRN",
            "Dana Fox, MEd",
            "Al Fox, III",
        ),
    ],
)
def test_a_name_with_a_suffix_is_not_turned_round(name):
    assert natural(name) == name


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Fox, Dana, RN, BSN", "Dana Fox, RN, BSN"),
        ("Fox, Jr., Al", "Al Fox, Jr."),
        ("Fox, Al Jr.", "Al Fox Jr."),
        ("Fox, AJ", "AJ Fox"),
        ("DE LA CRUZ, ANA", "ANA DE LA CRUZ"),
        ("Van Dyke, Ed", "Ed Van Dyke"),
        ("Li, Meng", "Meng Li"),
        ("Rahman, Md Abdul", "Md Abdul Rahman"),
    ],
)
def test_last_and_first_are_turned_round(name, expected):
    assert natural(name) == expected


def test_a_roster_gives_shifts_supervisors_and_payroll_numbers(office, load):
    site = office.site
    steps, crews = (office.day.uuid, None), (("A", 0), ("B", 1))
    ROTATIONS.save(site.store, [Rotation(name="Two", anchor=on("2026-01-01"), steps=steps, crews=crews)])
    text = "ID,Name,Payroll No,Shift,Crew,Supervisor\n1,Ana,P1,day,,sue lim\n2,Bo,P2,Two,b,\n3,Cy,-,,,\n"
    load(text, since=on("2026-11-02"))
    ana, bo, cy = people.everyone(site)
    assert [one.payroll_number for one in (ana, bo, cy)] == ["P1", "P2", ""]
    assert {(one.person, one.crew, one.first) for one in assignments.listing(site)} == {
        (ana.uuid, "", on("2026-11-02")),
        (bo.uuid, "B", on("2026-11-02")),
    }
    assert {uuid: one.name for uuid, one in accounts.supervisors(site).items()} == {ana.uuid: "Sue Lim"}
    office.assign(ana, office.night, "2026-12-01", "2026-12-04")
    assert len(load(text).unchanged) == 3 and len(assignments.listing(site)) == 3
    assert len(history.listing(site)) == 1


def test_a_back_dated_shift_shows_its_days_and_spares_a_closed_period(office, tmp_path):
    site = office.site
    office.hire()
    periods.close(site, on("2026-10-01"), on("2026-10-31"))
    (tmp_path / "in.csv").write_text("ID,Name,Shift\n1,Ana,Day\n")
    found = roster.read(tmp_path / "in.csv")
    past = roster.effect(site, roster.preview(site, found, since=on("2026-11-30")))
    assert [change.day for change in past.changed] == [on("2026-11-30")] and not assignments.listing(site)
    with pytest.raises(AttendanceError, match="is closed"):
        roster.preview(site, found, since=on("2026-10-31"))


MESSY = """ID,Name,Start date,End date,Payroll number,Shift,Supervisor
1,Ana,2026-01-05,,,Day,
,No One,,,,,
3,Cy,soon,,,,
4,Di,2026-01-06,soon,,,
5,Ed,,,,Dusk,Nobody
6,Flo,,,P6,,
7,Gus,,,p6,,
8,Hal,,,,Day,
8,Hal,,,,Night,
9,Ida,2026-02-01,2026-01-01,,,
10,Jo,,,,,,extra
11,Kit,,,1.2E+11,,
"""


def test_all_bad_rows_are_found_at_once_and_can_be_skipped(office, load):
    with pytest.raises(BadRows) as found:
        load(MESSY)
    causes = {row.number: row.cause for row in found.value.rows}
    assert [*causes] == [*range(3, 14)] and people.everyone(office.site) == []
    assert "'soon' is not a date" in causes[4] and causes[4] == causes[5]
    assert "There are: Day, Night" in causes[6] and "An owner can add one" in causes[6]
    assert "Gus has the payroll number" in causes[7] and "differ in shift" in causes[9]
    assert load(MESSY, skip_bad=True).skipped == found.value.rows
    assert [one.name for one in people.everyone(office.site)] == ["Ana"]
    assert history.listing(office.site)[0].skipped == 11


def test_two_people_never_share_a_payroll_number(office, load):
    office.hire("1", payroll_number="P1")
    bo = office.hire("2", name="Bo", payroll_number="P2")
    with pytest.raises(AttendanceError, match="P1 already belongs to Ana"):
        people.save(office.site, replace(bo, payroll_number=" p1"))
    with pytest.raises(BadRows, match="Ana has the payroll number P1"):
        load("ID,Name,Payroll number\n3,Cy,P1\n")
    load("ID,Name,Payroll number\n1,Ana,P2\n2,Bo,P1\n")
    assert [one.payroll_number for one in people.everyone(office.site)] == ["P2", "P1"]
    history.undo(office.site, history.listing(office.site)[0].key)
    assert [one.payroll_number for one in people.everyone(office.site)] == ["P1", "P2"]


def test_a_payroll_number_is_the_id_only_where_there_is_no_other(office, load):
    load("Payroll number,Name\nP1,Ana\n")
    with pytest.raises(BadRows, match="Ana is already here, with the ID P1"):
        load("ID,Payroll number,Name\n1,P1,Ana\n")


def test_departments_that_differ_in_case_or_spacing_are_one(office, load):
    site = office.site
    load("ID,Name,Department\n1,A,CAFÉ  BAR\n2,B,Café Bar\n3,C,Year 1 2\n4,D,Year 12\n")
    assert office.hire("5", department="cafébar").department == "Café Bar"
    assert len(load("ID,Name,Department\n1,A,café bar\n").unchanged) == 1
    # As an earlier version stored it.
    stored.save(site.store, [Person("6", "F", "CAFÉ BAR")], site.now())
    assert people.departments(site) == ["Café Bar", "Year 1 2", "Year 12"]
    *_, last = found = Who("café bar").people(site, on("2026-11-01"), on("2026-11-30"))
    assert [one.department for one in found] == ["Café Bar"] * 4
    assert people.save(site, replace(last, department="Stores")).department == "Stores"
    assert people.save(site, replace(people.require(site, "6"), department="STORES")).department == "STORES"


def test_the_commands(rollbook, tmp_path):
    (path := tmp_path / "staff.csv").write_text("ID,Name\n1,Ana\n" + "".join(f"{n},\n" for n in range(2, 30)))
    refused = rollbook("people", "import", path, code=1).err
    assert "Row 30: 29 has no name" in refused and "--skip-bad" in refused
    assert "28 bad rows are skipped" in rollbook("people", "import", path, "--skip-bad").err
    rollbook("people", "add", "40", "Bo", "--payroll-number", "P40")
    key = json.loads(rollbook("imports", "list", "--json").out)["key"]
    assert "Nothing was changed" in rollbook("imports", "undo", key, "--preview").err
    assert "People removed: 1" in rollbook("imports", "undo", key, "--yes").err
    assert json.loads(rollbook("people", "list", "--json").out)["payroll_number"] == "P40"


@pytest.mark.parametrize(("name", "members"), [("7a", ["1", "3", "4", "6"]), ("Choir", [*"123456"])])
def test_a_class_column_that_names_the_class_keeps_other_classes_out(site, tmp_path, name, members):
    path = tmp_path / "pupils.csv"
    path.write_text(
        "ID,Name,Class,Class\n1,Amy,7A\n2,Ben,7B\n3,Cat,Art; 7A\n4,Dev,7B\n4,Dev,7A\n5,Eve,\n6,Fay,Art,7A\n"
    )
    course = courses.save(site, courses.Course(name))
    done = roster.apply(site, roster.read(path), course=course)
    assert (len(done.added), sorted(one.person_id for one in courses.members(site, course))) == (6, members)
