import csv
import io
from dataclasses import replace
from zipfile import ZipFile

import pytest

from attendance import reports
from attendance.people import roster
from attendance.privacy import data_export, erasure
from attendance.progress import silent
from attendance.reports import Who, catalogue
from attendance.timekeeping import exceptions, periods
from tests.attendance.office import on

pytest_plugins = ["tests.attendance.office"]

CLOSED, OPEN = (on("2026-03-02"),) * 2, (on("2026-03-03"),) * 2
BOTH = CLOSED[0], OPEN[1]
THEN, NOW, BO = ("1", "Ana", "Sales"), ("9", "Ana Ray", "Ops"), ("1", "Bo", "Ops")


@pytest.fixture
def ana(office):
    """She changed her ID, name and department after closing, and Bo has her old ID."""
    ana = office.hire("1", office.day, department="Sales")
    office.punch(ana, "2026-03-02", "09:00", "17:00")
    office.punch(ana, "2026-03-03", "09:00", "17:10")
    periods.close(office.site, *CLOSED)
    ana = roster.save(office.site, replace(ana, person_id="9", name="Ana Ray", department="Ops"))
    office.hire("1", name="Bo", department="Ops")
    return ana


def people(table):
    return [(row["person_id"], row["name"], row["department"]) for row in table.records()]


def test_closed_dates_keep_their_details_until_reopened(site, ana):
    for who in (Who(), Who("sales"), Who(person_ids=("1",)), Who(person_ids=("9",)), Who(uuids=(ana.uuid,))):
        assert people(reports.timesheet(site, *CLOSED, who)) == [THEN]
        assert people(reports.daily(site, *CLOSED, who)) == [THEN]
        assert {row["name"] for row in reports.punches(site, *CLOSED, who).records()} == {"Ana"}
    assert people(reports.timesheet(site, *CLOSED, Who("Ops"))) == []
    assert people(reports.timesheet(site, *OPEN, Who(person_ids=("1",)))) == [BO]
    periods.reopen(site, periods.listing(site)[0], "A mistake")
    assert people(reports.timesheet(site, *CLOSED)) == [BO, NOW]


def test_a_range_of_closed_and_open_dates_counts_each_day_in_one_department(site, ana):
    def worked(who):
        table = reports.timesheet(site, *BOTH, who)
        return list(zip(people(table), (row["worked"] for row in table.records()), strict=True))

    assert people(reports.daily(site, *BOTH)) == [BO, THEN, NOW]
    assert worked(Who()) == [(BO, "0:00"), (NOW, "15:10")]
    assert worked(Who("Sales")) == [(THEN, "7:30")]
    assert worked(Who("Ops")) == [(BO, "0:00"), (NOW, "7:40")]


def test_a_cut_preview_keeps_its_department(site, office, ana, monkeypatch):
    monkeypatch.setattr(catalogue, "PREVIEW_DAYS", 1)
    for number in range(20):
        office.hire(f"9{number}", department="Ops")
    table, left_out = catalogue.preview(site, catalogue.Request("daily", *BOTH, Who("Ops")), silent)
    assert (people(table)[:2], left_out) == ([BO, NOW], 2)


def test_former_details_are_exported_and_deleted_with_the_person(site, ana, tmp_path):
    data_export.export(site, ana, tmp_path / "ana.zip")
    with ZipFile(tmp_path / "ana.zip") as archive:
        [row] = csv.DictReader(io.StringIO(archive.read("frozen_people.csv").decode("utf-8-sig")))
    assert (row["person_id"], row["name"], row["department"]) == THEN
    erasure.delete_person(site, ana)
    assert site.store.rows("SELECT * FROM frozen_people") == []


def test_the_timesheet_counts_flagged_days_until_they_are_accepted(site, office):
    def flagged():
        return [row["flagged_days"] for row in reports.timesheet(site, *BOTH).records()]

    ana = office.hire("1", office.day)
    office.punch(ana, "2026-03-02", "09:00")
    office.punch(ana, "2026-03-03", "09:00", "17:00")
    assert flagged() == [1]
    exceptions.acknowledge(site, exceptions.between(site, *BOTH), "Went home ill")
    assert flagged() == [0]
    periods.close(site, *BOTH)
    assert flagged() == [0]
    office.punch(ana, "2026-03-03", "19:00")
    assert flagged() == [1]
