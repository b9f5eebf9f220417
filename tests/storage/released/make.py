"""Writes the fixtures for the newest schema version. Run it once, when that version is released:

    python -m tests.storage.released.make

One is of a computer on its own. The other is of the same computer as a station, which takes PostgreSQL's server.
The people are made up. One sample face is enrolled and erased, which leaves rows of consent and of erasure.
"""

import shutil
import tempfile
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from attendance import settings
from attendance.access import accounts, pins
from attendance.checkin import punching
from attendance.classes import courses, marks, meetings, school_day, school_hours, terms, timetable
from attendance.faces import samples
from attendance.imports import punch_file, punches
from attendance.imports import roster as roster_file
from attendance.pay import adjustments, leave_types, policies
from attendance.people import consent, roster
from attendance.privacy import erasure
from attendance.schedules import assignments, holidays, leave, rotations, shifts, zone
from attendance.site import Site
from attendance.stations import syncing
from attendance.time_cards import approvals, cards
from attendance.timekeeping import corrections, exceptions, periods
from storage import migrations
from storage.sharing import membership
from storage.tables import imports, uptime
from storage.tables import settings as stored_settings
from storage.tables.access.accounts import Account
from storage.tables.biometric.leavings import LEAVINGS, Leaving
from storage.tables.hours.schedules import Leave, Rotation, Shift
from storage.tables.punches import Punch
from storage.tables.school.classes import Course, Term
from tests.support import sample_site
from tests.support.firm import Firm
from tests.support.postgres import Postgres

MONDAY, FRIDAY = date(2026, 3, 2), date(2026, 3, 6)
NINE = datetime(2026, 3, 2, 9, tzinfo=UTC)
FACE_TABLES = {"samples", "features", "fitted"}
PASSING_TABLES = {"write_mode", "changed_rows"}
"""These have rows only inside a transaction."""
STATION_TABLES = {"stations", "sync_state", "outbox", "unfinished_imports"}
"""Only the station's fixture fills these. It is taken in the middle of an import."""


def fill(site, scratch):
    zone.change(site, "Europe/London")
    settings.ORGANISATION.set(site, "Example Ltd")
    consent.set_notice(site, "{organisation} keeps your face until {retention} after you leave.")
    accounts.set_password(site, "example password")
    one, two = (roster.save(site, roster.Person(id_, f"Example {id_}", "Office")) for id_ in ("1", "007"))
    pins.set_pin(site, one, "1234")
    (scratch / "roster.csv").write_text(
        "person_id,name,payroll number\n007,Example 007,P7\n", encoding="utf-8"
    )
    roster_file.apply(site, roster_file.read(scratch / "roster.csv"))
    samples.mark_twins(site, one, two)

    sample_site.enrol(site, sample_site.write_photos(scratch / "photos", [1]))
    erasure.erase_face(site, one)
    # Giving up the key takes its path out of the settings.
    shutil.rmtree(site.key_folder)
    erasure.discard_unreadable_faces(site)

    day = shifts.add(site, Shift("Day", time(9), time(17), unpaid_break=30))
    rotations.add(site, Rotation("On and off", MONDAY, (day.uuid, None)))
    assignments.assign(site, day, [one], MONDAY, MONDAY + timedelta(2))
    holidays.add(site, "Founding day", MONDAY + timedelta(1))
    leave.save(site, Leave(one.uuid, "annual", MONDAY + timedelta(2), MONDAY + timedelta(2)))

    leave_types.add(site, leave_types.Terms("study", yearly=2400), MONDAY.year)
    policies.assign(site, policies.add(site, policies.from_preset("california")), [two], MONDAY)

    punching.record(site, Punch(NINE, one.uuid, "face", camera="Door", engine="basic", score=0.9))
    wrong = corrections.add(site, one, NINE + timedelta(hours=7), "forgot")
    corrections.replace(site, wrong.uuid, NINE + timedelta(hours=8), "mistyped")
    later = NINE + timedelta(7)
    punching.queue(site, punching.Sighting(later, two.uuid, "Door", "in", None, "basic", 0.5, "unsure"))
    uptime.beat(site.store, "Door", later)
    (scratch / "clock.csv").write_text("person_id,time\n007,2026-03-03 08:00\n999,2026-03-10 08:00\n")
    punches.apply(site, punch_file.read(site, scratch / "clock.csv"))

    course = courses.save(site, Course("First aid"))
    courses.join(site, course, [two], MONDAY)
    timetable.add(site, course, (0,), time(10), time(11), MONDAY)
    marks.mark(site, meetings.find(site, course, MONDAY), [two], "excused", "ill")
    marks.finish(site, meetings.find(site, course, MONDAY))
    terms.save(site, Term("Spring", MONDAY, MONDAY + timedelta(90)))
    school_hours.change(site, school_hours.SchoolHours(), later.date())
    school_day.mark(site, [two], later.date(), "late", "bus")

    leader, _ = accounts.add(site, Account("Leader", "supervisor"), "another password")
    accounts.set_supervisors(site, [two], leader)
    accounts.set_teachers(site, course, [leader])

    exceptions.acknowledge(site, exceptions.between(site, MONDAY, FRIDAY), "seen")
    approvals.approve(site, [cards.of(site, one, MONDAY, FRIDAY)])
    periods.close(site, MONDAY, FRIDAY)
    adjustments.correct_hours(site, two, MONDAY + timedelta(1), 240, "left no punch")
    zone.change(site, "Europe/Dublin", date(2026, 3, 16))
    # Upkeep keeps one only for someone who has a face.
    LEAVINGS.save(site.store, [Leaving(one.uuid, FRIDAY, FRIDAY, FRIDAY, None)])


def make_station(site, scratch):
    """Leaves an office that has invited a door, and holds a punch that it has not sent."""
    with closing(Postgres()) as server, closing(Firm(server, site, scratch)) as firm:
        firm.start()
        firm.invite("Door", "door")
        syncing.once(site)
        site.link.close()
    punching.record(site, Punch(NINE + timedelta(8), roster.everyone(site)[0].uuid, "PIN"))
    with site.store.write_here():
        # So that it names no file, and no server that could answer.
        address = replace(site.station.address, host="server.invalid", port=5432)
        membership.put(site.store, replace(site.station, address=address))
        for name in ("key", "login"):
            if record := stored_settings.get(site.store, name):
                stored_settings.put(site.store, name, record | {"place": "keyring"})


def snapshot(site, path, may_be_empty):
    empty = {table.name for table in site.store.db.tables if not table.count} - may_be_empty
    if empty:
        raise SystemExit(f"Add rows for these tables first: {', '.join(sorted(empty))}")
    site.store.snapshot(path)
    return path


def make(folder):
    """Writes both fixtures into the folder, or neither, and returns their paths."""
    with tempfile.TemporaryDirectory() as name:
        scratch, never_filled = Path(name), FACE_TABLES | PASSING_TABLES
        with Site(scratch / "data", key_folder=scratch / "keys", now=lambda: NINE + timedelta(10)) as opened:
            site, version = opened.acting_as("admin"), migrations.applied(opened.store.db)[-1]
            fill(site, scratch)
            alone = snapshot(site, scratch / f"{version}.db", never_filled | STATION_TABLES)
            make_station(site, scratch)
            with imports.batch(site.store):
                station = snapshot(site, scratch / f"{version}-station.db", never_filled)
        return [shutil.copyfile(path, folder / path.name) for path in (alone, station)]


if __name__ == "__main__":
    print("Wrote", " and ".join(path.name for path in make(Path(__file__).parent)))
