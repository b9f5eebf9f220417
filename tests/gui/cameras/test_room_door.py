from attendance.access import pins
from attendance.checkin import cameras
from attendance.classes import courses
from gui.admin.classes.roll import RollView
from tests.attendance.school.gate import MONDAY
from tests.gui import door
from tests.gui.admin_user import Administrator

pytest_plugins = ["tests.attendance.school.gate"]


def give_pin(user, person):
    user.type("ID", person.person_id, enter=True)
    user.type("PIN", door.PIN, enter=True)


def students(school):
    found = [school.student(name) for name in ("Ana", "Ben", "Cy")]
    for person in found:
        pins.set_pin(school.site, person, door.PIN)
    return found


def test_a_kiosk_with_no_camera_is_given_a_room_and_takes_its_roll(school, open_window):
    ana, ben, cy = students(school)
    school.teach("Maths", 9, [ana, ben], "B12")
    school.it_is(f"{MONDAY} 08:55")
    me = Administrator(open_window())
    me.go("cameras")
    me.choose("The kiosk's room", "B12")
    context = me.window.context
    context.kiosk_wanted.emit()
    give_pin(me, ana)
    me.sees("Maths")
    for minute in ("08:55", "08:57", "08:59", "09:01", "09:03", "09:05", "09:07", "09:09"):
        school.it_is(f"{MONDAY} {minute}")
        context.cameras.note_kiosk_open()
        me.settle()
    give_pin(me, cy)
    me.sees("no class")
    school.it_is(f"{MONDAY} 12:00")
    assert school.roll("Maths") == {"Ana": "present", "Ben": "absent"}


def test_a_kiosk_with_a_camera_makes_absent_a_student_who_has_only_a_pin(school, open_window):
    door.enrol(school.site, 1)
    school.teach("Maths", 9, [school.student("Ana", face=False)], "B12")
    door.add_camera(school.site, door.film(school.site, 1), turn=False, room="B12")
    school.it_is(f"{MONDAY} 08:55")
    me = Administrator(open_window())
    context = me.window.context
    context.kiosk_wanted.emit()
    me.until(lambda: context.cameras.at_kiosk and context.cameras.at_kiosk.working)
    for minute in ("08:55", "08:57", "08:59", "09:01", "09:03", "09:05", "09:07", "09:09"):
        school.it_is(f"{MONDAY} {minute}")
        context.cameras.note_kiosk_open()
        me.settle()
    school.it_is(f"{MONDAY} 12:00")
    assert school.roll("Maths") == {"Ana": "absent"}


def test_a_camera_is_given_a_room_and_marks_its_class(school, open_window):
    [person] = door.enrol(school.site, 1)
    school.teach("Maths", 9, [person], "B12")
    door.add_camera(school.site, door.film(school.site, 1), turn=False, always=False)
    school.it_is(f"{MONDAY} 09:20")
    me = Administrator(open_window())
    me.go("cameras")
    me.click("Edit")
    me.choose("Room", "B12")
    me.click("Save")
    me.until(lambda: school.roll("Maths") == {"Person 1": "late"})
    assert [(one.room, one.always) for one in cameras.listing(school.site)] == [("B12", True)]


def test_during_a_roll_call_the_keypads_mark_its_meeting(school, open_window):
    ana, ben, cy = found = students(school)
    school.teach("Maths", 9, found)
    school.it_is(f"{MONDAY} 09:20")
    me, maths = Administrator(open_window()), courses.require(school.site, "Maths")
    me.window.context.go("classes", lambda page: RollView(page, maths, school.meeting("Maths")))
    me.click("Use the camera")
    give_pin(me, ana)
    me.sees("1 of 3 here")
    me.go("live")
    give_pin(me, ben)
    me.sees("Maths")
    me.go("classes")
    me.click("Stop the camera")
    me.go("live")
    give_pin(me, cy)
    me.sees("Welcome!")
    assert school.roll("Maths") == {"Ana": "present", "Ben": "present", "Cy": "absent"}
