"""Clearing the list of exceptions in the window."""

from datetime import time

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest

from attendance.schedules import shifts
from attendance.schedules.shifts import Shift
from attendance.timekeeping import days
from tests.gui.admin_user import Administrator

pytest_plugins = ["tests.attendance.office"]

MONDAY = "2026-03-02"


@pytest.fixture
def me(office, open_window):
    early = shifts.add(office.site, Shift("Early", time(6), time(14, 30), unpaid_break=30))
    for id_, name, team, times in (
        ("1", "Ana", "Plant", ("06:00", "10:00", "10:30")),
        ("2", "Ben", "Plant", ("06:00", "08:00")),
        ("3", "Cy", "Depot", ("05:52", "10:00", "10:10", "14:30", "18:30", "18:45")),
    ):
        office.punch(office.hire(id_, early, name, department=team), MONDAY, *times)
    me = Administrator(open_window())
    me.click("Payroll")
    me.click("Show other dates too")
    me.sees("3 to look at")
    me.settle()
    return me


def names(me):
    return [row[1] for row in me.rows("Exceptions")]


def test_enter_applies_the_first_fix_and_moves_on(me, office, monkeypatch):
    me.sees("No hours → 8:00")
    looked_at, between = set(), days.between

    def spy(site, whom, *rest, **how):
        looked_at.update(person.name for person in whom)
        return between(site, whom, *rest, **how)

    monkeypatch.setattr(days, "between", spy)
    QTest.keyClick(me.find("Exceptions"), Qt.Key.Key_Return)
    me.sees("Stays at 2:00")
    assert names(me) == ["Ben", "Cy"]
    assert "Cy" not in looked_at
    me.type("Reason", "Dentist", enter=True)
    me.click("The punches at 18:30, 18:45 were not work")
    me.sees("All clear")
    [accepted] = office.exceptions(MONDAY, acknowledged=True)
    assert accepted.acknowledged.reason == "Dentist"
    me.click("Show accepted ones too")
    me.click("Open again")
    me.sees("1 to look at")


def test_the_list_is_filtered_by_department(me):
    me.choose("Department", "Depot")
    assert names(me) == ["Cy"]
    me.sees("Cy (3)")
    me.choose("Kind", "Punched on leave")
    me.sees("The filters above hide")


def test_a_double_click_or_a_held_key_fixes_nothing(me, qapp):
    table = me.select("Exceptions", "Ana")
    me.find("Out at 14:30, as scheduled")
    qapp.sendEvent(
        table, QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier, "", True)
    )
    QTest.mouseDClick(
        table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(table.currentIndex()).center()
    )
    me.sees("In at 10:30, with no out")
    me.click("Close")
    assert names(me) == ["Ana", "Ben", "Cy"]


def test_several_are_accepted_at_once_with_a_warning(me):
    me.find("Exceptions").selectAll()
    me.click("Accept them as they are…")
    me.sees("has no hours")
    me.type("Reason", "Seen", enter=True)
    me.sees("All clear")
