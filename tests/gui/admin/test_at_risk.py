from datetime import date, time

from attendance import settings
from attendance.classes import courses, marks, meetings, terms, timetable
from attendance.people import roster
from tests.gui.admin_user import Administrator, read_csv, set_clock

SPRING = date(2026, 3, 2), date(2026, 3, 27)


def test_the_office_finds_who_is_at_risk_and_why_and_saves_their_emails(site, open_window, tmp_path):
    set_clock(site, "2026-03-06 17:00")
    settings.KIND.set(site, "school")
    terms.save(site, terms.Term("Spring", *SPRING))
    ana, ben, cy = (
        roster.save(site, roster.Person(id_, name, email=email))
        for id_, name, email in (
            ("1", "Ana Young", "ana@example.org"),
            ("2", "Ben Abbot", ""),
            ("3", "Cy Lee", ""),
        )
    )
    for name, hour, came in (("Art", 9, [ana, cy]), ("Maths", 10, [cy])):
        course = courses.save(site, courses.Course(name))
        timetable.add(site, course, (0, 2, 4), time(hour), time(hour + 1), *SPRING)
        courses.join(site, course, [ana, ben, cy], SPRING[0])
        for meeting in meetings.between(site, course, SPRING[0], date(2026, 3, 6)):
            marks.mark(site, meeting, came, "present")
            marks.finish(site, meeting)
    marks.mark(site, meeting, [ana], "excused", "Dentist")

    me = Administrator(open_window())
    me.go("classes")
    me.tab("At risk")
    assert [row[1] for row in me.rows("Students at risk")] == ["Ben Abbot", "Ana Young"]
    assert me.row("Students at risk", "Ana Young")[3] == "Maths: attended 0 of 2 (0%)."
    me.sees("1 student has no email: Ben Abbot.")
    saved = read_csv(me.save("CSV", tmp_path / "risk.csv"))
    assert [(row["email"], row["classes"]) for row in saved] == [
        ("", "Art, Maths"),
        ("ana@example.org", "Maths"),
    ]

    me.open("Students at risk", "Ana Young")
    assert me.rows("Their classes") == [
        ["Art", "100%", "3", "0", "0", "0", ""],
        ["Maths", "0%", "0", "0", "1", "2", "Under 75%"],
    ]
    me.select("Their classes", "Maths")
    assert [row[2:] for row in me.rows("Their marks")] == [
        ["Excused", "By hand · Dentist"],
        ["Absent", ""],
        ["Absent", ""],
    ]
