import threading
import zipfile
from datetime import date, time

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QTabBar,
    QTableView,
    QWidget,
)

from attendance import settings
from attendance.access import pins
from attendance.checkin import pin_punching, punching
from attendance.faces import samples
from attendance.people import roster
from attendance.privacy import erasure
from attendance.reports import catalogue
from attendance.schedules import assignments, shifts
from gui.shell import pages
from storage.database import Store
from tests.gui.admin_user import Administrator, read_csv, set_clock
from tests.support import faces
from tests.support.systems import open_to_others


def staff(site, *names):
    set_clock(site, "2026-03-03 09:20")
    made = [roster.save(site, roster.Person(f"{n:03}", name, "Office")) for n, name in enumerate(names, 1)]
    assignments.assign(site, shifts.add(site, shifts.Shift("Day", time(9), time(17))), made, date(2026, 3, 2))
    return made


def test_today_follows_the_door_and_a_day_is_corrected_from_the_calendar(site, open_window):
    jose, _ = staff(site, "José", "<b>Ana")
    pins.set_pin(site, jose, "4821")
    me = Administrator(open_window())
    assert [row[2] for row in me.rows("Today")] == ["Not in yet"] * 2
    pin_punching.punch(site, "001", "4821", punching.Post("Keypad"))
    me.window.context.recorded.emit()
    me.until(lambda: me.rows("Today")[0] == ["001", "José", "Late", "09:20", ""])
    me.click("Not in yet")
    assert [row[1] for row in me.rows("Today")] == ["<b>Ana"]

    me.click("People")
    me.type("Search", "jose")
    assert len(me.rows("People")) == 1
    me.open("People", "José")
    me.open("Punches", "09:20:00")
    me.fill(Time="08:55", Reason="Queue at the door")
    me.click("Save")
    assert [row[:2] for row in me.rows("Punches")] == [
        ["08:55:00", "Counted as in"],
        ["09:20:00", "Replaced"],
    ]
    QTest.keyClick(me.find("Calendar").findChild(QTableView), Qt.Key.Key_Left)
    me.sees("Monday 2 March 2026")
    me.sees("Status: absent")


def test_a_person_is_added_changed_archived_and_given_pins(site, open_window, tmp_path):
    staff(site, "Ana")
    me = Administrator(open_window())
    me.click("People")
    me.click("Add a person")
    me.fill(Name="Bo", ID="001")
    me.click("Save")
    me.sees("already belongs to Ana")
    me.fill(ID="002")
    me.click("Save")
    me.menu("More", "Make PINs for everyone without one")
    issued = read_csv(me.save("CSV", tmp_path / "pins.csv"))
    assert open_to_others(tmp_path / "pins.csv") == []
    assert (
        pin_punching.punch(site, "002", me.row("PINs", "002")[2], punching.Post("Keypad")).new
        and len(issued) == 2
    )
    me.click("I have kept them")

    me.open("People", "Ana")
    me.tab("Face and PIN")
    me.click("Edit details…")
    me.fill(Name="<b>Ana")
    me.click("Save")
    me.sees("<b>Ana")
    me.click("Set a PIN…")
    me.fill(PIN="7351", PIN_again="7352")
    me.click("Save")
    me.sees("not the same")
    me.fill(PIN_again="7351")
    me.click("Save")
    me.click("Mark a twin…")
    me.select("People", "Bo")
    me.click("Mark as twins")
    assert [twin.name for twin in samples.twins_of(site, roster.require(site, "002"))] == ["<b>Ana"]
    me.menu("More", "Archive…")
    me.fill(Last_day="2026-03-01")
    me.click("Archive")
    assert me.rows("Days affected")[0][3:] == ["Day, absent", "not employed"]
    me.click("Change these days")
    me.click("Back")
    assert [row[1] for row in me.rows("People")] == ["Bo"]
    me.choose("Show", "Archived")
    me.open("People", "<b>Ana")
    me.menu("More", "Bring back…")
    me.click("Bring back")
    assert pin_punching.punch(site, "001", "7351", punching.Post("Keypad")).new


def test_faces_from_a_folder_need_consent_and_can_be_exported_erased_and_deleted(site, open_window, tmp_path):
    faces.folder_of(tmp_path / "photos", [1], range(1, 4))
    me = Administrator(open_window())
    me.click("People")
    me.menu("More", "Enrol from photos…")
    me.will_choose(tmp_path / "photos")
    me.click("Choose a folder…")
    me.click("Preview")
    me.sees("No face is kept without it")
    me.fill(Consent_is_on_record_in="Signed forms")
    me.click("Preview")
    me.click("Enrol")
    me.click("Add and enrol")
    me.sees("Enrolled: 1.")
    me.click("Close")
    me.will_choose(tmp_path / "photos" / "1" / "1.jpg")
    me.menu("More", "Who is in a photo…")
    assert me.rows("Who is in a photo")[0][0] == "1.jpg"
    me.click("Close")

    me.open("People", "Enrolled")
    me.tab("Face and PIN")
    assert not me.find("Face sample").pixmap().isNull()
    me.open("Consent", "On record")
    assert me.find("What was agreed").toPlainText() == "Signed forms"
    me.click("Close")
    me.will_choose(tmp_path / "theirs.zip")
    me.menu("More", "Export all their data…")
    assert any(name.endswith(".jpg") for name in zipfile.ZipFile(tmp_path / "theirs.zip").namelist())
    me.click("OK")
    me.click("Erase the face…")
    me.sees(erasure.PORTABLE_WARNING)
    me.click("Erase the face")
    me.sees("No face is enrolled")
    assert samples.sample_counts(site) == {} and me.rows("Consent")[0][2]
    me.menu("More", "Delete entirely…")
    me.sees(erasure.PORTABLE_WARNING)
    me.click("Delete entirely")
    me.sees("No one is here yet")
    assert roster.everyone(site) == []


def test_an_erasure_asks_before_it_deletes_a_damaged_database(site, open_window):
    staff(site, "Ana")
    damaged = site.folder / "backups" / f"damaged-{site.now().date()}.db"
    damaged.parent.mkdir(exist_ok=True)
    damaged.write_bytes(b"what a specialist might still rescue")
    me = Administrator(open_window())
    me.click("People")
    me.open("People", "Ana")
    me.menu("More", "Erase the face…")
    me.sees(f"{damaged.name} cannot be cleaned")
    assert damaged.exists()


def test_a_shortened_preview_says_so_and_the_file_has_everyone(site, open_window, tmp_path, monkeypatch):
    staff(site, *(f"Person {n}" for n in range(25)))
    monkeypatch.setattr(catalogue, "PREVIEW_DAYS", 1)
    me = Administrator(open_window())
    me.click("Reports")
    me.sees("leaves out 5 people")
    assert (len(me.rows("Preview")), len(read_csv(me.save("CSV", tmp_path / "all.csv")))) == (20, 25)


def test_every_screen_names_its_controls_and_reads_nothing_on_the_gui_thread(site, open_window, monkeypatch):
    staff(site, "<b>Ana")
    me, db, on_gui_thread = Administrator(open_window()), Store.db, []

    def watched(store):
        if store is not site.store and threading.current_thread() is threading.main_thread():
            on_gui_thread.append(me.text())
        return db.fget(store)

    def inspect():
        controls = QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QTableView
        for widget in me.window.findChildren(QWidget):
            if widget.isVisible() and isinstance(widget, QLabel):
                assert widget.textFormat() == Qt.TextFormat.PlainText
            is_part = isinstance(widget.parent(), (*controls, QTabBar)) or widget.objectName().startswith(
                "qt_"
            )
            if widget.isVisible() and isinstance(widget, controls) and not is_part:
                assert widget.accessibleName() or widget.text(), me.text()
                assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        assert me.window.minimumSizeHint().width() <= 1366 and me.window.minimumSizeHint().height() <= 700

    monkeypatch.setattr(Store, "db", property(watched))
    for kind in ("workplace", "school"):
        settings.KIND.set(site, kind)
        me.window.context.changed.emit()
        for entry in pages.PAGES:
            if entry.page.startswith("gui.admin") and entry.only in ("", kind):
                page = me.go(entry.key)
                if entry.key == "people":
                    page.back()
                    me.settle()
                    inspect()
                    me.open("People", "<b>Ana")
                inspect()
                for bar in (bar for bar in page.findChildren(QTabBar) if bar.isVisible()):
                    for number in filter(bar.isTabVisible, range(bar.count())):
                        me.tab(bar.tabText(number))
                        inspect()
    assert on_gui_thread == []


def test_a_form_left_open_saves_only_what_was_edited(site, open_window):
    (ana,) = staff(site, "Ana")
    me = Administrator(open_window())
    me.click("People")
    me.open("People", "Ana")
    me.click("Edit details…")
    roster.archive(site, ana)
    me.fill(Email="ana@example.org")
    me.click("Save")
    saved = roster.require(site, "001")
    assert (saved.email, saved.archived_at) == ("ana@example.org", site.now())


def test_rules_used_from_a_date_keep_a_change_made_elsewhere(site, open_window):
    staff(site, "Ana")
    me = Administrator(open_window())
    me.click("Settings")
    me.tab("Rules")
    me.click("Use these from another date…")
    settings.ROUNDING.set(site, "15")
    me.click("Save")
    me.sees("Saved.")
    assert settings.ROUNDING.get(site) == 15
