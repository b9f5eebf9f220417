import sqlite3
import threading
from contextlib import closing
from dataclasses import replace
from datetime import date, timedelta

import pytest

from attendance import edits, settings
from attendance.access import credentials, pins
from attendance.checkin import cameras, pin_punching, punching, review
from attendance.checkin.punching import Post
from attendance.classes import courses, marks, meetings
from attendance.errors import AttendanceError, ServerError
from attendance.people import roster
from attendance.people.roster import Person
from attendance.privacy import erasure
from attendance.schedules import leave
from attendance.stations import status, syncing
from attendance.timekeeping import corrections, exceptions, periods
from storage import kinds
from storage.backlog import Heartbeat
from storage.database import Store
from storage.sharing import exchange, incoming, outbox
from storage.sharing.server import connecting, rows
from storage.tables import imports, punches
from storage.tables import settings as stored_settings
from storage.tables.hours.schedules import Leave
from storage.tables.punches import Punch
from tests.attendance.office import Office, at, on
from tests.support.firm import contents, punch


def count(site, table="punches"):
    return site.store.rows(f"SELECT count(*) FROM {table}")[0][0]


def test_every_table_is_declared(site):
    assert {name for name in site.store.db.table_names() if "sqlite" not in name} == kinds.TABLES.keys()


def test_all_that_one_computer_had_reaches_a_second_office(firm, site):
    office = Office(site)
    ana, ben = office.hire("1", office.day, "Aña 李"), office.hire("2", office.night, "Ben")
    office.punch(ana, "2026-11-02", "09:00", "17:30")
    first = corrections.at(site, ana, at("2026-11-02 17:30"))
    second = corrections.replace(site, first.uuid, at("2026-11-02 17:10"), "wrong")
    corrections.replace(site, second.uuid, at("2026-11-02 17:00"), "wrong again")
    leave.save(site, Leave(ben.uuid, "sick", on("2026-11-02"), on("2026-11-03"), note="flu"))
    periods.close(site, on("2026-11-02"), on("2026-11-02"))
    pins.set_pin(site, ana, "1234")
    before = contents(site.store)
    firm.start()
    desk = firm.join("Desk", "office")
    firm.sync()
    after = contents(desk.store)
    assert after == contents(site.store)
    assert all(before[table] <= after[table] for table in before)
    assert len(after["punches"]) == 4 and len(after["frozen_days"]) == 2
    assert firm.on_server("SELECT first FROM leave") == [(date(2026, 11, 2),)]
    assert firm.on_server("SELECT min(at) FROM punches") == [(at("2026-11-02 09:00Z"),)]
    periods.reopen(desk, periods.listing(desk)[0], "a mistake")
    firm.sync()
    assert count(site, "frozen_days") == 0 and firm.on_server("SELECT * FROM frozen_days") == []
    assert firm.on_server('SELECT "table" FROM tombstones') == [("periods",)]


def test_a_stations_own_settings_stay_with_it(firm, tmp_path):
    office = firm.start()
    door = firm.join("Door", "door")
    cameras.save(office, cameras.ListedCamera("Lobby", str(tmp_path)))
    settings.ORGANISATION.set(office, "Acme")
    firm.sync()
    assert (settings.ORGANISATION.get(door), cameras.listing(door)) == ("Acme", [])
    assert not {name for (name,) in firm.on_server("SELECT name FROM settings")} & {*kinds.OWN_SETTINGS}


def test_with_the_server_away_facts_are_kept_and_shared_records_are_read_only(firm, tmp_path):
    ana = roster.save(firm.start(), Person("1", "Ana"))
    desk = firm.join("Desk", "office", remote=True)
    firm.network.set("down")
    with pytest.raises(ServerError, match=r"Nothing was saved.*cannot be reached"):
        roster.save(desk, replace(ana, name="Anna"))
    assert roster.find(desk, "1").name == "Ana"
    made = punch(desk, ana)
    cameras.save(desk, cameras.ListedCamera("Lobby", str(tmp_path)))
    firm.network.set("up")
    firm.sync()
    assert punches.by_uuid(firm.office.store, made.uuid) == made


def test_a_door_stores_a_stated_direction_while_the_server_is_away(firm):
    office = firm.start()
    ana = roster.save(office, Person("1", "Ana"))
    pins.set_pin(office, ana, "1234")
    door = firm.join("Door", "door", remote=True)
    firm.network.set("down")
    made = pin_punching.punch(door, "1", "1234", Post("Keypad"))
    stated = punching.state_direction(door, made, "out").punch
    firm.network.set("up")
    firm.sync()
    assert punches.by_uuid(office.store, stated.uuid).direction == "out"


def test_code_that_forgets_the_server_cannot_change_a_shared_record(firm):
    office = firm.start()
    with pytest.raises(sqlite3.IntegrityError, match="only with the server"), Store(office.folder) as bare:
        bare.rows("INSERT INTO holidays VALUES ('2026-01-01', 'New Year', 1)")


def test_a_door_that_was_off_the_network_for_a_week_catches_up_by_itself(firm):
    office = firm.start()
    ana = roster.save(office, Person("1", "Ana"))
    door = firm.join("Door", "door", remote=True)
    firm.network.set("down")
    now, syncer = office.now(), syncing.Syncer(door)
    made = {punch(door, ana, now - timedelta(hours=12 * half)).uuid for half in range(14)}
    roster.save(office, Person("2", "Ben"))
    syncer.step()
    assert "14 punches are waiting" in str(status.own_warnings(door, syncer.problem)[0])
    with door.store.with_pragmas(query_only="ON"):
        made.add(punch(door, ana, now - timedelta(hours=6)).uuid)
    assert "15 punches are waiting" in str(status.own_warnings(door, syncer.problem)[0])
    assert status.own(door).waiting == 15 and door.backlog.flush()
    firm.network.set("up")
    fetched = threading.Event()
    with closing(syncing.Syncer(door, lambda tables: "people" in tables and fetched.set())) as syncer:
        syncer.start()
        assert fetched.wait(30)
    syncing.once(office)
    assert {uuid for (uuid,) in office.store.rows("SELECT uuid FROM punches")} == made
    assert roster.find(door.unchecked(), "2") and syncer.problem is None


def test_two_managers_editing_one_person_lose_nothing_silently(firm):
    office = firm.start()
    roster.save(office, Person("1", "Ana"))
    desk = firm.join("Desk", "office")
    here, there = roster.find(office, "1"), roster.find(desk, "1")
    roster.save(office, replace(here, email="ana@example.org", department="Sales"))
    with pytest.raises(edits.Clash, match="department to Sales"):
        roster.save(desk, replace(there, department="Stores"))
    roster.save(desk, replace(there, name="Ana Ruiz"))
    with pytest.raises(AttendanceError, match="already belongs to Ana Ruiz"):
        roster.save(office, Person("1", "Another"))
    assert roster.find(office, "1") == replace(
        here, name="Ana Ruiz", email="ana@example.org", department="Sales"
    )


def test_offices_that_write_at_once_take_turns(firm):
    offices = [firm.start(), firm.join("Desk", "office")]

    def hire(site):
        for _ in range(10):
            with site.store.write():
                roster.save(site, Person(str(len(roster.everyone(site))), "Next"))

    threads = [threading.Thread(target=hire, args=[site]) for site in offices]
    for step in (threading.Thread.start, threading.Thread.join):
        [*map(step, threads)]
    firm.sync()
    assert [len(roster.everyone(site)) for site in offices] == [20, 20]


def test_swapped_ids_and_a_row_that_comes_back_arrive_together(firm):
    office = firm.start()
    ana, ben = (roster.save(office, Person(id_, name)) for id_, name in (("1", "Ana"), ("2", "Ben")))
    add = "INSERT INTO holidays VALUES ('2030-01-01', ?, 1)"
    with office.store.write() as db:
        db.execute(add, ["First"])
    desk = firm.join("Desk", "office")
    ana = roster.save(office, replace(ana, person_id="3"))
    roster.save(office, replace(ben, person_id="1"))
    roster.save(office, replace(ana, person_id="2"))
    for sql, values in (("DELETE FROM holidays", []), (add, ["Second"])):
        with office.store.write() as db:
            db.execute(sql, values)
    firm.sync()
    assert [person.name for person in roster.everyone(desk)] == ["Ben", "Ana"]
    assert contents(desk.store) == contents(office.store)


def test_a_row_that_commits_out_of_order_is_not_lost(firm):
    office = firm.start()
    ana = roster.save(office, Person("1", "Ana"))
    door, slow = firm.join("Door", "door"), firm.join("Slow door", "door")
    punch(slow, ana, office.now() - timedelta(hours=1))
    with slow.link.talking() as talk, talk.server.transaction():
        for shape, entries in next(outbox.batches(slow.store)).items():
            rows.add(talk.server, shape, [row for _, row in entries], is_door=True)
        punch(door, ana)
        syncing.once(door)
        syncing.once(office)
        assert count(office) == 1
    syncing.once(office)
    assert count(office) == 2


def test_a_crash_after_the_servers_commit_heals_at_the_next_fetch(firm, monkeypatch):
    office = firm.start()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(incoming.Incoming, "apply", lambda *_: 1 / 0)
        roster.save(office, Person("1", "Ana"))
    assert roster.everyone(office) == []
    syncing.once(office)
    assert roster.find(office, "1").name == "Ana"


def test_the_database_is_never_locked_while_the_server_is_waited_for(firm, monkeypatch):
    office = firm.start()
    desk, waits, wait = firm.join("Desk", "office"), [], connecting.Server.wait

    def watched(*arguments, **options):
        for site in (office, desk):
            with closing(sqlite3.connect(site.store.path, 0)) as other:
                other.execute("BEGIN IMMEDIATE")
        waits.append(1)
        return wait(*arguments, **options)

    monkeypatch.setattr(connecting.Server, "wait", watched)
    punch(office, roster.save(office, Person("1", "Ana")))
    firm.sync()
    assert count(desk) == 1 and waits


def test_a_server_that_stops_answering_is_given_up_on(firm, monkeypatch):
    ana = roster.save(firm.start(), Person("1", "Ana"))
    door = firm.join("Door", "door", remote=True)
    made = punch(door, ana)
    firm.network.set("silent")
    with monkeypatch.context() as patch, pytest.raises(ServerError, match="was lost"):
        patch.setattr(connecting, "ANSWER_SECONDS", 0.3)
        syncing.once(door)
    firm.network.set("up")
    syncing.once(door)
    assert firm.on_server("SELECT uuid FROM punches") == [(made.uuid,)]


def test_an_import_is_sent_only_once_it_is_whole(firm):
    office = firm.start()
    ana = roster.save(office, Person("1", "Ana"))
    for name, is_finished in (("abandoned", False), ("finished", True)):
        with imports.batch(office.store) as batch:
            row = name, ana.uuid, 1_700_000_000, "in", "Clock\0", ""
            punches.append_imported(office.store, [row], "me", office.now(), batch)
            syncing.once(office)
            assert firm.on_server("SELECT * FROM punches") == []
            if is_finished:
                with office.store.write():
                    imports.finish(office.store, batch)
    syncing.once(office)
    assert firm.on_server("SELECT uuid, camera FROM punches") == [("finished", "Clock")]


def test_a_sighting_is_reviewed_at_the_office_and_uptime_grows(firm):
    office = firm.start()
    ana = roster.save(office, Person("1", "Ana"))
    door = firm.join("Door", "door")
    punching.queue(door, Post("Gate").sighting(door.now(), ana.uuid, "neural", 0.5))
    for seconds in (60, 0):
        door.backlog.add(Heartbeat(door.now() - timedelta(seconds=seconds), "Gate"))
        firm.sync()
    [(sighting, _)] = review.waiting(office)
    review.accept(office, sighting)
    firm.sync()
    assert door.store.rows("SELECT state FROM sightings") == [("accepted",)] and count(door) == 1
    assert office.store.rows("SELECT until - since >= 60 FROM uptime") == [(1,)]
    assert [one.station.cameras for one in status.listing(office)] == [(("Gate", True),), ()]


def test_two_stations_start_one_meeting_and_agree_on_the_last_mark(firm):
    office = firm.start()
    ana, course = roster.save(office, Person("1", "Ana")), courses.save(office, courses.Course("Maths"))
    desk, start = firm.join("Desk", "office", remote=True), office.now().replace(second=0, microsecond=0)
    firm.network.set("down")
    for minute, site, mark in ((2, office, "late"), (1, desk, "absent"), (1, desk, "present")):
        site.now = lambda minute=minute: start + timedelta(minutes=minute)
        meeting = meetings.open_roll_call(site, meetings.on_the_spot(site, course, at=start))
        marks.mark(site, meeting, [ana], mark)
    firm.network.set("up")
    firm.sync()
    for site in (office, desk):
        roll = marks.roll(site, meeting)
        assert (roll.meeting.opened_at, roll.visitors[0].status) == (start + timedelta(minutes=1), "late")
    meetings.cancel(desk, meeting, "snow")
    firm.sync()
    assert meetings.get(office, meeting.uuid).cancelled


def test_two_offices_that_are_apart_can_both_finish_a_roll_and_clear_a_mark(firm):
    office = firm.start()
    ana, course = roster.save(office, Person("1", "Ana")), courses.save(office, courses.Course("Maths"))
    meeting = meetings.on_the_spot(office, course)
    courses.join(office, course, [ana], meeting.day)
    punching.record(office, Punch(office.now(), ana.uuid, "PIN", meeting=meeting.uuid))
    firm.sync()
    desk = firm.join("Desk", "office", remote=True)
    firm.network.set("down")
    for site in (office, desk):
        marks.clear(site, meeting, [ana])
        marks.finish(site, meeting)
    firm.network.set("up")
    firm.sync()
    for site in (office, desk):
        assert [one.status for one in marks.roll(site, meeting).members] == ["absent"]


def test_a_new_pin_lifts_the_lock_at_a_door(firm):
    office = firm.start()
    ana = roster.save(office, Person("1", "Ana"))
    pins.set_pin(office, ana, "1234")
    door = firm.join("Door", "door")
    for _ in range(credentials.FREE_TRIES):
        with pytest.raises(pin_punching.WrongPin):
            pin_punching.punch(door, "1", "0000", Post("Keypad"))
    firm.sync()
    with pytest.raises(credentials.Locked):
        pin_punching.punch(door, "1", "1234", Post("Keypad"))
    pins.set_pin(office, ana, "5678")
    firm.sync()
    assert pin_punching.punch(door, "1", "5678", Post("Keypad")).new


def test_a_station_of_an_older_version_keeps_recording_and_says_so(firm, monkeypatch):
    ana = roster.save(firm.start(), Person("1", "Ana"))
    door = firm.join("Door", "door")
    with monkeypatch.context() as patch, pytest.raises(ServerError, match="needs upgrading"):
        patch.setattr(exchange, "VERSION", 1)
        punch(door, ana)
        syncing.once(door)
    firm.sync()
    assert count(firm.office) == 1


def test_punches_under_an_unknown_id_go_to_one_person_and_with_them(firm, rollbook, tmp_path):
    office = firm.start()
    ana, ben = (roster.save(office, Person(id_, name)) for id_, name in (("1", "Ana"), ("2", "Ben")))
    (tmp_path / "clock.csv").write_text("id,time\n77,2026-03-02 09:00\n")
    rollbook("punches", "import", tmp_path / "clock.csv")
    desk, off = firm.join("Desk", "office"), firm.join("Switched off", "office")
    exceptions.match(office, "77", ana)
    with pytest.raises(AttendanceError, match="No imported punches are waiting"):
        exceptions.match(desk, "77", ben)
    erasure.delete_person(office, ana)
    firm.sync()
    assert (count(off), count(off, "unmatched_punches")) == (0, 0)


def test_previews_need_no_server(firm):
    ana = roster.save(firm.start(), Person("1", "Ana"))
    desk = firm.join("Desk", "office", remote=True)
    before = contents(desk.store)
    firm.network.set("down")
    assert leave.save(desk, Leave(ana.uuid, "sick", on("2026-03-02"), on("2026-03-02")), preview=True).changed
    assert roster.archive(desk, ana, on("2026-03-02"), preview=True).changed
    assert contents(desk.store) == before


def test_one_working_door_does_not_hide_anothers_outage(firm, site):
    office = Office(site)
    ana, ben = office.hire("1", office.day), office.hire("2", office.day)
    firm.start()
    front, back = firm.join("Front", "door"), firm.join("Back", "door")
    for door, person, until in ((front, ana, "12:00"), (back, ben, "08:00")):
        with door.store.write_here() as db:
            for since, end in (("07:00", until), ("09:30", "12:00")):
                span = [int(at(f"2026-11-30 {time}Z").timestamp()) for time in (since, end)]
                sql = (
                    "INSERT INTO uptime (uuid, station, camera, since, until) VALUES (random(), ?, '', ?, ?)"
                )
                db.execute(sql, [stored_settings.station(door.store), *span])
        for time in ("09:31", "17:00"):
            punch(door, person, at(f"2026-11-30 {time}Z"))
    firm.sync()
    found = exceptions.between(site, on("2026-11-30"), on("2026-11-30"))
    assert [item.person_id for item in found if item.kind == "kiosk down"] == ["2"]
