from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from attendance import settings
from tests.gui import door
from tests.gui.admin_user import Administrator, read_csv, set_clock
from tests.support import faces

CLASS_LIST = "First name,Last name,ID number,Email address\n" + "".join(
    f"Person,{n},P{n},\n" for n in (1, 2, 3, 4)
)


def statuses(me):
    return {row[0]: row[2] for row in me.rows("Roll")}


def test_a_lecturer_takes_a_weeks_rolls_and_exports_the_register(site, open_window, tmp_path):
    set_clock(site, "2026-03-02 08:30")
    settings.KIND.set(site, "school")
    door.enrol(site, 1, 2, 3)
    door.add_camera(site, door.film(site, 1), always=False)
    me = Administrator(open_window())
    me.tab("Classes")
    me.sees("No class meets today")
    offered = {one.accessibleName() for one in me.window.findChildren(QPushButton) if one.isVisible()}
    assert "Classes" in offered and not offered & {"Payroll", "Shifts"}

    me.click("Go to Classes")
    me.click("Add a class")
    me.fill(Name="<b>Maths & logic")
    me.click("Save")
    me.give(tmp_path / "moodle.csv", CLASS_LIST)
    me.click("Import a class list…")
    me.sees("New: 1.")
    me.click("Import")
    assert [row[0] for row in me.rows("Members")] == ["P1", "P2", "P3", "P4"]
    me.tab("Timetable")
    me.click("Add a weekly time…")
    for day in ("Mon", "Wed", "Fri"):
        me.click(day)
    me.click("Save")

    # Monday: by camera, with one who has no face marked by hand.
    set_clock(site, "2026-03-02 09:01")
    me.click("Today")
    me.open("Today's classes", "<b>Maths & logic")
    me.click("Use the camera")
    me.sees("1 of 4 here, 3 still missing", 40)
    assert list(statuses(me)) == ["P2", "P3", "P4"]
    me.click("Stop the camera")
    me.select("Roll", "P2")
    me.select("Roll", "P4", Qt.KeyboardModifier.ControlModifier)
    me.click("Late")
    assert statuses(me) == {"P1": "Present", "P2": "Late", "P3": "Absent", "P4": "Late"}
    me.click("Today")
    me.click("Absent")
    assert [row[0] for row in me.rows("People")] == ["P3"]

    # Wednesday: from a photo, added after class. Friday is cancelled.
    set_clock(site, "2026-03-04 15:00")
    me.click("Classes")
    me.click("Back")
    me.open("Classes", "<b>Maths & logic")
    me.open("Meetings", "Wed 4 Mar 2026")
    me.will_choose(faces.save(tmp_path / "class.jpg", faces.together(faces.photo(1, 6), faces.photo(2, 4))))
    me.click("From photos…")
    me.sees("2 of 4 here. Unsure faces: 0.")
    me.click("Done")
    me.select("Roll", "P4")
    me.click("Excused")
    me.fill(Reason="Dentist")
    me.click("Save")
    assert statuses(me) == {"P1": "Present", "P2": "Present", "P3": "Absent", "P4": "Excused"}
    me.click("Back")
    me.select("Meetings", "Fri 6 Mar 2026")
    me.click("Cancel the meeting…")
    me.click("Call it off")
    assert [row[2] for row in me.rows("Meetings")][:4] == [
        "3 of 4 here",
        "2 of 4 here",
        "Cancelled",
        "Not taken",
    ]

    set_clock(site, "2026-03-06 17:00")
    me.click("Register")
    register = read_csv(me.save("CSV", tmp_path / "register.csv"))
    assert [row["percentage"] for row in register] == ["100.0", "100.0", "0.0", "100.0"]
    me.click("More reports")
    me.click("Only those below the level")
    assert [row[0] for row in me.rows("Preview")] == ["P3"]
    me.choose("Report", "Export for Moodle")
    (tmp_path / "moodle").mkdir()
    me.will_choose(tmp_path / "moodle")
    me.click("Save the files…")
    files = sorted((tmp_path / "moodle").iterdir())
    assert ["".join(row["status"] for row in read_csv(file)) for file in files] == ["PLAL", "PPAE"]
    assert all(punch.meeting for punch in door.punched(site))
