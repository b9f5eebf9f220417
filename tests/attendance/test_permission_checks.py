"""Calls every public function of ``attendance`` that takes a site, as someone who lacks the right."""

import ast
import importlib
import inspect
import pkgutil
import re
from collections.abc import Iterator
from datetime import date, datetime, time
from fnmatch import fnmatch
from pathlib import Path
from unittest.mock import MagicMock

import pytest

import attendance
from attendance import settings
from attendance.access import accounts
from attendance.access.accounts import Account
from attendance.checkin.punching import Post
from attendance.classes import courses, meetings
from attendance.people import roster
from attendance.reports.catalogue import Request
from attendance.reports.selection import EVERYONE
from attendance.roles import NotAllowed
from attendance.schedules import shifts
from attendance.schedules.assignments import Assignment
from attendance.schedules.leave import Leave
from attendance.timekeeping.exceptions import Item
from storage.sharing import membership

ROOT = Path(attendance.__file__).parents[1]

OPEN = {
    "They come before signing in, or check a password themselves": """
        access.accounts.has_password access.accounts.needs_name access.accounts.sign_in
        access.accounts.change_password access.accounts.recover""",
    "They read settings that every screen needs, and nothing about a person": """
        clock.Clock clock.has_past clock.refuse_if_closed schedules.zone.current
        settings.Setting.get settings.DatedSetting.get settings.DatedSetting.history settings.language_for
        people.consent.template people.consent.notice people.consent.notice_in people.consent.notices
        reports.selection.Who.subtitle
        checkin.punching.cool_down timekeeping.corrections.past_instant
        timekeeping.holiday_calendar.region timekeeping.holiday_calendar.public
        timekeeping.holiday_calendar.between timekeeping.holiday_calendar.make_up_days
        timekeeping.holiday_calendar.moved_days_off pay.leave_year.current pay.calendar.current pay.calendar.periods
        pay.calendar.period_of pay.calendar.this_period pay.calendar.last_period pay.calendar.week_follows""",
    "They say how this computer is set up, with no secret": """
        checkin.cameras.listing maintenance.autostart.is_on
        faces.models.folder faces.models.are_installed faces.models.best_engine
        backup.backups.chosen_folder backup.backups.used_folders backup.backups.on_another_disk
        backup.backups.is_due backup.backups.sound_models privacy.erasure.damaged_files""",
    "They say whether the stations are working, and nothing about a person": """
        stations.status.warnings stations.status.own_warnings stations.status.unconfirmed_erasures
        stations.status.is_out_of_touch""",
    "They do only what is already due, whoever is there": """
        maintenance.upkeep.* privacy.erasure.finish privacy.leavers.have_changed stations.syncing.*""",
    "They work only on the demo's throwaway site": "demo.*",
    "It only filters the frames that it is given": "checkin.watching.skip_future_frames",
}
INNER = """
    access.teacher_names.following access.credentials.check schedules.needless.reasons
    people.rehires.would_drop_work people.rehires.first_day_back people.rehires.with_first_spell
    timekeeping.changes.make timekeeping.changes.compare timekeeping.changes.first_open_day
    timekeeping.days.Calculator timekeeping.frozen.keep timekeeping.frozen.recall
    classes.doors.door_uptime.DoorUptime faces.gallery.require_room timekeeping.outages.Outages
    timekeeping.planner.Planner timekeeping.planner.rules_on"""
"""Steps of functions that are checked. The window and the commands may not call them."""

# What each role gets past the check of, with a person of its own team and a class of its own.
NAMES = """
    people.roster.everyone people.roster.departments people.roster.find people.roster.require
    people.search.names access.pins.holders faces.samples.sample_counts faces.samples.needing_fresh_samples
    faces.gallery.Gallery classes.courses.listing classes.courses.require classes.courses.get classes.courses.members*
    classes.marks.of_classes classes.doors.door.require_room
    classes.school_hours.history classes.school_hours.current classes.school_hours.between
    classes.timetable.listing classes.marks.Sheets classes.marks.roll classes.marks.between classes.meetings.between
    classes.meetings.get classes.meetings.current classes.meetings.find classes.meetings.whole_range
    classes.meetings.of_* classes.meetings.in_room classes.rooms.listing classes.rooms.spelled
    classes.terms.listing classes.terms.require classes.terms.current classes.terms.to_plan
    classes.courses.headcounts"""
ROLL_CALL = """
    checkin.photo_roll.mark_from_photo checkin.review.waiting checkin.review.find checkin.punching.arrivals
    classes.meetings.require_marking classes.meetings.keep classes.meetings.for_* classes.meetings.add
    classes.meetings.open_roll_call classes.meetings.on_the_spot classes.meetings.start"""
VIEWER = f"""{NAMES}
    reports.catalogue.* reports.evidence.* reports.explanation.* reports.exports.* reports.hours.*
    pay.leave_balances.of reports.leave.balances time_cards.pay_periods.recent
    reports.school.school_days.* classes.school_day.between
    reports.payroll.pay.* pay.adjustments.between pay.policies.listing pay.policies.require
    reports.school.at_risk.* classes.standings.* classes.marks.of_member
    reports.school.registers.* reports.selection.* reports.overview.turnouts_of reports.overview.missing_punch
    timekeeping.days.* timekeeping.exceptions.reasons people.search.current classes.courses.of_person
    access.teacher_names.shown classes.clashes.*
    access.accounts.supervisors access.accounts.teachers timekeeping.periods.listing timekeeping.periods.containing
    schedules.*.require schedules.shifts.listing schedules.rotations.listing schedules.rotations.step*
    schedules.versions.current schedules.versions.choices schedules.assignments.schedule_names"""
SUPERVISOR = f"""{VIEWER} {ROLL_CALL}
    reports.* fixes.* checkin.review.* classes.marks.mark classes.marks.clear classes.marks.finish
    classes.meetings.cancel classes.meetings.move
    schedules.leave.*
    classes.school_day.mark timekeeping.corrections.* timekeeping.exceptions.between timekeeping.exceptions.require*
    timekeeping.exceptions.flagged_pins timekeeping.exceptions.void
    timekeeping.exceptions.acknowledge timekeeping.exceptions.keep_reason timekeeping.exceptions.withdraw
    schedules.assignments.listing schedules.assignments.on schedules.assignments.gaps
    schedules.assignments.with_key schedules.assignments.change_date schedules.assignments.give_day_off
    schedules.rota.* time_cards.* timekeeping.exceptions.of_days
    pay.leave_balances.forecast pay.leave_types.listing pay.leave_types.require
    people.search.everyone people.consent.history people.consent.is_withdrawn
    faces.samples.pictures faces.samples.portraits faces.samples.twins_of checkin.photo_roll.name_face"""
DOOR = f"""{NAMES} {ROLL_CALL}
    checkin.cameras.* checkin.greeting.* checkin.pin_punching.* checkin.punching.* checkin.watching.*
    checkin.own_record.* checkin.visitors.* classes.doors.door.meeting_for
    access.pins.owners access.accounts.set_password faces.identify.* faces.models.install
    maintenance.autostart.turn stations.joining.join stations.joining.change_address
    backup.restoring.require_allowed stations.status.own"""
OWNER_ONLY = """
    access.accounts.set_password access.accounts.listing
    access.accounts.require access.accounts.add access.accounts.edit access.accounts.disable
    stations.joining.* stations.status.listing stations.status.lost_erasures
    backup.* privacy.erasure.delete_person
    privacy.erasure.discard_unreadable_faces"""


def among(name, patterns):
    return any(fnmatch(name, pattern) for pattern in patterns.split())


def takes_site(function):
    parameters = inspect.signature(function).parameters.values()
    return any(p.name == "site" or re.search(r"\bSite\b", str(p.annotation)) for p in parameters)


def public_functions():
    """Yields the name and the function, or class, of all that is public and takes a site."""
    for found in pkgutil.walk_packages(attendance.__path__, "attendance."):
        short = found.name.removeprefix("attendance.")
        for name, one in vars(importlib.import_module(found.name)).items():
            if name.startswith("_") or getattr(one, "__module__", None) != found.name:
                continue
            members = vars(one).items() if inspect.isclass(one) else [("__init__", inspect.unwrap(one))]
            for member, function in members:
                function = getattr(function, "__func__", function)
                if inspect.isfunction(function) and takes_site(function):
                    if member == "__init__":
                        yield f"{short}.{name}", one
                    elif not member.startswith("_"):
                        yield f"{short}.{name}.{member}", function


FUNCTIONS = dict(public_functions())
EXEMPT = " ".join([*OPEN.values(), INNER])
CHECKED = {name: function for name, function in FUNCTIONS.items() if not among(name, EXEMPT)}


class Caller:
    """Calls any function with likely arguments, about one person and one class."""

    def __init__(self, site, scratch):
        self.site, self.scratch, day = site, scratch, date(2026, 3, 2)
        scratch.mkdir()
        accounts.set_password(site, "the owner's own")
        self.person = person = roster.save(site, roster.Person("1", "Ana"))
        self.course = course = courses.save(site, courses.Course("Maths"))
        meeting = meetings.start(site, course)
        self._by_type = {
            "Request": Request("daily", day, day, EVERYONE),
            "Item": Item("key", "missing out", day, person, "1", ""),
            "Leave": Leave(person.uuid, "sick", day, day, None, ""),
            "Assignment": Assignment(person.uuid, None, "", day, None),
            "Shift": shifts.add(site, shifts.Shift("Day", time(9), time(17))),
            "Person": person,
            "Course": course,
            "Meeting": meeting,
            "Post": Post("Door"),
            "Sighting": Post("Door").sighting(site.now(), person.uuid, "basic", 0.5),
            "Path": scratch / "out.csv",
            "datetime.datetime": datetime(2026, 3, 2, 9),
            "datetime.date": day,
        }
        self._by_name = {"uuid": course.uuid, "meeting": meeting.uuid, "person_id": "1"}

    def signed_in(self, role):
        account, _ = accounts.add(self.site, Account(f"The {role}", role), "long enough")
        if role == "supervisor":
            accounts.set_supervisors(self.site, [self.person], account)
            accounts.set_teachers(self.site, self.course, [account])
        return accounts.sign_in(self.site, account.name, "long enough")

    def _argument(self, name, parameter, site):
        kind = str(parameter.annotation)
        if parameter.name == "self":
            return EVERYONE if ".Who." in name else settings.ROUNDING if "Setting" in name else MagicMock()
        if parameter.name == "site" or re.search(r"\bSite\b", kind):
            return site
        if parameter.annotation is str:
            return self._by_name.get(parameter.name, "Day")
        if parameter.name == "words":
            return ["Day"]
        for known, value in self._by_type.items():
            if re.search(rf"\b{known}\b", kind):
                return [value] if "Sequence" in kind or "Iterable" in kind else value
        return MagicMock()

    def is_refused(self, name, site):
        """Whether the call is refused. If so, it has changed no row and written no file."""
        function, connection = FUNCTIONS[name], site.store.db.conn
        parameters = inspect.signature(function).parameters.values()
        arguments = {
            p.name: self._argument(name, p, site)
            for p in parameters
            if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        }
        before = connection.total_changes, set(self.scratch.parent.rglob("*"))
        try:
            if isinstance(result := function(**arguments), Iterator):
                list(result)
        except NotAllowed:
            assert (connection.total_changes, set(self.scratch.parent.rglob("*"))) == before, name
            return True
        except Exception:
            # It got past any check, and then met an argument that is not real.
            return False
        return False

    def let_through(self, site, expected=""):
        """The checked functions that do not refuse, other than those expected, which are not called."""
        return [name for name in CHECKED if not among(name, expected) and not self.is_refused(name, site)]


@pytest.fixture
def caller(site, tmp_path, monkeypatch):
    monkeypatch.setattr("recognition.engines.models.SOURCES", tmp_path / "no models")
    return Caller(site, tmp_path / "scratch")


def test_every_function_refuses_an_account_with_no_rights(caller):
    disabled = caller.signed_in("owner")
    accounts.disable(caller.site, disabled.account)
    assert len(CHECKED) > 150
    assert caller.let_through(disabled) == [], "Start it with site.require, or list it as open."


@pytest.mark.parametrize(
    ("role", "allowed"), [("viewer", VIEWER), ("supervisor", SUPERVISOR)], ids=["viewer", "supervisor"]
)
def test_a_role_is_refused_all_but_its_own_work(caller, role, allowed):
    assert caller.let_through(caller.signed_in(role), allowed) == []


def test_a_viewer_is_not_refused_any_report(caller):
    viewer = caller.signed_in("viewer")
    assert [name for name in CHECKED if among(name, VIEWER) and caller.is_refused(name, viewer)] == []


def test_a_manager_is_refused_what_is_for_owners(caller):
    manager = caller.signed_in("manager")
    assert {name for name in CHECKED if caller.is_refused(name, manager)} == {
        name for name in CHECKED if among(name, OWNER_ONLY)
    }


def test_a_supervisor_is_refused_every_function_about_someone_elses_person_or_class(caller):
    outsider = caller.signed_in("teacher")
    about_one = re.compile(r"\b(Person|Course|Meeting|Item|Leave|Assignment)\b")
    names = [
        name
        for name, function in CHECKED.items()
        for p in inspect.signature(function).parameters.values()
        if p.default is p.empty and about_one.search(str(p.annotation))
    ]
    assert len(names) > 60
    assert [name for name in names if not caller.is_refused(name, outsider)] == []


def test_a_door_is_refused_all_but_recording_and_its_own_set_up(caller, monkeypatch):
    door = membership.Membership("Gate", "door", membership.Address("", 0, "", ""))
    monkeypatch.setattr(type(caller.site), "station", door)
    assert caller.let_through(caller.site, DOOR) == []
    assert [name for name in CHECKED if among(name, DOOR) and caller.is_refused(name, caller.site)] == []


def test_the_lists_name_only_what_exists():
    listed = " ".join([*OPEN.values(), INNER, SUPERVISOR, DOOR, OWNER_ONLY]).split()
    assert [pattern for pattern in listed if not any(fnmatch(name, pattern) for name in FUNCTIONS)] == []


def test_the_window_and_the_commands_cannot_go_round_the_checks():
    banned = {".".join(name.split(".")[-2:]) for name in INNER.split()}
    for path in (*ROOT.glob("gui/**/*.py"), *ROOT.glob("cli/**/*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Attribute):
                assert ast.unparse(node) not in banned and node.attr != "unchecked", path
            elif isinstance(node, ast.ImportFrom):
                module = (node.module or "").rpartition(".")[2]
                assert not banned & {f"{module}.{alias.name}" for alias in node.names}, path
