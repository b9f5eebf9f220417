"""Setting up a school in the window, and a teacher's first look at it."""

from attendance import settings
from attendance.access import accounts
from attendance.access.accounts import Account
from attendance.people import roster
from tests.gui.admin_user import Administrator, set_clock

TIMETABLE = """Class,Days,Time,Room,Teacher
Art,Tue,11:00-12:00,Studio,Tess Ray
Maths,"Tue, Thu",09:00-10:30,B12,"Ray, Tess"
Latin,Tue,10:00-11:00,b 12,Al Fox
"""


def test_the_office_imports_a_term_and_a_teacher_opens_on_todays_classes(site, open_window, tmp_path):
    set_clock(site, "2026-03-03 09:20")
    settings.KIND.set(site, "school")
    roster.save(site, roster.Person("1", "Ana"))
    me = Administrator(open_window())
    me.go("classes")
    me.tab("Terms")
    me.click("Add a term")
    me.fill(Name="Spring", From="2026-03-02", To="2026-06-12")
    me.click("Save")
    me.tab("All classes")
    me.give(tmp_path / "timetable.csv", TIMETABLE)
    me.menu("Import", "A timetable…")
    me.sees("New classes: 3.")
    me.click("Import")
    me.sees("Maths and Latin are both in")
    me.give(tmp_path / "lists.csv", "Student ID,Classes\n1,Maths; Art\n")
    me.menu("Import", "Class lists…")
    me.sees("New places in classes: 2.")
    me.click("Import")
    assert me.row("Classes", "Maths") == ["Maths", "1", "Tue 09:00, Thu 09:00", "B12", "Ray, Tess"]

    me.open("Classes", "Latin")
    me.tab("Timetable")
    me.select("Timetable", "B12")
    me.click("Change the room…")
    me.fill(Room="C1")
    me.click("Save")
    assert "both in" not in me.text()
    me.click("Add a weekly time…")
    me.click("Fri")
    me.click("Save")
    assert me.row("Timetable", "Fri")[3:] == ["Mon 2 Mar 2026", "Fri 12 Jun 2026"]
    me.tab("Meetings")
    me.select("Meetings", "Tue 3 Mar 2026")
    me.click("Move to another room…")
    me.fill(Room="Hall")
    me.click("Move")
    assert "Hall" in me.row("Meetings", "Tue 3 Mar 2026")
    me.go("reports")
    assert me.find("Dates").currentText() == "Spring"

    accounts.add(site, Account("Tess Ray", "teacher"), me.password)
    me.window.desk.lock()
    me.sign_in("Tess Ray")
    assert [row[:3] for row in me.rows("Today's meetings")] == [
        ["09:00–10:30", "Maths", "B12"],
        ["11:00–12:00", "Art", "Studio"],
    ]
    me.select("Today's meetings", "Maths")
    me.sees("Tuesday 3 March 2026")
