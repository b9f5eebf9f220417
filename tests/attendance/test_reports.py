import csv
from dataclasses import replace
from datetime import datetime, timedelta

import openpyxl
import pytest

from attendance import reports, settings
from attendance.classes import courses
from attendance.errors import AttendanceError
from attendance.imports import roster
from attendance.people import roster as people
from attendance.progress import silent
from attendance.reports import audit_log, catalogue
from attendance.timekeeping import periods
from attendance.vocabulary.report_list import REPORTS
from tests.attendance.office import on

pytest_plugins = ["tests.attendance.office"]

WEEK = on("2026-03-02"), on("2026-03-08")


@pytest.fixture
def site_with_a_week(office):
    ana = office.hire("007", office.day, "=1+1", department="Sales")
    office.punch(ana, "2026-03-02", "09:05", "17:00")
    office.punch(ana, "2026-03-03", "09:06", "09:07", "17:30")
    office.punch(ana, "2026-03-04", "08:55")
    office.punch(ana, "2026-03-05", "08:58", "17:02")
    office.hire("8", name="<r><b>Ben</r>")
    return office.site


def lines(table, path):
    reports.save(table, path)
    # Frappe takes a byte-order mark for part of the first heading.
    assert path.read_bytes().startswith(b"\xef\xbb\xbf") == (table.title != "Frappe HRMS")
    return path.read_text("utf-8-sig").splitlines()


def test_timesheet_totals(site_with_a_week):
    [row] = reports.timesheet(site_with_a_week, *WEEK, reports.Who("sales")).records()
    expected = {
        "worked": "22:53",
        "regular": "22:25",
        "overtime": "0:28",
        "late": "0:06",
        "worked_hours": 22.88,
    }
    expected |= {"days_worked": 3, "late_days": 1, "absent_days": 1, "unresolved_days": 1}
    assert {name: row[name] for name in expected} == expected


def test_grid_and_headcount(site_with_a_week):
    assert "".join(reports.grid(site_with_a_week, *WEEK).rows[0][2:9]) == "PL?PA··"
    assert [row["late"] for row in reports.headcount(site_with_a_week, *WEEK).records()][:3] == [0, 1, 0]


def test_csv_keeps_a_formula_as_text_and_the_roster_import_reads_it_back(site_with_a_week, tmp_path):
    rows = list(csv.DictReader(lines(reports.timesheet(site_with_a_week, *WEEK), tmp_path / "t.CSV")))
    assert (rows[0]["person_id"], rows[0]["name"]) == ("007", "'=1+1")
    assert len(roster.preview(site_with_a_week, roster.read(tmp_path / "t.CSV")).unchanged) == 2


@pytest.mark.parametrize(
    ("person_id", "written"),
    [("007", "007"), ("-5", "-5"), ("+447700", "+447700"), ("-5+1", "'-5+1"), ("@A1", "'@A1")],
)
def test_csv_marks_an_id_as_text_only_if_a_spreadsheet_would_run_it(office, tmp_path, person_id, written):
    office.punch(office.hire(person_id), "2026-03-02", "09:00")
    assert lines(reports.frappe(office.site, *WEEK), tmp_path / "f.csv")[1].split(",")[0] == written


def test_excel_has_real_types(site_with_a_week, tmp_path):
    reports.save(reports.daily(site_with_a_week, *WEEK), tmp_path / "d.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "d.xlsx").active
    late = {head.value: cell for head, cell in zip(sheet[1], sheet[3], strict=True)}
    assert [(late[name].value, late[name].data_type) for name in ("ID", "Name")] == [
        ("007", "s"),
        ("=1+1", "s"),
    ]
    assert (late["Date"].value, late["In"].value) == (datetime(2026, 3, 3), datetime(2026, 3, 3, 9, 6))
    assert (late["Worked"].value, late["Worked (min)"].value) == (timedelta(minutes=474), 474)
    assert late["Status"].fill.fgColor.rgb.endswith(reports.COLOURS["late"][1:])
    assert sheet.freeze_panes == "D2"
    assert sheet["C9"].value.strip() == "<r><b>Ben</r>"


def test_excel_has_totals_and_says_what_it_covers_but_csv_has_only_rows(office, site_with_a_week, tmp_path):
    settings.ORGANISATION.set(office.site, "=Smith & Sons")
    table = reports.timesheet(site_with_a_week, *WEEK)
    reports.save(table, tmp_path / "t.xlsx")
    sheet, about = openpyxl.load_workbook(tmp_path / "t.xlsx", data_only=True)
    headings, *rows, gap, totals = sheet.values
    assert (sheet.title, len(rows), set(gap)) == ("Timesheet (Draft)", 2, {None})
    assert (totals[0], totals[headings.index("Worked")]) == ("Total", timedelta(hours=22, minutes=53))
    assert [(cell.value, cell.data_type) for cell in about["A"][1:3]] == [
        ("=Smith & Sons · 2026-03-02 to 2026-03-08", "s"),
        ("Draft", "s"),
    ]
    assert "Smith && Sons" in sheet.oddHeader.left.text
    assert [line.split(",")[0] for line in lines(table, tmp_path / "t.csv")] == ["person_id", "007", "8"]
    assert len(roster.preview(site_with_a_week, roster.read(tmp_path / "t.xlsx")).unchanged) == 2


def test_a_report_says_whether_its_dates_are_closed(office):
    def state(first, last):
        return reports.daily(office.site, on(f"2026-03-{first:02}"), on(f"2026-03-{last:02}")).state

    settings.KIND.set(office.site, "school")
    assert state(2, 8) == ""
    periods.close(office.site, *WEEK)
    periods.close(office.site, on("2026-03-09"), on("2026-03-15"))
    assert [state(3, 15), state(1, 15), state(9, 16), state(16, 16)] == [
        "Closed",
        "Partly closed",
        "Partly closed",
        "Draft",
    ]


def test_frappe_and_odoo_are_given_what_they_link_people_by(office):
    for person in office.hire("1", payroll_number="HR-EMP-00001"), office.hire("2", name="Ben"):
        office.punch(person, "2026-03-02", "09:00", "17:00")
    frappe, odoo = reports.frappe(office.site, *WEEK), reports.odoo(office.site, *WEEK, by_id=True)
    assert [row["Employee"] for row in frappe.records()][::2] == ["HR-EMP-00001", "2"]
    assert "no payroll number, so their ID is written: Ben." in frappe.note
    assert [row["Employee/External ID"] for row in odoo.records()] == ["HR-EMP-00001", "2"]
    people.save(office.site, replace(people.require(office.site, "1"), payroll_number="2"))
    with pytest.raises(AttendanceError, match="two people"):
        reports.frappe(office.site, *WEEK)


def test_exports_give_only_the_first_in_and_last_out(site_with_a_week, tmp_path):
    days = on("2026-03-03"), on("2026-03-04")
    assert lines(reports.frappe(site_with_a_week, *days), tmp_path / "f.csv") == [
        "Employee,Time,Log Type,Location / Device ID",
        "007,2026-03-03 09:06:00,IN,",
        "007,2026-03-03 17:30:00,OUT,",
        "007,2026-03-04 08:55:00,IN,",
    ]
    assert lines(reports.odoo(site_with_a_week, *days), tmp_path / "o.csv") == [
        "Employee,Check In,Check Out",
        "'=1+1,2026-03-03 09:06:00,2026-03-03 17:30:00",
    ]


def test_odoo_is_never_given_two_people_under_one_name(office):
    for id_ in "12":
        office.punch(office.hire(id_), "2026-03-02", "09:00", "17:00")
    assert [row[0] for row in reports.odoo(office.site, *WEEK).rows] == ["Ana (1)", "Ana (2)"]


@pytest.mark.parametrize("name", ["old.csv", "old.xlsx"])
def test_a_failed_export_leaves_the_earlier_file_whole(site_with_a_week, tmp_path, name):
    def full_disk(done, total):
        raise OSError(28, "No space left on device")

    path = tmp_path / "out" / name
    table = reports.daily(site_with_a_week, *WEEK)
    with pytest.raises(AttendanceError, match="could not be written"):
        reports.save(table, path)
    path.parent.mkdir()
    path.write_text("earlier")
    with pytest.raises(AttendanceError, match="No space"):
        reports.save(table, path, progress=full_disk)
    assert [(found.name, found.read_text()) for found in path.parent.iterdir()] == [(name, "earlier")]


def test_every_listed_report_can_be_made(site_with_a_week):
    course = courses.save(site_with_a_week, courses.Course("Maths"))
    for name, report in REPORTS.items():
        who = reports.Who(course=course if report.covers == "class" else None)
        table = catalogue.make(site_with_a_week, catalogue.Request(name, *WEEK, who), silent)
        assert table.rows or report.covers != "dates"
        assert table.columns


def test_codes_are_translated_for_people_but_not_for_programs(site_with_a_week, tmp_path, monkeypatch):
    monkeypatch.setattr("attendance.reports.output.table.tr", str.upper)
    log = audit_log.table(site_with_a_week)
    assert "ADD PERSON" in [reports.as_text("text", row[2]) for row in log.rows]
    assert reports.as_text("status", "late") == "LATE"
    assert "add person" in [row["action"] for row in log.records()]
    reports.save(log, tmp_path / "log.csv")
    assert "add person" in (tmp_path / "log.csv").read_text(encoding="utf-8")
