"""A timetable that is imported at the office, as a door sees it."""

from datetime import date

from attendance.classes import meetings, terms
from attendance.imports.school import timetable


def test_a_door_knows_its_rooms_meetings_and_those_moved_there(firm, tmp_path):
    office, monday = firm.start(), date(2026, 3, 2)
    door = firm.join("Door", "door")
    (path := tmp_path / "lessons.csv").write_text(
        "Class,Day,Time,Room,Teacher,Term,From,To\nArt,Mon,9-10,B12,Al Fox,Spring,2026-03-02,2026-03-31\n"
    )
    timetable.apply(office, timetable.read(path))
    firm.sync()
    [meeting] = meetings.in_room(door, "b12", monday, monday)
    meetings.move(office, meeting, "Hall")
    firm.sync()
    assert [one.uuid for one in meetings.in_room(door, "Hall", monday, monday)] == [meeting.uuid]
    assert [term.name for term in terms.listing(door)] == ["Spring"]
