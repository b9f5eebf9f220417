import subprocess
import sys
import threading
import time

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from attendance.people import roster
from gui.forms import FormDialog
from gui.widgets.basic import Banner, column, holder
from gui.widgets.tables import Column, Table
from tests.support import ROOT


def test_a_job_runs_elsewhere_and_calls_back_here(user, window):
    seen = []
    window.context.jobs.run(
        window,
        lambda _: threading.current_thread(),
        lambda there: seen.extend([there, threading.current_thread()]),
    )
    user.until(lambda: seen)
    assert seen[0] is not threading.main_thread()
    assert seen[1] is threading.main_thread()


def test_a_slow_job_shows_progress_and_can_be_cancelled(user, window):
    def endless(progress):
        while True:
            progress(1, 2)
            time.sleep(0.01)

    results = []
    window.context.jobs.run(window, endless, results.append, title="Counting")
    assert "Counting" not in user.text()
    user.sees("Counting")
    user.click("Cancel")
    user.settle()
    assert results == []
    assert "Counting" not in user.text()


def test_only_the_newest_load_is_shown(user, window):
    shown, gate = [], threading.Event()
    window.context.jobs.load(window, lambda _: gate.wait(5) and "old", shown.append)
    window.context.jobs.load(window, lambda _: "new", shown.append)
    user.until(lambda: shown)
    gate.set()
    user.settle()
    assert shown == ["new"]


def test_an_unexpected_error_is_logged_and_explained(user, window, caplog):
    window.context.jobs.run(window, lambda _: 1 / 0)
    user.sees("did not expect (ZeroDivisionError)")
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()


def test_a_narrow_banner_shows_all_its_text(qtbot):
    banner = Banner()
    panel = holder(column(banner, None))
    qtbot.addWidget(panel)
    panel.setFixedSize(200, 600)
    panel.show()
    banner.say("The face was found, but the kiosk would ask for their PIN as well. That is usual for twins.")
    qtbot.waitUntil(lambda: banner.height() == banner.heightForWidth(200))


def test_a_form_stays_open_until_it_has_saved(user, window, site):
    dialog, saved = FormDialog(window, window.context.jobs, "Add"), []
    name = dialog.form.add("Name", QLineEdit())

    def read():
        person = roster.Person("1", name.text())
        return lambda _: roster.save(site, person)

    dialog.submit(read, saved.append)
    user.click("Save")
    user.sees("needs an ID and a name")
    user.type("Name", "<b>Ana", enter=True)
    user.until(lambda: saved)
    assert roster.require(site, "1").name == "<b>Ana"
    assert user.top is window


def test_enter_presses_the_button_that_has_the_focus(user, window, qtbot):
    saved = []
    FormDialog(window, window.context.jobs, "Add").submit(lambda: saved.append, saved.append)
    qtbot.keyClick(user.find("Cancel"), Qt.Key.Key_Return)
    user.settle()
    assert (user.top, saved) == (window, [])


def test_the_window_needs_no_vision_library_to_show():
    code = (
        "import sys, gui.app; sys.exit(bool({'cv2', 'scipy', 'attendance.faces.gallery'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)


def test_a_long_table_formats_only_what_shows_and_keeps_its_selection(qtbot):
    asked = set()
    table = Table("Numbers", [Column("N", lambda n: asked.add(n) or f"<b>{n}", order=int)], identity=int)
    qtbot.addWidget(table)
    table.set_rows(range(50_000))
    table.show()
    table.selectRow(3)
    table.grab()
    assert 0 < len(asked) < 100
    table.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    assert (table.rows[0], table.selected()) == (49_999, [3])
    assert "&lt;b&gt;" in table.model().index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
