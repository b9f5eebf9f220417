"""Undoing imports of punches and rosters, on one computer and across stations."""

from dataclasses import replace
from datetime import timedelta

import pytest

from attendance import reports
from attendance.access import accounts, pins
from attendance.classes import courses
from attendance.clock import Clock
from attendance.imports import history, punches, roster
from attendance.pay import adjustments
from attendance.people import roster as people
from attendance.privacy import erasure
from attendance.schedules import assignments, zone
from attendance.time_cards import cards
from attendance.time_cards.layout import layout
from attendance.timekeeping import corrections, periods
from storage.sharing import outbox
from storage.tables import punches as stored
from storage.tables.access import accounts as stored_accounts
from storage.tables.access.accounts import Account
from storage.tables.people import Person
from storage.tables.school.classes import MEMBERSHIPS, Course
from tests.attendance.office import at, on
from tests.stations.test_recovery import dump
from tests.support.firm import contents

pytest_plugins = ["tests.attendance.office"]

DAY = "ID,Time\n1,2026-11-02 09:00\n1,2026-11-02 17:00\n"


@pytest.fixture
def load(tmp_path):
    """Imports punches or a roster, by the header, and returns the newest import's key."""

    def run(site, text, name="in.csv", **how):
        (path := tmp_path / name).write_text(text, encoding="utf-8")
        if text.startswith("ID,Time"):
            punches.apply(site, punches.read(site, path), name=name)
        else:
            roster.apply(site, roster.read(path), **how)
        return history.listing(site)[0].key

    return run


def times(site):
    clock = Clock(site)
    found = stored.between(site.store, *map(clock.midnight, (on("2000-01-01"), on("2100-01-01"))))
    return [f"{clock.local(punch.at):%d %H:%M}" for punch in found]


def kept(done):
    return {row[1]: row[3] for row in done.rows if row[0] == "keep"}


def test_punches_can_be_undone_and_imported_again_and_again(office, load):
    site, ana = office.site, office.hire("1", office.day)
    office.punch(ana, "2026-11-03", "09:00")
    for _ in range(3):
        key = load(site, DAY + "1,2026-11-03 09:00\n77,2026-11-02 09:00\n")
        assert history.undo(site, key, preview=True).summary == "Punches removed: 3. Kept: 0."
        assert office.figures(ana, "2026-11-02")[:2] == ("present", 450)
        assert [item.kind for item in office.exceptions("2026-11-02")] == ["unknown ID"]
        history.undo(site, key)
        assert times(site) == ["03 09:00"] and office.figures(ana, "2026-11-02")[0] == "absent"
        assert "unknown ID" not in [item.kind for item in office.exceptions("2026-11-02")]
        assert not history.undo(site, key).changes_anything
    assert len([entry for entry in office.log() if entry[0] == "undo import"]) == 3


def test_a_file_read_in_the_wrong_zone_is_put_right_by_an_undo(office, load):
    office.hire()
    key = load(office.site, DAY)
    zone.change(office.site, "Europe/Athens")
    history.undo(office.site, key)
    load(office.site, DAY)
    assert times(office.site) == ["02 09:00", "02 17:00"]
    zone.change(office.site, "Europe/London")
    load(office.site, DAY)
    assert len(times(office.site)) == 2


def test_corrections_outlast_an_undo_and_another_import(office, load):
    site, ana = office.site, office.hire()
    text = DAY + "1,2026-11-02 12:00\n"
    key = load(site, text)
    corrections.replace(
        site, corrections.at(site, ana, at("2026-11-02 09:00")).uuid, at("2026-11-02 08:30"), "Gate"
    )
    corrections.void(site, corrections.at(site, ana, at("2026-11-02 12:00")).uuid, "Passing")
    assert kept(history.undo(site, key)) == {"1": "corrected since: 2026-11-02 09:00, 2026-11-02 12:00"}
    assert times(site) == ["02 08:30"]
    load(site, text)
    assert times(site) == ["02 08:30", "02 17:00"]


def test_a_closed_period_keeps_its_punches_until_it_is_reopened(office, load):
    site, ana = office.site, office.hire()
    office.assign(ana, office.night, "2026-11-02", "2026-11-02")
    key = load(site, "ID,Time\n1,2026-11-02 22:00\n1,2026-11-03 06:00\n1,2026-11-05 09:00\n")
    period = periods.close(site, on("2026-11-01"), on("2026-11-02"))
    before = office.days(ana, "2026-11-01", "2026-11-03")
    late = load(site, "ID,Time\n1,2026-11-01 09:00\n")
    assert not kept(history.undo(site, late))
    assert "in a closed period" in kept(history.undo(site, key))["1"]
    assert times(site) == ["02 22:00", "03 06:00"] and office.days(ana, "2026-11-01", "2026-11-03") == before
    periods.reopen(site, period, "Wrong file")
    history.undo(site, key)
    assert times(site) == []


def test_late_punches_that_an_adjustment_has_paid_are_kept(office, load):
    site, ana = office.site, office.hire()
    periods.close(site, on("2026-11-01"), on("2026-11-02"))
    key = load(site, DAY)
    adjustments.correct_hours(site, ana, on("2026-11-02"), 480, "The clock was read late")
    assert not history.undo(site, key).changes_anything and len(times(site)) == 2


def test_a_later_file_with_the_same_punches_is_named(office, load):
    office.hire()
    key = load(office.site, DAY)
    load(office.site, DAY + "1,2026-11-03 09:00\n", "later.csv")
    assert "later.csv" in history.undo(office.site, key).notes[0]
    assert times(office.site) == ["03 09:00"]


@pytest.mark.parametrize("is_hired_first", [True, False])
def test_punches_under_an_unknown_id_are_undone_and_go_with_their_person(office, load, is_hired_first):
    site = office.site
    key = load(site, DAY)
    if is_hired_first:
        load(site, "ID,Name\n1,Ana\n")
    history.undo(site, key)
    load(site, "ID,Name,Email\n1,Ana,a@example.org\n")
    assert times(site) == []
    load(site, DAY)
    assert len(times(site)) == 2
    erasure.delete_person(site, people.require(site, "1"))
    for table in ("punches", "unmatched_punches", "roster_changes"):
        assert site.store.rows(f"SELECT * FROM {table}") == []


def test_a_roster_is_undone_whole_and_can_be_imported_again(office, load):
    site = office.site
    stored_accounts.save(site.store, Account("Sue", "supervisor"), site.now())
    course = courses.save(site, Course("First aid"))
    people.archive(site, office.hire("1", office.day, department="Sales"), on("2026-10-30"))

    def state():
        return (
            people.everyone(site),
            assignments.listing(site),
            accounts.supervisors(site),
            MEMBERSHIPS.find(site.store),
        )

    before = state()
    text = "ID,Name,Department,Start date,Shift,Supervisor\n1,Ana Li,Ops,2026-11-30,Night,Sue\n2,Bo,Ops,,Day,Sue\n"
    for _ in range(2):
        key = load(site, text, course=course)
        after = state()
        assert len(after[0]) == 2 and not after[0][0].archived_at
        plan = history.undo(site, key, preview=True)
        assert state() == after and "1 past day changes" in plan.rows[-1][3]
        assert history.undo(site, key).rows == plan.rows and state() == before
    assert site.store.rows("SELECT * FROM roster_changes") == []


def test_undoing_a_roster_leaves_what_was_done_since(office, load):
    site = office.site
    office.hire("9", department="Sales", email="old@example.org")
    rows = "".join(f"{n},Number {n},Ops,new@example.org\n" for n in (1, 2, 3, 4, 5, 9))
    key = load(site, "ID,Name,Department,Email\n" + rows)
    day = load(site, DAY)
    pins.issue(site, [people.require(site, "2")])
    for id_ in "39":
        people.save(site, replace(people.require(site, id_), department="Stores"))
    load(site, "ID,Name\n4,Number 4\n6,Flo\n")
    stored_accounts.save(site.store, manager := Account("Mo", "manager"), site.now())
    assert kept(history.undo(site.signed_in_as(manager), key)) == {
        "1": "has punches",
        "2": "has a PIN",
        "3": "changed since: department",
        "4": "in a later import too",
        "9": "department: changed since",
    }
    *_, ana = everyone = people.everyone(site)
    assert [one.person_id for one in everyone] == [*"123469"]
    assert (ana.name, ana.department, ana.email) == ("Ana", "Stores", "old@example.org")
    history.undo(site, day)
    history.undo(site, key)
    assert people.find(site, "1") is None


def test_undoing_a_roster_spares_a_closed_period_and_a_rehire_at_work(office, load):
    site, ana = office.site, office.hire("1", employed_from=on("2026-11-09"))
    bo = office.hire("2", name="Bo")
    people.archive(site, bo, on("2026-10-30"))
    text = "ID,Name,Start date,Shift\n1,Ana,2026-11-02,Day\n2,Bo,2026-11-16,\n3,Cy,,Day\n"
    key = load(site, text, since=on("2026-11-02"))
    for person in (ana, people.require(site, "3")):
        office.punch(person, "2026-11-02", "09:00", "17:00")
    office.punch(bo, "2026-11-16", "09:00", "17:00")
    periods.close(site, on("2026-11-02"), on("2026-11-02"))
    before = people.everyone(site), assignments.listing(site)
    done = history.undo(site, key)
    assert (people.everyone(site), assignments.listing(site)) == before and not done.changes_anything
    assert kept(done)["1"] == "employment dates: in a closed period; shift: in a closed period"
    assert "has punches after 2026-10-30" in kept(done)["2"] and "closed period" in kept(done)["3"]


def test_an_undo_holds_at_every_station_and_survives_a_resend_and_a_restored_server(firm, load):
    first = firm.start()
    people.save(first, Person("1", "Ana"))
    second, door = firm.join("Second", "office"), firm.join("Door", "door")
    yesterday = Clock(first).today() - timedelta(days=1)
    text = f"ID,Time\n1,{yesterday} 09:00\n1,{yesterday} 17:00\n77,{yesterday} 09:00\n"
    keys = load(first, "ID,Name\n1,Ana Li\n2,Bo\n"), load(first, text)
    firm.sync()
    assert len(times(door)) == 2
    restore = dump(firm)
    for key in keys:
        history.undo(second, key)
    # The first office sends all its facts again before it has heard of the undo.
    outbox.add_all(first.store, is_door=False)
    firm.sync()
    restore()
    firm.sync()
    late = firm.join("Late", "office")
    for site in (first, second, door, late):
        assert times(site) == [] and [one.name for one in people.everyone(site)] == ["Ana"]
    assert first.store.rows("SELECT undone FROM unmatched_punches") == [(1,)]
    assert all(one.undone_at for one in history.listing(first))
    firm.sync()
    assert contents(first.store) == contents(second.store) == contents(late.store)
    # Two offices import it again, each unaware of the other.
    key, _ = load(first, text), load(second, text)
    firm.sync()
    assert [len(times(site)) for site in firm.stations] == [2] * 4
    history.undo(first, key)
    firm.sync()
    assert [times(site) for site in firm.stations] == [[]] * 4
    assert second.store.rows("SELECT undone FROM unmatched_punches") == [(1,), (1,)]


def test_an_undone_import_leaves_no_trace_on_a_card_or_a_day(office, load):
    site, ana = office.site, office.hire("1", office.night)
    night = "ID,Time\n1,2026-11-02 22:00\n1,2026-11-03 06:00\n1,2026-11-03 06:30\n"
    history.undo(site, load(site, night))
    load(site, night)
    corrections.void(site, corrections.at(site, ana, at("2026-11-03 06:30")).uuid, "stray")
    first, second, *_ = layout(site, cards.of(site, ana, on("2026-11-02"), on("2026-11-03"))).lines
    assert first.notes.startswith("06:30 voided") and first.notes.count("voided") == 1
    assert "voided" not in second.notes
    assert len(reports.explain(site, ana, on("2026-11-02")).rows) == 2


def test_undoing_a_roster_names_a_later_one_that_may_say_the_same(office, load):
    office.hire("9", department="Sales")
    first = load(office.site, "ID,Name,Department\n9,Ana,Ops\n")
    load(office.site, "ID,Name,Department,Email\n9,Ana,Ops,ana@example.org\n")
    assert "Import it again" in history.undo(office.site, first).notes[0]
