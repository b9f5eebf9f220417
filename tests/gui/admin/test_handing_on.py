"""The payroll file's dialogs, and reports on screen."""

from datetime import time

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTableView

from attendance.pay import export_layout
from gui.admin.payroll.file.export import save_payroll_file
from tests.attendance.pay.test_pay import day, under, work
from tests.gui.admin_user import Administrator, read_csv

pytest_plugins = ["tests.attendance.office"]


def test_a_manager_sets_the_layout_and_saves_the_file(office, open_window, tmp_path):
    work(office, under(office, "california", night_start=time(22), night_end=time(7)), 9.5)
    me = Administrator(open_window())
    page = me.go("reports")
    save_payroll_file(page, page.context, day(0), day(6))
    me.sees("not all closed")
    me.click("Change the layout…")
    me.choose("Rows", "A row for each person and code")
    me.choose("Hours as", "Hours and minutes: 7:30")
    me.type("Regular in the file", "REG")
    me.click("Move Overtime up")
    me.click("Name")
    assert me.rows("Preview") == [["1", "Overtime", "1:30"], ["1", "REG", "8:00"]]

    me.click("Night work, included")
    me.type("Night work, included in the file", "REG")
    me.sees("paid twice")
    me.click("Save the layout")
    assert not export_layout.current(office.site).codes
    me.click("Night work, included")
    me.click("Adjustments as separate codes")
    me.type("Adjustment: Regular in the file", "BACK")
    me.click("Save the layout")
    assert export_layout.current(office.site).name_of("adjustment:regular") == "BACK"

    me.will_choose(tmp_path / "pay.csv")
    me.click("Save it anyway…")
    assert read_csv(tmp_path / "pay.csv")[1] == {"Payroll number": "1", "Pay code": "REG", "Hours": "8:00"}


def test_a_report_has_totals_keeps_names_in_view_and_warns_of_a_missing_font(office, open_window, tmp_path):
    for number in range(30):
        work(office, office.hire(f"{number:02}", name=f"Wu \U0004ff00 {number}"), 2)
    me = Administrator(open_window())
    me.go("reports")
    me.choose("Dates", "Last month")
    me.choose("Report", "Month grid")
    me.sees("2026-11-01 to 2026-11-30 · Draft")
    assert "Worked 60:00" in me.find("Totals").accessibleDescription()

    sheet = me.find("Preview", QTableView)
    sheet.horizontalScrollBar().setValue(600)
    sheet.verticalScrollBar().setValue(5)
    me.pause(0.01)
    spot = QPoint(sheet.columnWidth(0) + 5, 5)
    under_mouse = sheet.childAt(sheet.viewport().pos() + spot)
    assert under_mouse.parent().indexAt(spot).data().endswith(" 5")
    QTest.mouseClick(under_mouse, Qt.MouseButton.LeftButton, pos=spot)
    assert (sheet.current()[0], sheet.horizontalScrollBar().value()) == ("05", 600)
    heading = under_mouse.parent().horizontalHeader().viewport()
    for _ in range(2):
        QTest.mouseClick(heading, Qt.MouseButton.LeftButton, pos=QPoint(15, 15))
    assert (sheet.rows[0][0], sheet.horizontalScrollBar().value()) == ("29", 600)

    me.save("PDF", tmp_path / "grid.pdf")
    me.sees("no font")
