import re

import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QTabBar, QTableView

from attendance.classes import school_hours
from attendance.classes.school_hours import SchoolHours
from gui.shell import pages
from tests.attendance.office import on
from tests.attendance.school.gate import MONDAY
from tests.gui.admin_user import Administrator, read_csv

pytest_plugins = ["tests.attendance.school.gate"]

OF_A_WORKPLACE = re.compile(
    r"\b(worked|hours|overtime|pay|payroll|unpaid|shifts?|punch missing|(?<!time )off)\b", re.I
)


@pytest.fixture
def morning(school):
    ana, ben, _ = map(school.student, ("Ana", "Ben", "Cy"))
    school.door_works("08:00", "09:00")
    school.check_in(ana, "08:20")
    school.check_in(ben, "08:50")
    school.it_is(f"{MONDAY} 16:00")
    return school


def statuses(me):
    return {name: status for _, name, status, _ in me.rows("Today")}


def test_a_school_sets_its_day_and_excuses_an_absence(morning, open_window, tmp_path):
    me = Administrator(open_window())
    me.tab("At the gate")
    me.sees("No school day is set")
    assert statuses(me) == {"Ana": "In", "Ben": "In"}
    me.click("Set the school day…")
    me.click("Save")
    me.until(lambda: statuses(me) == {"Ana": "Present", "Ben": "Late", "Cy": "Absent"})
    me.open("Today", "Cy")
    me.click("Mark the day…")
    me.choose("Mark", "Excused")
    me.type("Reason", "Dentist")
    me.click("Save")
    me.sees("This was marked by hand. Dentist")
    me.click("Close")
    me.until(lambda: statuses(me)["Cy"] == "Excused")
    me.go("reports")
    me.choose("Report", "Daily attendance")
    saved = read_csv(me.save("CSV", tmp_path / "day.csv"))
    assert [(row["status"], row["late_minutes"]) for row in saved] == [
        ("present", "0"),
        ("late", "20"),
        ("excused", "0"),
    ]
    assert not OF_A_WORKPLACE.search(" ".join(saved[0]).replace("_", " "))


def all_words(me):
    """Everything that the window or its dialog says, with its tables and what its lists offer."""

    def shown(kind):
        return [widget for widget in me.top.findChildren(kind) if widget.isVisible()]

    words = [me.text(), *(button.text() for button in shown(QAbstractButton))]
    words += [box.itemText(at) for box in shown(QComboBox) for at in range(box.count())]
    for table in shown(QTableView):
        model, across = table.model(), table.horizontalHeader().orientation()
        for column in (at for at in range(model.columnCount()) if not table.isColumnHidden(at)):
            words.append(model.headerData(column, across))
            words += [model.index(row, column).data() for row in range(model.rowCount())]
    return "\n".join(map(str, words)).replace("A workplace, with shifts and payroll", "")


def test_no_screen_of_a_school_speaks_of_hours_or_pay(morning, open_window):
    school_hours.change(morning.site, SchoolHours(), on("2026-03-01"))
    me, found = Administrator(open_window()), []

    me.sees("Not in yet")

    def look():
        me.settle()
        found.extend(line for line in all_words(me).splitlines() if OF_A_WORKPLACE.search(line))

    def look_at_each_tab():
        look()
        for bar in [bar for bar in me.top.findChildren(QTabBar) if bar.isVisible()]:
            for number in range(bar.count()):
                # The audit log has the shifts that this school was given while it was a workplace.
                if bar.isTabVisible(number) and bar.tabText(number) not in ("Audit log", "Checks"):
                    bar.setCurrentIndex(number)
                    look()

    for entry in pages.PAGES:
        if entry.only != "workplace":
            me.go(entry.key)
            look_at_each_tab()
    me.go("reports")
    reports = me.find("Report", QComboBox)
    for number in range(reports.count()):
        reports.setCurrentIndex(number)
        look()
    me.go("people")
    me.open("People", "Ben")
    look_at_each_tab()
    me.click("Add leave")
    look()
    me.click("Cancel")
    assert found == []
