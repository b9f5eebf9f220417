"""A teacher's group photo, roll and register, by mouse and keys."""

import gc
import shutil
import weakref
from datetime import date, datetime, time
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QTableView

from attendance import settings
from attendance.access import accounts
from attendance.checkin.photo_roll import Face
from attendance.classes import courses, marks, meetings, terms, timetable
from attendance.faces import samples
from attendance.people import roster
from gui.access import Access
from gui.admin.classes.photos.canvas import PhotoCanvas
from gui.admin.classes.roll_faces import Portraits
from gui.admin.classes.roll_table import ANSWERS
from storage.tables import punches
from tests.gui import door
from tests.gui.admin_user import Administrator, set_clock
from tests.support import faces
from tests.support.user import LEFT

Key = Qt.Key
FIRST, LAST = date(2026, 1, 5), date(2026, 4, 17)


@pytest.fixture
def teach(site, open_window):
    """Opens a teacher's window on a class of these people, which has 45 meetings in the term."""
    set_clock(site, "2026-03-02 09:02")

    def open_(people):
        settings.KIND.set(site, "school")
        course = courses.save(site, courses.Course("Maths"))
        courses.join(site, course, people, FIRST)
        terms.save(site, terms.Term("Spring", FIRST, LAST))
        timetable.add(site, course, (0, 2, 4), time(9), time(10), FIRST, LAST)
        me = Administrator(open_window(unlock=False))
        account, _ = accounts.add(site, accounts.Account("Tess", "teacher"), me.password)
        accounts.set_teachers(site, course, [account])
        me.window.resize(1280, 690)
        me.window.desk.unlock(Access.read(me.window.context.site.signed_in_as(account)))
        me.go("classes")
        me.tab("All classes")
        me.open("Classes", "Maths")
        me.course = course
        return me

    return open_


def pupils(site):
    names = "Ana Young", "Bo Adams", "Cy Moss"
    return [roster.save(site, roster.Person(name[0], name)) for name in names]


def statuses(me):
    return {row[0]: row[2] for row in me.rows("Roll")}


def press(me, *keys):
    for key in keys:
        QTest.keyClick(me.top.focusWidget(), key)
        me.settle()


def click_cell(me, name, row, column):
    table = me.find(name, QTableView)
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, column)).center())
    me.settle()


def test_a_student_of_another_class_is_pointed_out_in_a_group_photo(site, open_window, tmp_path):
    member, _ = door.enrol(site, 1, 5)
    settings.KIND.set(site, "school")
    courses.join(site, courses.save(site, courses.Course("Maths")), [member])
    me = Administrator(open_window())
    me.go("classes")
    me.tab("All classes")
    me.open("Classes", "Maths")
    me.will_choose(faces.save(tmp_path / "class.png", faces.photo(5, 6)))
    me.click("Take roll call")
    me.click("From photos…")
    me.sees("Faces with no name: 0.")
    canvas = me.find("Photo", PhotoCanvas)
    me.until(lambda: canvas.faces)
    QTest.mouseClick(canvas, LEFT, pos=canvas.place_of(canvas.faces[0]).center().toPoint())
    me.sees("Recognised as Person 5 (not in this class)")


def test_a_group_photo_is_corrected_by_clicks_and_keys_and_is_not_kept(site, teach, tmp_path):
    one, two, four, _ = door.enrol(site, 1, 2, 4, 5)
    samples.mark_twins(site, two, four)
    me = teach([one, two, four, *pupils(site)])
    group = np.hstack([faces.photo(person, 6)[:, 160:480] for person in (1, 2, 4, 5)])
    (tmp_path / "notes.jpg").write_text("not a photo")
    me.will_choose(tmp_path / "notes.jpg", faces.save(tmp_path / "class.png", group))
    me.click("Take roll call")
    me.click("From photos…")
    me.sees("notes.jpg cannot be read")
    me.sees("1 of 6 here. Unsure faces: 2. Faces with no name: 1.")
    canvas = me.find("Photo", PhotoCanvas)
    assert [text for _, text, _ in sorted(canvas.labels(), key=lambda label: label[0].box)] == [
        "Person 1",
        "Person 2?",
        "Person 4?",
        "?",
    ]

    me.sees("Is this Person 2?")
    press(me, Key.Key_Return)
    me.sees("Is this Person 4?")
    QTest.mouseClick(canvas, LEFT, pos=canvas.place_of(canvas.faces[0]).center().toPoint())
    me.sees("Recognised as Person 1")
    me.select("Who it is", "Ana Young")
    me.sees("Confirmed as Ana Young")
    press(me, Key.Key_Right, Key.Key_Right, Key.Key_Right, "b", "o", Key.Key_Return)
    assert canvas.faces[3].person.name == "Bo Adams"
    QTest.mouseDClick(canvas, LEFT, pos=canvas.rect().center())
    press(me, "c", "y", Key.Key_Return)
    me.sees("4 of 6 here. Unsure faces: 1. Faces with no name: 0.")

    dialog, picture = me.top, weakref.ref(canvas._image)
    me.click("Done")
    me.click("Close anyway")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    # The dialog's Python object is still held here, as a reference cycle might hold it.
    assert dialog is not me.top and picture() is None
    assert not [one for one in gc.get_objects() if isinstance(one, QImage) and one.width() == group.shape[1]]
    present = dict.fromkeys(("A", "B", "C", "P2"), "Present")
    assert statuses(me) == {**present, "P1": "Absent", "P4": "Unsure"}
    portraits = me.window.findChild(Portraits)
    assert [portraits.has(person) for person in (one, roster.require(site, "A"))] == [True, False]


def test_closing_a_photo_asks_about_members_whom_it_could_not_recognise(site, teach, tmp_path):
    me = teach([*door.enrol(site, 1, 2), roster.save(site, roster.Person("D", "Di Declined"))])
    group = np.hstack([faces.photo(person, 6)[:, 160:480] for person in (1, 14)])
    me.will_choose(faces.save(tmp_path / "class.png", group))
    me.click("Take roll call")
    me.click("From photos…")
    me.click("Done")
    me.sees("are absent unless you name or mark them: Di Declined.")
    me.click("Cancel")
    me.select("Who it is", "Di Declined")
    me.sees("Confirmed as Di Declined")
    me.click("Done")
    assert statuses(me) == {"P1": "Present", "P2": "Absent", "D": "Present"}


def test_sixty_labels_cover_no_face_and_no_other_label(qtbot):
    qtbot.addWidget(canvas := PhotoCanvas())
    canvas.resize(860, 470)
    canvas.set_image(QImage(2400, 1300, QImage.Format.Format_RGB32))
    boxes = [(500 + 120 * (n % 12), 200 + 170 * (n // 12), 70, 90) for n in range(60)]
    people = [roster.Person(str(n), f"Alexandra Papadopoulou{n}") for n in range(60)]
    canvas.set_faces([Face("", box, "recognised", one) for box, one in zip(boxes, people, strict=True)], None)
    spots = [spot for _, _, spot in canvas.labels()]
    assert len(spots) == 60
    insides = [canvas.place_of(face).adjusted(2, 2, -2, -2) for face in canvas.faces]
    assert not any(one.intersects(other) for one, other in combinations(spots + insides, 2))
    canvas.zoom(5)
    assert any(text == face.person.name for face, text, _ in canvas.labels())


def test_the_roll_is_marked_by_one_click_or_key_and_follows_the_door(site, teach):
    ana, _, _ = pupils(site)
    me = teach(roster.everyone(site))
    me.click("Take roll call")
    assert list(statuses(me)) == ["B", "C", "A"]
    click_cell(me, "Roll", 0, 4 + list(ANSWERS).index("late"))
    assert statuses(me) == {"B": "Late", "C": "Not marked", "A": "Not marked"}
    click_cell(me, "Roll", 0, 4 + list(ANSWERS).index("clear"))
    assert set(statuses(me).values()) == {"Not marked"}
    QTest.keyClicks(me.select("Roll", "B"), "ea")
    me.settle()
    assert statuses(me) == {"B": "Excused", "C": "Absent", "A": "Not marked"}

    meeting = meetings.find(site, me.course)
    punches.append(site.store, [punches.Punch(site.now(), ana.uuid, "PIN", meeting=meeting.uuid)], site.now())
    me.window.context.recorded.emit()
    me.until(lambda: statuses(me)["A"] == "Present")


@pytest.mark.parametrize("rest", ["present", "absent"])
def test_finishing_the_roll_marks_only_those_with_no_mark(site, teach, rest):
    me = teach(pupils(site))
    me.click("Take roll call")
    click_cell(me, "Roll", 0, 4 + list(ANSWERS).index("late"))
    me.click(f"Everyone else {rest}")
    assert statuses(me) == {"B": "Late", "C": rest.capitalize(), "A": rest.capitalize()}
    assert marks.roll(site, meetings.find(site, me.course)).taken


def test_the_roll_shows_initials_when_the_key_is_lost(site, teach, tmp_path):
    [person] = door.enrol(site, 1, engine="basic")
    shutil.rmtree(tmp_path / "keys")
    me = teach([person])
    me.click("Take roll call")
    assert list(statuses(me)) == ["P1"] and not me.window.findChild(Portraits).has(person)
    assert "cannot be read" not in me.text()


def test_the_register_fits_a_term_and_is_edited_in_place(site, teach):
    me = teach(pupils(site))
    meetings.cancel(site, meetings.find(site, me.course, date(2026, 1, 9)))
    me.click("Register")
    grid = me.find("Register", QTableView)
    assert (grid.model().columnCount(), grid.horizontalScrollBar().maximum()) == (2 + 45, 0)

    click_cell(me, "Register", 0, 2)
    [menu] = [menu for menu in me.window.findChildren(QMenu) if menu.isVisible()]
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[1]).center())
    me.settle()
    QTest.keyClick(grid, Key.Key_Right)
    QTest.keyClicks(grid, "apa")
    QTest.keyClick(grid, Key.Key_Delete)
    QTest.keyClick(grid, Key.Key_Right)
    QTest.keyClicks(grid, "p")
    me.settle()
    assert [row[:5] for row in me.rows("Register")] == [
        ["Bo Adams", "50%", "L", "A", "/"],
        ["Cy Moss", "100%", "–", "P", "/"],
        ["Ana Young", "", "–", "–", "/"],
    ]
    me.sees("Ana Young (A) · Fri 9 Jan 2026 · 09:00–10:00 · Cancelled")

    click_cell(me, "Register", 2, 2)
    QTest.keyClick(QApplication.activePopupWidget(), "e")
    me.settle()
    assert me.row("Register", "Ana Young")[2] == "E"
    # Sorting keeps the one cell selected, and one key does not wipe a term unasked.
    grid.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    assert [(index.row(), index.column()) for index in grid.selectedIndexes()] == [(0, 2)]
    before = me.rows("Register")
    QTest.keyClick(grid, Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClick(grid, Key.Key_Delete)
    me.sees("Change 132 marks?")
    me.click("Cancel")
    assert me.rows("Register") == before
    grid.sortByColumn(0, Qt.SortOrder.AscendingOrder)

    for day in range(10, 28):
        meetings.add(site, me.course, datetime(2026, 3, day, 14))
    me.window.context.changed.emit()
    me.settle()
    grid.horizontalScrollBar().setValue(grid.horizontalScrollBar().maximum())
    names = grid.findChild(QTableView)
    assert (
        names.isVisible() and names.indexAt(QPoint(20, grid.rowViewportPosition(2) + 5)).data() == "Ana Young"
    )
    header = grid.horizontalHeader()
    last = QPoint(grid.columnViewportPosition(header.count() - 1) + 8, 10)
    QTest.mouseClick(header.viewport(), LEFT, pos=last)
    me.sees("Friday 17 April 2026")
