"""The made-up school: half a term of four classes with a gate, and two students who are at risk."""

from datetime import date, time, timedelta

from attendance import settings
from attendance.checkin.punching import Post
from attendance.classes import courses, marks, meetings, school_hours, terms, timetable
from attendance.classes.meetings import Meeting
from attendance.clock import dates
from attendance.demo import cast
from attendance.demo.history import WEEKS, History
from attendance.demo.site import DemoSite
from attendance.people import roster
from attendance.people.roster import Person
from attendance.schedules import leave
from attendance.schedules.leave import Leave
from resources.language import tr

_HOURS = school_hours.SchoolHours(time(8, 45), time(15, 30))
_EVERY_DAY = 0, 1, 2, 3, 4


def build(site: DemoSite) -> tuple[list[Person], Post]:
    """Fills an empty site, and returns its students and the door of the day's first class."""
    history, gate = History(site), Post(tr("Gate"))
    first, last = history.first, history.monday + timedelta(weeks=WEEKS, days=4)
    settings.ORGANISATION.set(site, tr("Made-up college"))
    settings.KIND.set(site, "school")
    terms.save(site, terms.Term(tr("This term"), first, last))
    school_hours.change(site, _HOURS, first)
    students = [roster.save(site, one) for one in cast.everyone((tr("Group A"), tr("Group B")), first)]
    rooms = [tr("Room {number}").format(number=number) for number in (1, 2, 3)]
    for name, teacher, members, weekdays, hour, room in (
        (tr("Mathematics"), "R. Iyer", students, _EVERY_DAY, 9, rooms[0]),
        (tr("Biology"), "M. Keane", students[::2], _EVERY_DAY, 11, rooms[1]),
        (tr("Geography"), "T. Osei", students[1::2], _EVERY_DAY, 11, rooms[2]),
        (tr("Design"), "L. Varga", students[6:], (0, 2, 4), 14, rooms[0]),
    ):
        course = courses.save(site, courses.Course(name, teachers=(teacher,)))
        courses.join(site, course, members, first)
        timetable.add(site, course, weekdays, time(hour), time(hour + 1), first, last, room)
    sick = Leave(students[14].uuid, "sick", history.day(1, 1), history.day(1, 3))
    leave.save(site, sick)
    held = meetings.of_school(site, first, history.today)
    with site.store.write():
        for day in (day for day in dates(first, history.today) if day.weekday() in _EVERY_DAY):
            came = [one for one in students if _comes(history, one, day, students, sick)]
            _pass_the_gate(history, gate, day, came)
            for meeting in held:
                if meeting.day == day and meeting.starts_at < site.now() + timedelta(minutes=10):
                    _hold(site, history, meeting, came)
    return students, Post(rooms[0], room=rooms[0])


def _comes(history: History, student: Person, day: date, students: list[Person], sick: Leave) -> bool:
    """One student often stays away, and another has lately stopped coming."""
    has_stopped = student is students[18] and day >= history.day(1, 2)
    if has_stopped or (student.uuid == sick.person and sick.first <= day <= sick.last):
        return False
    misses = 0.35 if student is students[3] else 0.03
    return (day == history.today and cast.is_awaited(student)) or history.chance.random() > misses


def _pass_the_gate(history: History, gate: Post, day: date, came: list[Person]) -> None:
    history.keep_working(gate, history.at(day, time(8, 20)), history.at(day, time(9)))
    for student in came:
        is_late = history.chance.random() < 0.06
        minutes = history.chance.uniform(6, 8) if is_late else history.chance.uniform(-20, 0)
        history.punch(student, history.at(day, _HOURS.start, minutes), gate)
        history.punch(student, history.at(day, _HOURS.end, history.chance.uniform(1, 12)), gate)


def _hold(site: DemoSite, history: History, meeting: Meeting, came: list[Person]) -> None:
    """Checks in at the room's door the members who are at school. A teacher excuses some of the others."""
    meeting, chance, start = meetings.keep(site, meeting), history.chance, meeting.starts_at
    door = Post(meeting.room, meeting=meeting.uuid, room=meeting.room)
    history.keep_working(door, start - timedelta(minutes=10), start + timedelta(minutes=20))
    at_school = {student.uuid for student in came}
    for member in courses.members(site, courses.get(site, meeting.course), meeting.day):
        is_here = member.uuid in at_school
        if meeting.day == history.today:
            if is_here and not cast.is_awaited(member):
                history.punch(member, start - timedelta(minutes=chance.uniform(5.5, 6.5)), door)
        elif is_here:
            minutes = chance.uniform(11, 18) if chance.random() < 0.05 else chance.uniform(-6, 2)
            history.punch(member, start + timedelta(seconds=round(60 * minutes)), door)
        elif meeting.day < history.day(1, 0) and chance.random() < 0.2:
            marks.mark(site, meeting, [member], "excused", tr("Appointment"))
