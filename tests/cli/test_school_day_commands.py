from tests.attendance.school.gate import MONDAY

pytest_plugins = ["tests.attendance.school.gate"]


def test_the_daily_report_follows_the_school_day_and_keeps_its_fields_for_programs(school, rollbook):
    ana, ben, _, _ = map(school.student, "ABCD")
    porter = school.hire("P", school.day)
    school.door_works("08:00", "09:00")
    school.check_in(ana, "08:20")
    school.check_in(ben, "08:50")
    school.punch(porter, MONDAY, "09:00", "17:00")
    daily = "report", "daily", "--from", MONDAY, "--to", MONDAY
    before = rollbook(*daily, "--json").rows
    rollbook("school-day", "set", "--start", "08:40", "--days", "mon-sat", "--from", MONDAY)
    assert rollbook("school-day", "list", "--json").rows == [
        {"from": MONDAY, "hours": "mon-sat 08:40-15:30", "grace": 5}
    ]
    rollbook("school-day", "mark", "excused", "D", "--date", MONDAY)
    rows = rollbook(*daily, "--json").rows
    assert rows[0].keys() == before[0].keys() and rows[-1] == before[-1]
    assert [(row["status"], row["late_minutes"], row["punches"]) for row in rows[:-1]] == [
        ("present", 0, "08:20"),
        ("late", 10, "08:50"),
        ("absent", 0, ""),
        ("leave", 0, ""),
    ]
    printed = rollbook(*daily).out
    assert "excused" in printed and "Worked" not in printed and "Overtime" not in printed
    [grid, *_] = rollbook("report", "school-grid", *daily[2:], "--json").rows
    assert (grid[MONDAY], grid["percentage"]) == ("P", 100)
    rollbook("school-day", "stop", "--from", MONDAY)
    assert rollbook(*daily, "--json").rows == before
