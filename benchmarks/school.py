"""Times the list of students at risk, for a large school's whole term.

python -m benchmarks.school [--students 5000] [--classes 300] [--keep FOLDER]
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time as timer
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from attendance import names, settings
from attendance.classes import courses, marks, meetings, terms, timetable
from attendance.reports import at_risk
from attendance.schedules import zone
from attendance.site import Site
from storage.tables import classes, people, punches, schedules, sightings, uptime

FIRST = date(2025, 9, 1)
LAST = FIRST + timedelta(weeks=15, days=-1)
CLASSES_EACH, RUNS, MOST_SECONDS = 5, 5, 2


def open_site(folder):
    return Site(folder, key_folder=folder / "keys", now=lambda: datetime.combine(LAST, time(20), UTC))


def build(site, student_count, class_count):
    """Most students miss one meeting in twenty, and one in ten misses a quarter. Each room's door takes the roll."""
    chance, store = random.Random(1), site.store
    store.rows("PRAGMA cache_size = -500000")
    zone.change(site, "Europe/London")
    settings.KIND.set(site, "school")
    terms.save(site, terms.Term("Autumn", FIRST, LAST))
    students = [
        people.Person(
            f"{n:05}", f"Student Number{chance.random()}", email=f"{n}@example.org" if n % 50 else ""
        )
        for n in range(student_count)
    ]
    people.save(store, students, site.now())
    misses = {one.uuid: 0.25 if chance.random() < 0.1 else 0.05 for one in students}
    with store.write():
        listed = [courses.save(site, courses.Course(f"Class {n}")) for n in range(class_count)]
        for n, course in enumerate(listed):
            weekdays, hour = (0, 2, 4) if n % 2 else (1, 3), 8 + n // 2 % 10
            timetable.add(
                site, course, weekdays, time(hour), time(hour, 50), FIRST, LAST, room=f"Room {n // 20}"
            )
        members = {course.uuid: [] for course in listed}
        for one in students:
            for course in chance.sample(listed, min(CLASSES_EACH, class_count)):
                joined = FIRST + timedelta(chance.randrange(21) if chance.random() < 0.05 else 0)
                members[course.uuid].append(classes.Membership(course.uuid, one.uuid, joined, None))
            if chance.random() < 0.3:
                day = FIRST + timedelta(chance.randrange(100))
                schedules.LEAVE.save(store, [schedules.Leave(one.uuid, "sick", day, day + timedelta(2))])
        classes.MEMBERSHIPS.save(store, (one for its in members.values() for one in its))
        held = meetings.of_school(site, FIRST, LAST)
        classes.MEETINGS.save(store, held)
        for room, day in sorted({(meeting.room, meeting.day) for meeting in held}):
            keep_door_working(store, room, day)
        for meeting in held:
            hold(
                site,
                meeting,
                [m.person for m in members[meeting.course] if m.first <= meeting.day],
                misses,
                chance,
            )


def keep_door_working(store, room, day):
    morning = datetime.combine(day, time(5), UTC)
    uptime.beat(store, room, morning, room)
    store.db.execute("UPDATE uptime SET until = since + 14 * 3600 WHERE id = last_insert_rowid()")


def hold(site, meeting, members, misses, chance):
    """Records one meeting: check-ins around its start, a few hand marks, and now and then a doubt or a mistake."""
    store, start = site.store, meeting.starts_at
    came = [person for person in members if chance.random() > misses[person]]
    check_ins = (
        punches.Punch(
            start + timedelta(seconds=round(chance.gauss(-120, 240))),
            person,
            "face",
            camera=meeting.room,
            meeting=meeting.uuid,
            liveness="passed",
            room=meeting.room,
        )
        for person in came
    )
    punches.append(store, check_ins, start)
    by_hand = (
        classes.HandMark(
            meeting.uuid, person, chance.choice(("present", "excused")), "", "", meeting.ends_at, 1
        )
        for person in members
        if chance.random() < 0.02
    )
    classes.MARKS.save(store, by_hand)
    if came and chance.random() < 0.1:
        marks.clear(site, meeting, [people.by_uuid(store, chance.choice(came))])
    if members and chance.random() < 0.1:
        who = chance.choice(members)
        sightings.add(
            store, sightings.Sighting(start, who, meeting.room, "in", meeting.uuid, "neural", 0.4, "unsure")
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=5000)
    parser.add_argument("--classes", type=int, default=300)
    parser.add_argument("--keep", type=Path, help="keep the data here, and use it again if it is there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch, "data")
        if not folder.exists():
            with open_site(folder) as site:
                build(site, options.students, options.classes)
        wall, cpu = [], []
        for _ in range(RUNS):
            names.by_surname.cache_clear()
            with open_site(folder) as site:
                began, used = timer.perf_counter(), timer.process_time()
                table = at_risk.students(site, FIRST, LAST)
                wall.append(timer.perf_counter() - began)
                cpu.append(timer.process_time() - used)
                sizes = {name: site.store.db.table(name).count for name in ("meetings", "punches", "marks")}
        began = timer.perf_counter()
        command = ["--data", folder, "report", "at-risk", "-o", Path(scratch, "risk.csv")]
        subprocess.run([sys.executable, "main.py", *command], check=True, capture_output=True)
        whole = timer.perf_counter() - began
    print(
        ", ".join(f"{count:,} {name}" for name, count in sizes.items()),
        f"; {len(table.rows):,} at risk",
        sep="",
    )
    median = statistics.median(wall)
    print(f"The list: {median:.2f} s, or {statistics.median(cpu):.2f} s of CPU (median of {RUNS})")
    print(f"The command, from its start to a saved CSV: {whole:.2f} s")
    if median >= MOST_SECONDS:
        sys.exit(f"The list should take under {MOST_SECONDS} s.")


if __name__ == "__main__":
    main()
