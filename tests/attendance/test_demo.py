import csv
import os
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, time

import pytest

from attendance.access import accounts
from attendance.backup import backups
from attendance.clock import DAY, Clock
from attendance.demo import cast, school, workplace
from attendance.demo.history import History
from attendance.demo.site import DemoSite, remove_abandoned
from attendance.faces.enrolment import Consent
from attendance.reports import overview
from attendance.roles import NotAllowed, Right
from attendance.schedules import zone
from attendance.time_cards import pay_periods
from attendance.timekeeping import exceptions
from storage.tables.biometric.faces import add_consent

# A Monday, a Wednesday just after the clocks change, and a Friday at the turn of the year.
MORNINGS = [
    ("2026-06-01", "Asia/Kolkata"),
    ("2026-03-11", "America/New_York"),
    ("2027-01-01", "Pacific/Auckland"),
]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Where the demo makes its folder."""
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    return tmp_path / "scratch"


def set_clock(site, day, place):
    zone.change(site, place)
    now = Clock(site).instant(datetime.fromisoformat(f"{day} 08:55"))
    site.now = lambda: now


@pytest.mark.parametrize(("day", "place"), MORNINGS)
def test_the_workplace_has_closed_periods_and_five_exceptions_in_the_one_that_is_due(scratch, day, place):
    with DemoSite() as site:
        set_clock(site, day, place)
        workplace.build(site)
        listed = pay_periods.recent(site)
        assert [one.is_closed for one in listed[:4]] == [False, False, True, True]
        found = exceptions.between(site)
        assert sorted(one.kind for one in found) == [
            "incomplete",
            "incomplete",
            "on leave",
            "outside shift",
            "short",
        ]
        assert all(listed[1].first <= one.day <= listed[1].last for one in found)
        today = overview.standings(site)
        assert {one.day.status for one in today if cast.is_awaited(one.person)} == {"expected"}
        assert sum(one.day.inside for one in today) > 10


@pytest.mark.parametrize(("day", "place"), MORNINGS)
def test_the_school_has_every_past_roll_taken_and_its_first_class_arriving(scratch, day, place):
    with DemoSite() as site:
        set_clock(site, day, place)
        students, _ = school.build(site)
        for student in students:
            add_consent(site.store, student.uuid, Consent("on record", "Made up"), History(site).start)
        today = Clock(site).today()
        past = overview.turnouts(site, today - 60 * DAY, today - DAY)
        assert len(past) > 100 and all(one.roll.taken for one in past)
        assert {status for one in past for status in +one.counts} == {"present", "late", "absent", "excused"}
        assert 8 < overview.turnouts(site, today, today)[0].counts["present"] <= cast.COUNT - 9


@pytest.mark.parametrize(("real", "opens_on"), [("2026-06-03 23:10", 3), ("2026-06-07 04:00", 5)])
def test_it_opens_on_the_latest_weekday_morning(scratch, monkeypatch, real, opens_on):
    class Fixed(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.fromisoformat(real).replace(tzinfo=UTC)

    monkeypatch.setattr("tzlocal.get_localzone_name", lambda: "UTC")
    monkeypatch.setattr("attendance.site.datetime", Fixed)
    monkeypatch.setattr("attendance.demo.site.datetime", Fixed)
    with DemoSite() as site:
        assert (site.now().day, site.now().time()) == (opens_on, time(8, 55))


def test_its_owner_can_take_nothing_out_by_a_backup_or_a_server(scratch, tmp_path):
    with DemoSite() as site:
        accounts.set_password(site, "long enough")
        owner = accounts.sign_in(site, "", "long enough")
        assert owner.may(Right.PAYROLL) and not any(map(owner.may, (Right.STATIONS, Right.RESTORE)))
        with pytest.raises(NotAllowed):
            backups.choose_folder(owner, tmp_path)


def test_the_folder_of_a_demo_that_was_killed_is_removed_and_an_open_one_is_left(scratch):
    killed = "import os; from attendance.demo.site import DemoSite; site = DemoSite(); os._exit(0)"
    subprocess.run([sys.executable, "-c", killed], env=os.environ | {"TMPDIR": str(scratch)}, check=True)
    with DemoSite() as site:
        assert len(list(scratch.iterdir())) == 2
        remove_abandoned()
        assert list(scratch.iterdir()) == [site.scratch]
    assert list(scratch.iterdir()) == []


def test_in_a_terminal_it_records_no_stranger_and_leaves_only_the_report(rollbook, scratch, tmp_path):
    result = rollbook("demo", "--no-window", "-o", tmp_path / "report.csv")
    with (tmp_path / "report.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    filmed = {row["person_id"] for row in rows if row["first_in"][11:16] >= "08:55"}
    assert filmed == {cast.person_id(number) for number in cast.ARRIVING}
    assert result.err.count("Recorded") == len(cast.ARRIVING)
    assert list(scratch.iterdir()) == [] and not (tmp_path / "data").exists()


def test_a_report_of_an_unknown_kind_is_refused_before_any_work(rollbook, scratch, tmp_path):
    result = rollbook("demo", "-o", tmp_path / "report.docx", code=1)
    assert "End the name" in result.err and "Enrolling" not in result.err
