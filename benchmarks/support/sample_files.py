"""Files from other systems, for the sample firm and school to import."""

import random
from datetime import datetime, timedelta

from benchmarks.support import sample_firm, sample_school


def _write(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def for_firm(folder, count):
    """Writes a roster that moves everyone and adds a tenth more, and a week's lunch punches from three time clocks."""
    chance = random.Random(count)
    staff = (
        f"{n:05},{sample_firm.some_name(chance)},Unit {n % 9},Q{n},Lead,{'Evening' * (n >= count)}"
        for n in range(count + count // 10)
    )
    _write(folder / "roster.csv", ["ID,Name,Department,Payroll number,Supervisor,Shift", *staff])

    def week(first):
        return [
            (f"{n:05}", first + timedelta(day, hours=hour, seconds=chance.randrange(600)))
            for day in range(5)
            for hour in (12, 12.5)
            for n in range(count)
        ]

    _write(folder / "attlog.dat", (f"{who}\t{at}\t1\t0\t1\t0" for who, at in week(datetime(2026, 11, 30))))
    agl = (f"{n}\t1\t{who}\tSomeone\t1\t0\t{at}" for n, (who, at) in enumerate(week(datetime(2026, 11, 23))))
    _write(folder / "AGL_001.TXT", ["No\tTMNo\tEnNo\tName\tMode\tIn/Out\tDateTime", *agl])
    # The period is closed, so each of these becomes an exception.
    late = (f"'{who},Someone,{at},None,Door" for who, at in week(datetime(2026, 10, 26)))
    _write(folder / "hikvision.csv", ["Person ID,Name,Time,Attendance Status,Attendance Check Point", *late])


def for_school(folder, count):
    """Writes next term's timetable and class lists."""
    chance, classes = random.Random(count), range(sample_school.class_count(count))
    lessons = (
        f"Course {n},{day},{8 + n % 10}:00,{8 + n % 10}:50,Room {n // 10},Teacher {n // 5}"
        for n in classes
        for day in ("Mon", "Wed", "Fri")
    )
    _write(folder / "timetable.csv", ["Class,Day,Start,End,Room,Teacher", *lessons])
    members = (
        f"{n:05},Course {course}"
        for n in range(count)
        for course in chance.sample(classes, sample_school.CLASSES_EACH)
    )
    _write(folder / "lists.csv", ["ID,Class", *members])


WRITERS = {"firm": for_firm, "school": for_school}
