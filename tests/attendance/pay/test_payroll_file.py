"""The payroll file, its layout, and the pay report as people read it."""

import json
from dataclasses import replace
from datetime import time

import openpyxl
import pytest
from click.testing import CliRunner

from attendance import reports
from attendance.errors import AttendanceError
from attendance.pay import adjustments, export_layout
from attendance.pay.export_layout import Layout
from attendance.people import roster
from attendance.reports.payroll import pay, payroll_file
from attendance.schedules import leave
from attendance.schedules.leave import Leave
from cli.app import load
from tests.attendance.pay.test_pay import close, day, under, work

pytest_plugins = ["tests.attendance.office"]

LONG = Layout(rows="code", columns={"number": "Emp", "code": "Code", "hours": "Hours"})


@pytest.fixture
def ana(office):
    """In a closed week: 24 regular hours, 1:20 overtime, 3 at night, and a day each of sick and unpaid leave."""
    person = under(office, "california", night_start=time(22), night_end=time(7))
    person = roster.save(office.site, replace(person, payroll_number="0042"))
    work(office, person, 8, 9 + 1 / 3, 8)
    book(office, person, "sick", 3)
    book(office, person, "unpaid", 4)
    close(office, 0, 6)
    return person


def book(office, person, kind, number):
    leave.save(office.site, Leave(person.uuid, kind, day(number), day(number), minutes=480))


def made(office, layout=None, first=0, last=6):
    hours = payroll_file.read(office.site, day(first), day(last))
    return payroll_file.lay_out(hours, layout or export_layout.current(office.site))


def text(file, path):
    reports.save(file.table, path)
    return path.read_bytes().decode().splitlines()


def test_by_default_only_hours_to_be_paid_are_written_and_the_rest_are_named(office, ana, tmp_path):
    file = made(office)
    assert text(file, tmp_path / "p.csv") == [
        "Payroll number,Name,Regular,Overtime,Double time,Paid holiday,Annual leave,Sick leave",
        "0042,Ana,24.00,1.33,0.00,0.00,0.00,8.00",
    ]
    assert (
        file.table.note
        == "Left out, as unpaid or already counted: Night work, included 3:00; Unpaid leave 8:00."
    )
    assert file.cautions == []


@pytest.mark.parametrize(("hours", "written"), [("decimal", "1.33"), ("h:mm", "1:20"), ("minutes", "80")])
def test_a_saved_layout_names_orders_and_adds_up_codes(office, ana, tmp_path, hours, written):
    columns = {"fixed": "Co", "last": "End", **LONG.columns}
    names = {"overtime": "OT", "regular": "REG", "leave:sick": "REG"}
    chosen = replace(LONG, hours=hours, dates="mdy", headings=False, company_code="X1")
    export_layout.save(office.site, replace(chosen, columns=columns, codes=names))
    overtime, regular = text(made(office), tmp_path / "p.csv")
    assert overtime == f"X1,11/08/2026,0042,OT,{written}"
    assert regular.split(",")[3:] == ["REG", {"decimal": "32.00", "h:mm": "32:00", "minutes": "1920"}[hours]]


def test_adjustments_add_to_their_own_code_unless_kept_apart(office, ana, tmp_path):
    work(office, ana, 8, first=7)
    for code, minutes in (("regular", 30), ("overtime", -80), ("night", 60)):
        adjustments.add(office.site, ana, day(1), code, minutes, "Mistake")
    assert text(made(office, LONG, 7, 13), tmp_path / "p.csv")[1:] == [
        "0042,Regular,8.50",
        "0042,Overtime,-1.33",
    ]
    apart = made(office, replace(LONG, adjustments_apart=True, hours="h:mm"), 7, 13)
    reports.save(apart.table, tmp_path / "p.xlsx")
    [sheet] = openpyxl.load_workbook(tmp_path / "p.xlsx")
    assert list(sheet.values)[1:] == [
        ("0042", "Regular", "8:00"),
        ("0042", "Adjustment: Regular", "0:30"),
        ("0042", "Adjustment: Overtime", "-1:20"),
    ]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"codes": {"night": "regular"}}, "paid twice"),
        ({"codes": {"holiday_worked": "H", "paid_holiday": "H"}}, "paid twice"),
        ({"codes": {"unpaid_leave:unpaid": "Sick leave"}}, "paid twice"),
        ({"codes": {"regular": " "}}, "a name"),
        ({"codes": {"regular": "name"}}, "Two columns"),
        ({"columns": {"hours": "Hours"}}, "payroll number, the ID or the name"),
        ({"columns": {"id": "ID"}}, "for the hours"),
        ({"rows": "code", "columns": {"id": "ID", "hours": "Hours"}}, "for the pay code"),
        ({"columns": {"wage": "Wage"}}, "no choice wage"),
    ],
)
def test_a_layout_that_could_pay_wrongly_is_refused(office, changes, message):
    with pytest.raises(AttendanceError, match=message):
        export_layout.save(office.site, Layout(**changes))
    assert export_layout.current(office.site) == Layout()


def test_no_hours_are_dropped_or_added_in_silence(office, ana):
    export_layout.save(office.site, Layout(codes={"overtime": None, "night": "NP"}))
    file = made(office)
    assert "Left out, although they are hours to be paid: Overtime 1:20." in file.table.note
    assert "“NP” repeats hours" in file.table.note
    book(office, ana, "jury", 7)
    later = made(office, None, 7, 13)
    assert [column.name for column in later.table.columns] == [*file.table.records()[0], "Jury leave"]
    assert later.table.rows[0][-1] == 8
    assert "“Jury leave” has hours but is not in the layout" in later.cautions[-1]


def test_it_warns_unless_it_is_one_whole_closed_period(office, ana):
    assert "only part of the pay period" in made(office, None, 0, 5).cautions[0]
    office.punch(ana, day(7), "09:00 in")
    assert made(office, None, 7, 13).cautions[:2] == [
        "These dates are not all closed, so their hours can still change.",
        "1 exception on these dates is still open.",
    ]
    close(office, 7, 13)
    assert "more than one pay period" in made(office, None, 0, 13).cautions[0]


def test_no_one_is_written_under_what_could_be_someone_else(office, ana):
    work(office, office.hire("0042"), 8, first=7)
    with pytest.raises(AttendanceError, match="0042 would stand for two people"):
        made(office, None, 7, 13)
    with pytest.raises(AttendanceError, match="Two people are named Ana"):
        made(office, Layout(columns={"name": "Name", "hours": "Hours"}))


def test_what_users_type_stays_text(office, ana, tmp_path):
    columns = {"number": "=A1", "fixed": "<r>x</r>", "code": "Code", "hours": "Hours"}
    file = made(office, replace(LONG, columns=columns, company_code="@x", codes={"regular": "+SUM(1)"}))
    assert text(file, tmp_path / "p.csv")[:2] == ["'=A1,<r>x</r>,Code,Hours", "0042,'@x,'+SUM(1),24.00"]
    reports.save(file.table, tmp_path / "p.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "p.xlsx").active
    cells = [*sheet[1][:2], *sheet[2][:3]]
    assert [cell.value.strip() for cell in cells] == ["=A1", "<r>x</r>", "0042", "@x", "+SUM(1)"]
    assert {cell.data_type for cell in cells} == {"s"}


def test_people_read_the_pay_report_as_a_row_for_each_person(office, ana):
    table = pay.by_code(office.site, day(0), day(6))
    assert [row["code"] for row in table.records()][:3] == ["regular", "overtime", "night"]
    wide = table.for_people
    assert [(column.label, cell) for column, cell in zip(wide.columns, wide.totals(), strict=True)][3:] == [
        ("Regular", 24),
        ("Overtime", 1.33),
        ("Sick leave", 8),
        ("Total to pay", 33.33),
        ("Night work, included", 3),
        ("Unpaid leave", 8),
    ]


def test_the_commands(office, ana, tmp_path):
    def run(line, *more):
        return CliRunner().invoke(load(), ["--data", str(office.site.folder), *line.split(), *map(str, more)])

    week, path = f"--from {day(0)} --to {day(6)}", tmp_path / "p.csv"
    layout = "export payroll-layout --rows code --column number=Emp --column code --column hours"
    assert (
        run(layout, "--code", "regular=REG", "--leave-out", "leave:sick", "--order", "overtime").exit_code
        == 0
    )
    assert "no pay code regulr" in str(run("export payroll-layout --code regulr=R").exception)
    assert {"part": "code", "name": "regular", "value": "REG"} in map(
        json.loads, run("export payroll-layout --json").stdout.splitlines()
    )
    assert "Sick leave 8:00" in run(f"export payroll {week} -o", path).stderr
    closed = ["Emp,Pay code,Hours", "0042,Overtime,1.33", "0042,REG,24.00"]
    assert path.read_text(encoding="utf-8").splitlines() == closed

    draft = f"export payroll --from {day(2)} --to {day(7)} -o"
    refused = run(draft, path)
    assert refused.exit_code and "not all closed" in refused.stderr
    assert path.read_text(encoding="utf-8").splitlines() == closed
    run(draft, path, "--anyway")
    assert path.read_text(encoding="utf-8").splitlines()[1:] == ["0042,REG,8.00"]

    caption, headings, _, totals = run(f"report pay {week}").stdout.splitlines()
    assert caption == "Hours by pay code · 2026-11-02 to 2026-11-08 · Closed"
    assert "Total to pay" in headings and totals.split()[:2] == ["Total", "24.00"]
