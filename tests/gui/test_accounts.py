"""Signing in to the window, what each role is shown, and the Accounts page."""

import shutil
import threading
from dataclasses import replace
from datetime import date, datetime, time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QDialog, QMenu, QTabBar, QTableView

from attendance import settings
from attendance.access import accounts
from attendance.access.accounts import Account
from attendance.checkin import punching
from attendance.checkin.punching import Sighting
from attendance.classes import courses, timetable
from attendance.faces import samples
from attendance.people import roster
from attendance.schedules import assignments, shifts
from attendance.timekeeping import corrections
from gui.shell import pages
from gui.widgets import dialogs, toasts
from gui.widgets.tables import Table
from storage.sharing import membership, sync_state
from tests.gui import door
from tests.gui.admin_user import Administrator, set_clock
from tests.support.user import User

MONDAY = date(2026, 3, 2)


@pytest.fixture
def staff(site):
    """Sam supervises Ana and himself, and Tess teaches Ben in Maths. Zed, in Art, is no one's."""
    set_clock(site, "2026-03-03 09:20")
    names = "Ana", "Ben", "Sam Hill", "Zed"
    ana, ben, sam, zed = people = [
        roster.save(site, roster.Person(str(number), name, "Office")) for number, name in enumerate(names, 1)
    ]
    assignments.assign(site, shifts.add(site, shifts.Shift("Day", time(9), time(17))), people, MONDAY)
    for person in people:
        corrections.add(site, person, datetime.combine(MONDAY, time(9)), "Forgot")
        punching.queue(site, Sighting(site.now(), person.uuid, "Door", "in", None, "basic", 0.5, "no turn"))
    made = {
        account.name: accounts.add(site, account, User.password)[0]
        for account in (
            Account("Olive", "owner"),
            Account("Max", "manager"),
            Account("Sam", "supervisor", sam.uuid),
            Account("Tess", "teacher"),
            Account("Vic", "viewer"),
        )
    }
    accounts.set_supervisors(site, [ana, sam], made["Sam"])
    for name, member, teachers in (("Maths", ben, [made["Tess"]]), ("Art", zed, [])):
        course = courses.save(site, courses.Course(name))
        courses.join(site, course, [member], MONDAY)
        timetable.add(site, course, [1], time(9), time(10), MONDAY)
        accounts.set_teachers(site, course, teachers)
    return made


@pytest.fixture
def me(open_window, staff):
    return Administrator(open_window(unlock=False))


def buttons(user):
    return {one.accessibleName() for one in user.top.findChildren(QAbstractButton) if one.isVisible()}


def links(user):
    return [entry.key for entry in pages.PAGES if entry.title in buttons(user)]


def tour(user, look=lambda name: None):
    """Opens every page and tab, and a row of each list. Returns all the buttons, tabs and cells that it met."""
    met = set()

    def note(name):
        user.settle()
        look(name)
        assert [toast.text() for toast in toasts.showing(user.window)] == []
        # A door in these tests has no server, and sooner or later says so. That refuses no one.
        text = user.text().replace("port 0, cannot be reached", "")
        assert "cannot" not in text and "not in your team" not in text
        met.update(buttons(user))
        for table in user.top.findChildren(QTableView, "table"):
            if table.isVisible():
                met.update(cell for row in user.rows(table.accessibleName()) for cell in row)

    def visit(page, name, depth):
        bars = [bar for bar in page.findChildren(QTabBar) if bar.isVisible()]
        titles = [bar.tabText(n) for bar in bars for n in range(bar.count()) if bar.isTabVisible(n)]
        met.update(titles)
        for title in titles or [""]:
            if title:
                user.tab(title)
            note(f"{name} {title}")
            tables = [one for one in page.findChildren(QTableView, "table") if one.isVisible() and one.rows]
            if not (tables and hasattr(page, "trail")):
                continue
            tables[0].selectRow(0)
            tables[0].chosen.emit(tables[0].rows[0])
            note(f"{name} {title} row")
            if user.top is not user.window:
                user.top.reject()
            elif not page.isVisible():
                user.go(name)
            elif len(page.trail) > depth:
                visit(page, f"{name} {title}", depth + 1)
                page.back()
                user.settle()

    for key in links(user):
        page = user.go(key)
        if hasattr(page, "trail"):
            page.back()
            user.settle()
        visit(page, key, 1)
        if key == "reports":
            box = user.find("Report", QComboBox)
            for title in map(box.itemText, range(box.count())):
                user.choose("Report", title)
                note(title)
                met.add(title)
                assert "No report yet" not in user.text()
    return met


MANAGING = {"Add a person", "Edit details…", "Face and PIN", "Add a holiday", "Enrol someone", "Zed"}
OWNING = {"Add an account", "Backups", "Restore a backup…"}
RUNNING_PAYROLL = {"Pay periods", "Import punches…", "Assign a shift…", "Undo this assignment…"}
RUNNING_CLASSES = {"Add a class", "Add members…", "Add a weekly time…", "Art"}


@pytest.mark.parametrize(
    ("name", "kind", "listed", "shown", "hidden"),
    [
        (
            "Max",
            "workplace",
            [
                "today",
                "live",
                "review",
                "people",
                "shifts",
                "time off",
                "payroll",
                "reports",
                "cameras",
                "settings",
            ],
            MANAGING | RUNNING_PAYROLL,
            OWNING,
        ),
        (
            "Sam",
            "workplace",
            ["today", "review", "people", "shifts", "time off", "payroll", "reports"],
            {"Ana", "Add a punch", "Add leave"},
            MANAGING | OWNING | RUNNING_PAYROLL,
        ),
        (
            "Tess",
            "school",
            ["today", "review", "people", "classes", "time off", "reports"],
            {"Ben", "Maths", "Take roll call", "Excused"},
            MANAGING | OWNING | RUNNING_CLASSES | {"Ana", "Calendar", "Add leave", "Daily detail"},
        ),
        ("Vic", "workplace", ["reports"], {"Zed", "Save as…"}, {"Add a punch", "Calendar"}),
    ],
)
def test_a_role_is_shown_only_what_it_may_use(site, me, name, kind, listed, shown, hidden):
    settings.KIND.set(site, kind)
    me.sign_in(name)
    assert links(me) == listed
    met = tour(me)
    assert (shown - met, hidden & met) == (set(), set())
    me.window.context.go("accounts")
    me.settle()
    assert "accounts" not in me.window.shell.pages


def test_a_door_asks_for_its_own_password_and_shows_no_one(site, open_window):
    roster.save(site, roster.Person("1", "Ana"))
    address = membership.Address("127.0.0.1", 0, "rollbook", "door")
    membership.put(site.store, membership.Membership("Gate", "door", address))
    sync_state.update(site.store, epoch="fetched")
    me = Administrator(open_window(set_up=False))
    me.fill(Password=me.password, Password_again=me.password)
    me.click("Save")
    me.click("I have kept it")
    me.click("Skip for now")
    me.click("Administration")
    me.type("Password", me.password, enter=True)
    me.find("Your account")
    me.settle()
    assert links(me) == ["live", "cameras", "stations", "settings"]
    met = tour(me)
    assert {"Add a camera", "Appearance", "Checks"} <= met
    assert not met & {*MANAGING, *OWNING, "Ana", "Export today's report", "General", "Audit log"}


def test_another_account_finds_nothing_of_the_last_one(site, me):
    door.add_camera(site, door.film(site, 1), always=False)
    me.window.context.changed.emit()
    me.sign_in("Olive")
    me.go("people")
    me.go("live")
    feed, olive = me.window.context.cameras.at_kiosk, me.window.desk.signed_in
    me.until(lambda: feed.state == "running")
    dialogs.tell(me.window, "PINs", "Zed has 4821")
    me.window.desk.lock()
    me.type("Password", me.password, enter=True)
    me.sees("Zed has 4821")

    gate, results = threading.Event(), []
    olive.jobs.run(me.window, lambda _: gate.wait(15), results.append, title="Exporting Zed")
    me.window.desk.lock()
    olive.toast("Zed was recorded")
    me.until(lambda: "Exporting Zed" in me.text())
    me.sign_in("Vic")
    gate.set()
    me.until(lambda: not me.window.findChildren(QDialog) and feed.state == "off")
    assert "Zed" not in me.text()
    assert list(me.window.shell.pages) == ["reports"]
    assert [table.accessibleName() for table in me.window.findChildren(Table)] == ["Preview"]
    me.window.context.enrol()
    me.pause(0.05)
    assert (results, me.top) == ([], me.window)


def test_an_account_that_is_demoted_or_disabled_loses_its_pages(site, staff, me):
    me.sign_in("Max")
    me.go("people")
    me.click("Add a person")
    accounts.edit(site, replace(staff["Max"], role="viewer"))
    me.sees("Your account has been changed")
    assert links(me) == ["reports"]
    accounts.disable(site, staff["Max"])
    me.window.context.changed.emit()
    me.sees("Your account has been disabled")
    assert (me.window.desk.locked, me.window.shell.pages) == (True, {})
    me.type("Account name", "Max")
    me.type("Password", me.password, enter=True)
    me.sees("The name or the password is wrong")


def test_only_an_owner_can_have_the_data_replaced(me):
    me.sign_in("Max")
    me.click("People")
    me.open("People", "Ana")
    me.click("More")
    [menu] = [menu for menu in me.window.findChildren(QMenu) if menu.isVisible()]
    assert [action.text() for action in menu.actions()] == [
        "Archive…",
        "Export all their data…",
        "Erase the face…",
    ]
    menu.close()
    done = []
    me.window.desk.signed_in.reopen(done.append)
    me.sees("Only an owner can restore")
    assert done == []


def test_only_an_owner_is_offered_the_remedies_for_a_lost_key(site, staff, open_window):
    door.enrol(site, 1, engine="basic")
    shutil.rmtree(site.key_folder)
    me = Administrator(open_window(unlock=False))
    me.sign_in("Max")
    me.sees("Tell an owner.")
    assert not buttons(me) & {"Restore a backup…", "Enrol afresh…"}
    me.click("Lock")
    me.sign_in("Olive")
    me.click("Enrol afresh…")
    me.click("Discard")
    # What came of it is for an owner alone.
    me.sign_in("Vic")
    me.until(lambda: not me.window.findChildren(QDialog))
    assert samples.sample_counts(site) == {}


def test_adding_a_second_account_tells_the_owner_their_name(user):
    user.click("Accounts")
    user.until(lambda: user.rows("Accounts"))
    user.click("Add an account")
    user.sees("with your name too, which is Owner")


def test_a_supervisor_corrects_in_their_own_name_but_not_their_own_hours(me):
    me.sign_in("sam")
    assert me.find("Your account").text().strip() == "Sam · supervisor"
    me.open("Today", "Sam Hill")
    me.sees("someone else must change it")
    assert "Add a punch" not in buttons(me)
    me.click("Close")
    for page, table in (("Review", "Sightings"), ("Payroll", "Exceptions")):
        me.click(page)
        if page == "Payroll":
            me.click("Show other dates too")
        me.select(table, "Sam Hill")
        me.sees("someone else must change it")
        me.settle()
        assert "Out at 17:00, as scheduled" not in buttons(me)
    me.click("Today")
    me.open("Today", "Ana")
    me.click("Add a punch")
    assert "Corrected by" not in me.text()
    me.fill(Time="9:05", Reason="Forgot")
    me.click("Save")
    assert me.rows("Punches")[-1][2].endswith("Forgot · Sam")


def test_a_teacher_takes_the_roll_with_a_camera(site, staff, open_window):
    settings.KIND.set(site, "school")
    [pupil] = door.enrol(site, 1)
    courses.join(site, courses.require(site, "Maths"), [pupil], MONDAY)
    door.add_camera(site, door.film(site, 1), always=False)
    me = Administrator(open_window(unlock=False))
    me.sign_in("Tess")
    me.select("Today's meetings", "Maths")
    me.click("Use the camera")
    me.sees("1 of 2 here")
    feed = me.window.context.cameras.at_kiosk
    me.menu("Your account", "Sign out")
    me.until(lambda: feed.state == "off")


def test_an_owner_manages_an_account_which_then_changes_its_password(site, staff, me):
    settings.KIND.set(site, "school")
    me.sign_in("Olive")
    me.click("Accounts")
    me.click("Add an account")
    me.fill(Name="Max", Password="the first one", Password_again="the first one")
    me.choose("Role", "Supervisor")
    me.click("Choose a person…")
    me.select("People", "Zed")
    me.click("Choose")
    me.click("Save")
    assert me.top.problem.text()
    me.fill(Name="Nia")
    me.click("Save")
    assert me.row("Accounts", "Nia") == ["Nia", "Supervisor", "Zed", "", "Sees no one yet"]

    me.select("Accounts", "Nia")
    me.click("Choose the team…")
    me.select("People", "Ana")
    me.click("Save")
    me.click("Choose the classes…")
    me.click("Art")
    me.click("Save")
    me.click("Change…")
    me.choose("Role", "Teacher")
    me.click("Save")
    me.click("Disable…")
    me.click("Disable")
    assert me.row("Accounts", "Nia") == ["Nia", "Teacher", "Zed", "1 person, Art", "Disabled"]
    me.click("Enable")
    me.click("Reset the password…")
    me.fill(New_password="the second one", Password_again="the second one")
    me.click("Save")
    me.select("Accounts", "Sam")
    me.click("Choose the team…")
    me.select("People", "Sam Hill")
    me.click("Save")

    me.click("People")
    me.select("People", "Ben")
    me.select("People", "Zed", Qt.KeyboardModifier.ControlModifier)
    me.click("Set the supervisor…")
    me.choose("Supervisor", "Sam (supervisor)")
    me.click("Save")
    assert [row[4] for row in me.rows("People")] == ["Nia", "Sam", "", "Sam"]
    me.click("Classes")
    me.open("Classes", "Maths")
    me.menu("More", "Choose the teachers' accounts…")
    me.click("Tess (teacher)")
    me.click("Nia (teacher)")
    me.click("Save")
    assert [one.name for one in accounts.teachers(site, courses.require(site, "Maths"))] == ["Nia"]

    me.menu("Your account", "Sign out")
    me.sign_in("Nia", "the second one")
    me.menu("Your account", "Change the password…")
    me.fill(Present_password="a guess", New_password="the third one", Password_again="the third one")
    me.click("Save")
    me.sees("password is wrong")
    me.fill(Present_password="the second one")
    me.click("Save")
    assert accounts.sign_in(site, "Nia", "the third one").account.role == "teacher"
