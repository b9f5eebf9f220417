"""An office manager's month and a lecturer's week, from the command line."""

import csv
import shlex
import subprocess
import sys

import pytest


@pytest.fixture
def run(rollbook, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "staff.csv").write_text("id,name,department\n007,Ana,Sales\n8,<b>Ben,Plant\n")
    rollbook("settings", "set", "timezone", "Europe/London")
    rollbook("people", "import", "staff.csv")
    return lambda line, code=0: rollbook(*shlex.split(line), code=code)


def test_the_office_managers_month(run, tmp_path):
    (tmp_path / "clock.csv").write_text(
        "person_id,time\n007,02/03/2026 09:06\n007,02/03/2026 17:30\n007,03/03/2026 08:55\n"
        "8,02/03/2026 21:50\n8,03/03/2026 06:10\n99,02/03/2026 09:00\n"
    )
    run("shift add Day --start 09:00 --end 17:00 --days mon-fri --grace 5 --break 30")
    run("shift add Night --start 22:00 --end 06:00 --days mon-sun")
    run("rotation add Rota --steps Night,Night,off --anchor 2026-03-02 --crew A=0 --crew B=1")
    assigned = run("shift assign Day 007 --from 2026-03-01 --to 2026-03-31")
    assert "2026-03-02  007" in assigned.out
    assert "22 past days of 1 person, from 2026-03-02 to 2026-03-31" in assigned.err
    assert len(assigned.out.splitlines()) == 6
    run("shift assign Rota --department plant --crew A --from 2026-03-01")
    run("holiday public GB ENG")
    run("holiday add 2026-03-06 'Founders day'")
    run("leave add 007 2026-03-09 --to 2026-03-13")
    assert "--date-order" in run("punches import clock.csv", code=1).err
    assert "5 punches added" in run("punches import clock.csv --date-order dmy --preview").err
    assert run("report punches --month 2026-03 --json").rows == []
    run("punches import clock.csv --date-order dmy")
    assert "2 exceptions" in run("period close --month 2026-03", code=1).err
    unknown, lone = run("exceptions list --month 2026-03 --json").rows
    assert (unknown["kind"], lone["kind"]) == ("unknown ID", "incomplete")
    run("punches add 007 '2026-03-03 16:00' --reason forgot")
    run("punches replace 007 '2026-03-03 16:00' '2026-03-03 17:00' --reason typo")
    run(f"exceptions acknowledge {unknown['key']} --reason contractor")
    run("period close --month 2026-03")
    assert "is closed" in run("punches void 007 '2026-03-02 09:06' --reason no", code=1).err
    run("report daily --from 2026-03-02 --to 2026-03-02 -o daily.csv")
    rows = csv.DictReader((tmp_path / "daily.csv").read_text("utf-8-sig").splitlines())
    assert [(row["name"], row["status"], row["last_out"], row["worked_minutes"]) for row in rows] == [
        ("Ana", "late", "2026-03-02 17:30", "474"),
        ("<b>Ben", "present", "2026-03-03 06:10", "500"),
    ]
    [ana] = run("report timesheet --month 2026-03 --person 007 --json").rows
    assert (ana["worked_hours"], ana["leave_days"], ana["absent_days"]) == (15.48, 5, 14)
    assert [line.split()[-1] for line in run("report explain 007 2026-03-02").err.splitlines()[:4]] == [
        "8:24",
        "-0:30",
        "7:54",
        "0:24",
    ]
    run("period reopen 2026-03-15 --reason audit")
    for listing in ("shift list", "shift assignments", "rotation list", "holiday list", "settings list"):
        assert run(f"{listing} --json").rows
    assert len(run("export odoo --month 2026-03 --by-id --json").rows) == 3


def test_a_rule_reaches_into_the_past_only_when_it_is_back_dated(run):
    def worked():
        return run("report daily --from 2026-03-02 --to 2026-03-02 --person 8 --json").rows[0][
            "worked_minutes"
        ]

    assert "for all dates" in run("settings set rounding 5").err
    for moment in ("09:00", "17:07"):
        run(f"punches add 8 '2026-03-02 {moment}' --reason paper")
    assert "--from" in run("settings set rounding 10").err
    assert "1 past day" in run("settings set rounding 15 --from 2026-03-01 --preview").err
    assert worked() == 485
    assert {"name": "rounding", "value": 5} in run("settings list --on 2026-03-02 --json").rows
    assert "worked 8:00" in run("settings set rounding 15 --from 2026-03-01").out
    assert worked() == 480
    assert {"name": "rounding", "value": 15} in run("settings list --json").rows


def test_the_lecturers_week(run, tmp_path):
    run("class add Maths")
    run("people import staff.csv --class maths --from 2026-03-01")
    run(
        "class timetable add Maths --days mon,wed,fri --start 10:00 --end 11:00 --from 2026-03-01 --to 2026-03-08"
    )
    run("class mark Maths present 007 --date 2026-03-02")
    assert run("class missing Maths --date 2026-03-02 --json").rows == [{"person_id": "8", "name": "<b>Ben"}]
    run("class finish Maths --date 2026-03-02")
    run("class mark Maths late 007 8 --date 2026-03-04")
    run("class cancel Maths --date 2026-03-06 --note strike")
    assert [row["state"] for row in run("class meetings Maths --json").rows] == [
        "taken",
        "taken",
        "cancelled",
    ]
    assert [
        (row["person_id"], row["percentage"]) for row in run("report register Maths --below --json").rows
    ] == [("8", 50)]
    run("export moodle Maths -o moodle")
    assert len(list((tmp_path / "moodle").iterdir())) == 2
    assert run("class start Maths").out == run("class start Maths").out


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("report daily -o out.doc", 1, ".csv, .xlsx or .pdf"),
        ("report daily --from 2026-03-02 --to 2026-03-01", 1, "before the first"),
        ("report daily --from 02/03/2026", 2, "2026-03-31"),
        ("report daily --from 0001-01-01", 1, "Check the year"),
        ("report timesheet --department Nowhere", 1, "No one is in"),
        ("shift add Day --start 09:00 --end 10:00 --break 60", 1, "shorter than the shift"),
        ("shift assign Day 007", 1, "no shift or rotation named Day"),
        ("people add 007 Other", 1, "already belongs to Ana"),
        ("people edit 007 --from 2026-03-02 --to 2026-03-01", 1, "before it begins"),
        ("people import nothing.csv", 1, "nothing.csv: "),
        ("punches import staff.csv", 1, "no column for time"),
        ("settings set rounding lots", 1, "whole number"),
        ("holiday public GB Narnia", 1, "ENG"),
    ],
)
def test_mistakes_get_one_plain_message(run, line, code, message):
    assert message in run(line, code=code).err


def test_a_report_loads_neither_opencv_nor_qt(tmp_path):
    script = "import sys, cli.app\ntry: cli.app.main(sys.argv[1:])\nfinally: print({'cv2', 'PySide6'} & {*sys.modules})"
    arguments = ["--data", tmp_path, "report", "daily", "-o", tmp_path / "d.xlsx"]
    assert subprocess.check_output([sys.executable, "-c", script, *arguments], text=True).strip() == "set()"


def test_an_exception_is_fixed_by_number(run, tmp_path):
    (tmp_path / "clock.csv").write_text("person_id,time\n007,2021-03-02 09:00\n8,2021-03-02 09:00\n")
    run("shift add Day --start 09:00 --end 17:00 --days mon-fri")
    run("shift assign Day 007 --from 2021-03-01 --to 2021-03-05")
    run("punches import clock.csv")
    assert len(run("exceptions list --json").rows) == 2
    [item] = run("exceptions list --department sales --json").rows
    assert list(item) == ["key", "date", "person_id", "name", "kind", "detail", "acknowledged"]
    first = run(f"exceptions fixes {item['key']} --json").rows[0]
    assert (first["fix"], first["worked_minutes_after"]) == ("Out at 17:00, as scheduled", 480)
    assert "no fix 9" in run(f"exceptions fix {item['key']} 9", code=1).err
    assert "No hours → 8:00" in run(f"exceptions fix {item['key']} 1").err
    assert run("report explain 007 2021-03-02 --json").rows[1]["reason"] == "Forgot to punch out"
    assert "no exception" in run(f"exceptions fix {item['key']} 1", code=1).err
